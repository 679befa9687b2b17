from hmmviz.scenes.learn import learn_scene
from hmmviz.ui.stage import show

show(learn_scene)
