"""What is the best model for my data, and with how many states?"""

from hmmviz.figures.html import joined
from hmmviz.scenes import controls as ui
from hmmviz.scenes.context import Context
from hmmviz.scenes.fit.labelled import labelled_part
from hmmviz.scenes.fit.restarts import restarts_part
from hmmviz.scenes.fit.selection import selection_part
from hmmviz.scenes.scene import Layer, Scene

TITLES = {"restarts": "Restarts", "selection": "Number of states", "labelled": "From labels"}
PARTS = {"restarts": restarts_part, "selection": selection_part, "labelled": labelled_part}


def fit_scene(context: Context) -> Scene:
    base, panel = Layer(), context.view.choice("fit_panel", TITLES)
    heading = ui.heading(
        "What is the best model for these observations?",
        ui.choice("fit_panel", TITLES, panel, "Method"),
    )
    locks = ui.hint("A fit starts afresh: it ignores your locks, and adopting it clears them.")
    return Scene(
        joined(
            heading,
            locks if context.workspace.settings.fixed else None,
            PARTS[panel](context, base),
        ),
        base,
    )
