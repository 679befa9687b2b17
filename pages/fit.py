from hmmviz.scenes.fit import fit_scene
from hmmviz.ui.shell import show

show(fit_scene)
