from hmmviz.scenes.train import train_scene
from hmmviz.ui.shell import show

show(train_scene)
