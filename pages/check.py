from hmmviz.scenes.check import check_scene
from hmmviz.ui.shell import show

show(check_scene)
