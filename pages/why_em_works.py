from hmmviz.scenes.why_em import why_em_scene
from hmmviz.ui.shell import show
from hmmviz.ui.state import current_session

current_session().first_example("three_coins")
show(why_em_scene)
