from hmmviz.scenes.trellis import trellis_scene
from hmmviz.ui.stage import show

show(trellis_scene)
