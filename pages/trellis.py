from hmmviz.scenes.trellis import trellis_scene
from hmmviz.ui.shell import show

show(trellis_scene)
