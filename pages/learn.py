from hmmviz.scenes.learn import learn_scene
from hmmviz.ui.shell import show

show(learn_scene)
