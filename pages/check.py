from hmmviz.scenes.check import check_scene
from hmmviz.ui.stage import show

show(check_scene)
