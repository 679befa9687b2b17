from hmmviz.scenes.train import train_scene
from hmmviz.ui.stage import show

show(train_scene)
