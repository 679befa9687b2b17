"""The card below the climb: its tabs, and what each shows of one iteration."""

import numpy as np

from hmmviz.errors import HMMError
from hmmviz.figures.html import Html, tag
from hmmviz.figures.tables import plain_row, plain_table
from hmmviz.learning.bound import Bound
from hmmviz.learning.climb import Rung
from hmmviz.learning.em_step import EM
from hmmviz.model import HMM
from hmmviz.model.edits import holds_probabilities, parse_number, with_value
from hmmviz.model.freedom import Cell
from hmmviz.model.hmm import MATRICES
from hmmviz.model.names import visible
from hmmviz.notation import decimals, number
from hmmviz.scenes import controls as ui
from hmmviz.scenes.context import Context
from hmmviz.scenes.why_em import argument
from hmmviz.scenes.why_em.naming import short_name

PANELS = {
    "blocks": "Three blocks",
    "origin": "Where the bound comes from",
    "parts": "Q's parts",
    "gains": "Each gain",
    "values": "As a table",
    "guess": "Try any θ",
}
MOST_GUESSED = 9


class Panels:
    def __init__(self, context: Context, em: EM, cells: dict[str, Cell], cell: Cell | None) -> None:
        """`cells` are the free parameters by their ids, and `cell` is the one on the axis."""
        self.context, self.model, self.em = context, context.model, em
        self.cells, self.cell = cells, cell
        self.panel = context.view.choice("em_panel", PANELS)
        self.rows = {
            f"{matrix}:{row}": (matrix, row)
            for matrix, row, _ in cells.values()
            if holds_probabilities(self.model, matrix)
        }

    def card(self, slot: Html) -> Html:
        tabs = ui.row(ui.tabs("em_panel", PANELS, self.panel), ui.at_end(self._panel_control()))
        return ui.stack(tabs, self._guess_form(), slot, kind="card", data_key="panel")

    def content(self, rungs: list[Rung], t: int, candidate: HMM, bound: Bound) -> Html:
        rung = rungs[t]
        panels = {
            "blocks": lambda: argument.blocks(bound, rung.step),
            "origin": lambda: argument.origin(rung.expectation, candidate, bound),
            "parts": lambda: argument.parts(rung.expectation, self.em, self.rows.get(self._row())),
            "gains": lambda: argument.gains(rungs, t),
            "values": lambda: self._values(rung),
            "guess": lambda: self._guess(rung),
        }
        return panels[self.panel]()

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
