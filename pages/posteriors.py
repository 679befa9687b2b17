from hmmviz.scenes.posteriors import posteriors_scene
from hmmviz.ui.shell import show

show(posteriors_scene)
