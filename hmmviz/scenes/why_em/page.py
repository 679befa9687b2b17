"""Why can the likelihood never fall?"""

from hmmviz.figures.html import joined
from hmmviz.learning.dials import Dials
from hmmviz.scenes import changes
from hmmviz.scenes import controls as ui
from hmmviz.scenes.context import Context
from hmmviz.scenes.scene import Scene
from hmmviz.scenes.why_em.climbing import Climbing
from hmmviz.scenes.why_em.terrain import terrain_scene
from hmmviz.teaching.presets import PRESETS

PICTURES = {"climb": "The climb", "landscape": "The landscape"}


def why_em_scene(context: Context) -> Scene:
    inputs = context.model, context.observations, context.workspace.settings.fixed
    dials = context.memory.keep("dials", inputs, lambda: Dials(*inputs))
    picture = context.view.choice("em_picture", PICTURES)
    coins = context.offer("coins", lambda w: changes.opened(w, PRESETS["three_coins"].workspace))
    heading = ui.heading(
        "Why can the likelihood never fall?",
        ui.hint("Pseudocounts are left out here.")
        if context.workspace.settings.pseudocount
        else None,
        ui.button("Use the three coins", coins, "quiet")
        if context.workspace.preset != "three_coins"
        else None,
        ui.choice("em_picture", PICTURES, picture, "Picture"),
    )
    if not dials.cells:
        return Scene(
            joined(
                heading,
                ui.message("This model has no free parameter, so there is nothing to climb."),
            )
        )
    return (
        terrain_scene(context, dials, heading)
        if picture == "landscape"
        else Climbing(context, dials).scene(heading)
    )
