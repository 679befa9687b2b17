"""What to fit, as the view stores it, and the controls that set it."""

from dataclasses import asdict, dataclass, replace
from typing import Self

from hmmviz.figures.html import Content, Html
from hmmviz.learning.restarts import RESTARTS
from hmmviz.limits import LIMITS
from hmmviz.model import HMM, Gaussian
from hmmviz.model.workspace import Workspace
from hmmviz.scenes import controls as ui
from hmmviz.scenes.context import Context

FAMILIES = {
    "categorical": "Symbols",
    "poisson": "Counts (Poisson)",
    "gaussian": "Measurements (Gaussian)",
}
STRUCTURES = {
    "full": "Fully connected",
    "sticky": "Sticky",
    "left-to-right": "Left to right",
    "mixture": "Mixture",
}
COVARIANCES = {"diagonal": "Diagonal", "full": "Full"}
QUICK_STEPS = 2000  # longer data wait for a click


@dataclass(frozen=True)
class Options:
    """Keyword arguments that `fit` and `compare_state_counts` share."""

    family: str
    covariance: str
    structure: str
    restarts: int
    seed: int
    pseudocount: float

    @classmethod
    def of(cls, context: Context) -> Self:
        view, emission = context.view, context.model.emission
        is_full = isinstance(emission, Gaussian) and emission.is_full
        return cls(
            view.choice("family", FAMILIES, emission.family),
            view.choice("covariance", COVARIANCES, "full" if is_full else "diagonal"),
            view.choice("structure", STRUCTURES, "mixture" if context.model.mixture else "full"),
            view.integer("restarts", 1, LIMITS["restarts"], RESTARTS),
            view.integer("seed", 0, 2**31),
            context.workspace.settings.pseudocount,
        )

    def controls(self, context: Context, *first: Content) -> Html:
        def setting(key: str) -> ui.Action:
            return ui.act("view", key=key, changes={"run": None})

        several = self.family == "gaussian" and context.observations.width > 1
        return ui.row(
            first,
            ui.menu_field("Emissions", FAMILIES, self.family, setting("family")),
            ui.menu_field("Covariance", COVARIANCES, self.covariance, setting("covariance"))
            if several
            else None,
            ui.menu_field("Chain", STRUCTURES, self.structure, setting("structure")),
            ui.at_end(
                ui.menu(
                    "Settings",
                    ui.number_field("Restarts", self.restarts, setting("restarts")),
                    ui.number_field("Seed", self.seed, setting("seed")),
                    ui.number_field(
                        "Pseudocount", self.pseudocount, ui.act("setting", name="pseudocount")
                    ),
                )
            ),
            data_key="options",
        )

    def gate(self, context: Context, task: str) -> Html | None:
        """A button to press first, unless the work is quick or was asked for."""
        steps = context.observations.steps
        request = f"{task} {steps} {list(asdict(self).values())}"
        if steps <= QUICK_STEPS or request in context.view.items("asked"):
            return None
        asked = ui.viewing(asked=[*context.view.items("asked")[-3:], request])
        return ui.message(
            f"With {steps:,} steps this can take a while.", ui.button("Fit", asked, "primary")
        )


def states_to_fit(context: Context) -> int:
    return context.view.integer("states", 1, LIMITS["states"], context.model.n_states)


def most_states(context: Context) -> int:
    return context.view.integer("most_states", 1, 30, 4)


def smoothing_of(context: Context) -> float:
    return context.view.number("smoothing", 0, 1e6, 0.01)


def adopt_button(context: Context, model: HMM, label: str = "Adopt this model") -> Html:
    def adopt(workspace: Workspace) -> Workspace:
        return replace(workspace, model=model, settings=replace(workspace.settings, fixed=()))

    if model == context.model:
        return ui.button("This is the current model", ui.act("poll"), disabled=True)
    return ui.button(label, context.offer_result("adopt fit", adopt), "primary")
