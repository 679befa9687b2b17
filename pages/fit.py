from hmmviz.scenes.fit import fit_scene
from hmmviz.ui.stage import show

show(fit_scene)
