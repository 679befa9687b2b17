"""The climb: frames in which the E-step lays a bound and the M-step moves to its top."""

import numpy as np

from hmmviz.figures import marks
from hmmviz.figures.bound import climb_curves
from hmmviz.figures.html import Content, Html, joined, tag
from hmmviz.figures.theme import text
from hmmviz.learning.climb import Rung, climb
from hmmviz.learning.dials import Dials
from hmmviz.learning.em_step import EM
from hmmviz.model import HMM
from hmmviz.notation import number
from hmmviz.scenes import controls as ui
from hmmviz.scenes.context import Context
from hmmviz.scenes.scene import PLAYBACK, Film, Layer, Scene, cell_id
from hmmviz.scenes.why_em import argument
from hmmviz.scenes.why_em.argument import NEXT, NOW
from hmmviz.scenes.why_em.naming import full_name, is_coins, short_name
from hmmviz.scenes.why_em.panels import Panels
from hmmviz.scenes.why_em.shares import shares


class Climbing:
    def __init__(self, context: Context, dials: Dials) -> None:
        self.context, self.dials, self.model, view = context, dials, context.model, context.view
        self.cells = {cell_id(*cell): cell for cell in dials.cells}
        self.along = view.choice("along", [*self.cells, "step"])
        self.cell = self.cells.get(self.along)
        self.em = EM(self.model, dials.obs, context.workspace.settings.fixed)
        self.rungs = context.memory.job(
            "Drawing the bounds",
            (dials, self.cell),
            lambda progress: climb(dials, self.cell, self.em, progress),
        )
        self.panels = Panels(context, self.em, self.cells, self.cell)

    def scene(self, heading: Html) -> Scene:
        view, moments = (
            self.context.view,
            [(t, stepped) for t in range(len(self.rungs)) for stepped in (False, True)],
        )
        at = view.integer("rung", 0, len(moments) - 1, 1)
        base = self._frame(*moments[at])
        picture = base.figure(
            "climb",
            base.slots["climb"],  # type: ignore[arg-type]
            "The log-likelihood and its lower bound. Drag to move a candidate.",
            data_free=True,
            data_act=ui.act("view", key="candidate"),
        )
        html = joined(
            heading,
            PLAYBACK,
            ui.split(
                [picture, base.part("shares")],
                [self._axis(), base.part("story"), self._candidate_field(), base.part("readings")],
                "330px",
            ),
            self.panels.card(base.part("argument")),
        )
        inputs = (
            self.rungs[0],
            {key: value for key, value in view.settings.items() if key != "rung"},
        )
        frames = self.context.memory.later(
            "climb film", inputs, lambda _: [self._frame(*moment) for moment in moments]
        )
        return Scene(
            html, base, Film(frames or [_outline(*moment) for moment in moments], "rung", at, 1.3)
        )

    def _axis(self) -> Content:
        options = {key: full_name(self.model, cell) for key, cell in self.cells.items()}
        options["step"] = "EM's own step: all move"
        chooser = ui.menu_field(
            "Along", options, self.along, ui.act("view", key="along", changes={"candidate": None})
        )
        if not is_coins(self.model):
            return chooser
        held = self.along == "start:0:0"
        switch = ui.viewing(along="step" if held else "start:0:0", candidate=None)
        return ui.row(chooser, ui.toggle("Hold p and q fixed", held, switch))

    def _candidate(self, rung: Rung) -> float:
        view = self.context.view
        point = view.numbers("candidate", 2)
        x = point[0] if point else view.number("candidate", -1e100, 1e100, rung.top)
        places = 2 - int(np.floor(np.log10(rung.x[-1] - rung.x[0]) + 0.5))
        return float(np.clip(round(x, places) if point else x, rung.x[0], rung.x[-1]))

    def _candidate_field(self) -> Html:
        chosen = "candidate" in self.context.view.settings
        field = tag(
            "input",
            value=f"{self._candidate(self.rungs[0]):.4g}" if chosen else "",
            placeholder="the top",
            inputmode="decimal",
            data_act=ui.act("view", key="candidate"),
        )
        return ui.row(tag("label", "Candidate θ", field), ui.prompt("or drag on the picture"))

    def _frame(self, t: int, stepped: bool) -> Layer:
        rung, layer = self.rungs[t], _outline(t, stepped)
        title = (
            text(full_name(self.model, self.cell), 60)
            if self.cell
            else "along the step: θ<sup>t</sup> is 0, θ<sup>t+1</sup> is 1"
        )
        x = self._candidate(rung)
        candidate = rung.after if x == rung.top else rung.model_at(x)
        bound = rung.step if x == rung.top else rung.expectation.bound_at(candidate)
        picture = climb_curves(self.rungs, t, stepped, title)
        layer.slots = {
            "climb": picture,
            "story": self._story(rung, stepped),
            "readings": argument.readings(bound),
            "shares": shares(rung.expectation.model, self.context.sequence)
            if self.model.mixture
            else Html(),
        }
        floor = picture["layout"]["yaxis"]["range"][0]
        ends = [(x, max(height, floor)) for height in (bound.bound, bound.log_likelihood)]
        layer.marks["climb"] = (
            []
            if x == rung.top
            else [marks.route(ends, marks.MUTED, width=2), marks.dots(ends, 5, marks.INK)]
        )
        layer.slots["argument"] = self.panels.content(self.rungs, t, candidate, bound)
        return layer

    def _story(self, rung: Rung, stepped: bool) -> Html:
        cells = self.dials.cells if is_coins(self.model) or not self.cell else [self.cell]

        def values(model: HMM) -> str:
            return ", ".join(
                f"{short_name(model, cell)} {number(model.table(cell[0])[cell[1:]])}"
                for cell in cells[:3]
            ) + ", …" * (len(cells) > 3)

        story = (
            (
                tag("b", "M-step."),
                " Move to the top of the bound. ℓ is never below it, so ℓ rises at least as much.",
            )
            if stepped
            else (
                tag("b", "E-step."),
                " Lay a bound that touches ℓ at ",
                NOW,
                " and is nowhere above it.",
            )
        )
        return ui.stack(
            tag("p", story, style="min-height:2.8em"),
            ui.hint(NOW, ": ", values(rung.expectation.model)),
            ui.hint(NEXT, ": ", values(rung.after) if stepped else "to come"),
            kind="tight",
        )


def _outline(t: int, stepped: bool) -> Layer:
    return Layer(label=f"Iteration {t + 1}: {'M' if stepped else 'E'}-step", value=2 * t + stepped)
