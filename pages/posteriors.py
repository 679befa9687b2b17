from hmmviz.scenes.posteriors import posteriors_scene
from hmmviz.ui.stage import show

show(posteriors_scene)
