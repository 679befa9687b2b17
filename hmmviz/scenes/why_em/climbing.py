"""The climb: frames in which the E-step lays a bound and the M-step moves to its top."""

import numpy as np

from hmmviz.errors import HMMError
from hmmviz.figures import marks
from hmmviz.figures.bound import climb_curves
from hmmviz.figures.html import Content, Html, joined, tag
from hmmviz.figures.tables import plain_row, plain_table, probability, state_name
from hmmviz.figures.theme import text, tone, visible
from hmmviz.learning.climb import Rung, climb
from hmmviz.learning.dials import Dials
from hmmviz.learning.em_step import EM
from hmmviz.model import HMM
from hmmviz.model.edits import holds_probabilities, parse_number, with_value
from hmmviz.model.hmm import MATRICES
from hmmviz.notation import decimals, number
from hmmviz.scenes import controls as ui
from hmmviz.scenes.context import Context
from hmmviz.scenes.scene import PLAYBACK, Film, Layer, Scene, cell_id
from hmmviz.scenes.why_em import argument
from hmmviz.scenes.why_em.argument import NEXT, NOW
from hmmviz.scenes.why_em.naming import full_name, is_coins, short_name
from hmmviz.teaching.solution import Solution

PANELS = {
    "blocks": "Three blocks",
    "origin": "Where the bound comes from",
    "parts": "Q's parts",
    "gains": "Each gain",
    "values": "As a table",
    "guess": "Try any θ",
}
MOST_BARS = 40
MOST_GUESSED = 9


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
        self.panel = view.choice("em_panel", PANELS)
        self.rows = {
            f"{matrix}:{row}": (matrix, row)
            for matrix, row, _ in dials.cells
            if holds_probabilities(self.model, matrix)
        }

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
            ui.stack(
                ui.row(ui.tabs("em_panel", PANELS, self.panel), ui.at_end(self._panel_control())),
                self._guess_form(),
                base.part("argument"),
                kind="card",
                data_key="panel",
            ),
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
            "shares": self._shares(rung.expectation.model),
        }
        floor = picture["layout"]["yaxis"]["range"][0]
        ends = [(x, max(height, floor)) for height in (bound.bound, bound.log_likelihood)]
        layer.marks["climb"] = (
            []
            if x == rung.top
            else [marks.route(ends, marks.MUTED, width=2), marks.dots(ends, 5, marks.INK)]
        )
        panels = {
            "blocks": lambda: argument.blocks(bound, rung.step),
            "origin": lambda: argument.origin(rung.expectation, candidate, bound),
            "parts": lambda: argument.parts(rung.expectation, self.em, self.rows.get(self._row())),
            "gains": lambda: argument.gains(self.rungs, t),
            "values": lambda: self._values(rung),
            "guess": lambda: self._guess(rung),
        }
        layer.slots["argument"] = panels[self.panel]()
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

    def _shares(self, model: HMM) -> Html:
        """In a mixture, how each observation is shared out between the states."""
        if not model.mixture:
            return Html()
        obs = self.context.sequence
        gamma = Solution(model, obs).posterior.gamma[:MOST_BARS]
        bars = []
        for t, tops in enumerate(100 * gamma.cumsum(axis=1)):
            stops = ",".join(f"{tone(i)} 0 {top:.1f}%" for i, top in enumerate(tops))
            bars.append(
                tag(
                    "span",
                    tag("i", style=f"background:linear-gradient(0deg,{stops})"),
                    visible(obs.shown(t, 2), 4),
                )
            )
        chances = {visible(obs.shown(t)): probability(gamma[t, 0]) for t in range(len(gamma))}
        listed = (
            ", ".join(f"{value} for {name}" for name, value in chances.items())
            if len(chances) <= 4
            else "the lowest band"
        )
        return ui.stack(
            tag("div.shares", bars),
            ui.hint(
                "Soft assignments. The chance of ", state_name(model.states, 0), f" is {listed}."
            ),
            kind="tight",
        )

    def _row(self) -> str:
        return self.context.view.choice("em_row", self.rows or [""])

    def _panel_control(self) -> Html | None:
        if self.panel != "parts" or not self.rows:
            return None
        names = {
            key: MATRICES[matrix] + f", {visible(self.model.states[row])}" * (matrix != "start")
            for key, (matrix, row) in self.rows.items()
        }
        return ui.menu_field("Row", names, self._row(), ui.act("view", key="em_row"))

    def _values(self, rung: Rung) -> Html:
        x = np.linspace(rung.x[0], rung.x[-1], 11)[1:-1].tolist()
        bounds = [rung.expectation.bound_at(rung.model_at(value)) for value in x]
        rows = [
            plain_row("bound", *(decimals(bound.bound) for bound in bounds)),
            plain_row("ℓ", *(decimals(bound.log_likelihood) for bound in bounds)),
        ]
        return plain_table(
            [short_name(self.model, self.cell) if self.cell else "θ", *map(number, x)], rows
        )

    def _guessed(self) -> dict[str, str]:
        typed = self.context.view.mapping("guess")
        shown = list(self.cells.items())[:MOST_GUESSED]
        return {key: str(typed.get(key, "")) for key, _ in shown}

    def _guess_form(self) -> Html | None:
        if self.panel != "guess":
            return None
        fields = [
            tag(
                "label",
                short_name(self.model, self.cells[key]),
                tag("input", name=key, value=value, placeholder="same"),
            )
            for key, value in self._guessed().items()
        ]
        return tag(
            "form.row", fields, tag("button", "Read off"), data_act=ui.act("view", key="guess")
        )

    def _guess(self, rung: Rung) -> Html:
        model, typed = rung.expectation.model, dict[tuple[str, int], list[int]]()
        try:
            for key, value in self._guessed().items():
                if value.strip():
                    matrix, row, column = self.cells[key]
                    earlier = typed.setdefault((matrix, row), [])
                    model = with_value(model, matrix, row, column, parse_number(value), earlier)
                    earlier.append(column)
        except HMMError as error:
            return ui.message(str(error), kind="error")
        return argument.readings(rung.expectation.bound_at(model))


def _outline(t: int, stepped: bool) -> Layer:
    return Layer(label=f"Iteration {t + 1}: {'M' if stepped else 'E'}-step", value=2 * t + stepped)
