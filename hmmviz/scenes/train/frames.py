"""One frame of training: the parameters, and the posteriors that go with them."""

from typing import NamedTuple

import numpy as np

from hmmviz.arrays import Bools
from hmmviz.figures import marks
from hmmviz.figures.diagram import diagram
from hmmviz.figures.heatmaps import MOST_STATES, gamma_map, xi_map
from hmmviz.figures.html import Html, tag
from hmmviz.figures.marks import Mark
from hmmviz.figures.moves import moves_in, strongest_pairs
from hmmviz.figures.tables import parameter_table, shown_columns
from hmmviz.figures.timeline import Timeline, busiest_states
from hmmviz.learning import Training
from hmmviz.model import HMM
from hmmviz.model.edits import holds_probabilities
from hmmviz.model.freedom import Cell
from hmmviz.model.hmm import MATRICES
from hmmviz.notation import decimals, from_log, number
from hmmviz.scenes import controls as ui
from hmmviz.scenes.explanation import explanation
from hmmviz.scenes.posteriors import data_over_time
from hmmviz.scenes.scene import Layer
from hmmviz.teaching.counting import Counting
from hmmviz.teaching.expression import Operation, Term, terms
from hmmviz.teaching.solution import Solution


class Moment(NamedTuple):
    """After a whole iteration (""), or after its "E" or "M" step, which use the model before."""

    iteration: int
    phase: str = ""

    @property
    def label(self) -> str:
        name = f"Iteration {self.iteration:,}" if self.iteration else "Start"
        return name + (f": {self.phase}-step" if self.phase else "")


class Frames:
    def __init__(
        self, training: Training, timeline: Timeline, sequence: int, pick: Cell | None
    ) -> None:
        self.training, self.timeline, self.sequence, self.pick = training, timeline, sequence, pick
        # Rows and columns are chosen once, so that they hold still during playback.
        final = Solution(training.model, timeline.obs).posterior
        self.rows = busiest_states(final.gamma, timeline, MOST_STATES)
        self.pairs = strongest_pairs(final, timeline)
        self.columns = {matrix: shown_columns(training.model, matrix) for matrix in MATRICES}

    def outline(self, moment: Moment) -> Layer:
        """What is cheap: the place on the curve."""
        training, k = self.training, moment.iteration - (moment.phase == "E")
        lit = [
            marks.veil((k, training.iterations * 2 + 2)),
            marks.dots([(k, training.objectives[k])], 6, marks.ACCENT),
        ]
        likelihood = float(training.log_likelihoods[k])
        gain = (
            f"(+{number(max(training.objectives[k] - training.objectives[k - 1], 0), 2)})"
            if k
            else None
        )
        score = ui.stats(
            ui.stat("log P(O)", decimals(likelihood), gain), ui.stat("P(O)", from_log(likelihood))
        )
        return Layer({"score": score}, {"curve": lit}, label=moment.label, value=list(moment))

    def full(self, moment: Moment) -> tuple[Layer, dict[str, Html]]:
        """The frame, and the slots of its figures by name."""
        layer, timeline, training = self.outline(moment), self.timeline, self.training
        model = training.models[moment.iteration - bool(moment.phase)]
        counting = None
        if moment.phase:
            counting = Counting(training.em, model, self.sequence, timeline.begin, timeline.origin)
        solution = counting.solution if counting else Solution(model, timeline.obs)
        shown = counting.after if counting and moment.phase == "M" else model
        posterior, path = solution.posterior, solution.best.path
        gamma = gamma_map(posterior, path, timeline, self.rows, with_axis=False)
        xi = xi_map(posterior, timeline, moves_in(posterior, timeline, self.pairs))
        slots = {
            "data": ui.stack(data_over_time(model, path, timeline, layer), kind="tight"),
            "gamma": layer.figure("gamma", gamma, "γ and the Viterbi path", True),
            "xi": layer.figure("xi", xi, "ξ", True),
            "diagram": layer.figure("diagram", diagram(shown), "State diagram"),
        }
        tables = [
            self._table(shown, matrix, counting if moment.phase == "E" else None)
            for matrix in MATRICES
            if matrix != "transition" or not model.mixture
        ]
        layer.slots["parameters"] = tag("div.matrices", tables)
        layer.slots["explanation"] = self._explain(layer, moment, counting)
        return layer, slots

    def _table(self, model: HMM, matrix: str, counting: Counting | None) -> Html:
        def pickable(row: int, column: int) -> dict[str, object]:
            current = self.pick == (matrix, row, column)
            action = ui.act("entry", cell=[matrix, row, column])
            return {"data_act": action, "tabindex": 0, "aria_current": "true" if current else None}

        columns = self.columns[matrix]
        if counting is None or not holds_probabilities(model, matrix):
            return parameter_table(model, matrix, None, "", columns, pickable)
        counts = np.array([counting.row_counts(matrix, i) for i in range(len(model.table(matrix)))])
        return parameter_table(model, matrix, counts, "expected counts", columns, pickable, _count)

    def _explain(self, layer: Layer, moment: Moment, counting: Counting | None) -> Html:
        if counting is None:
            return ui.hint("Click any entry of π, A or B to see how it was counted.")
        if self.pick is None:
            return ui.hint(
                "E-step: with the model held, γ and ξ say how often each start, move and emission "
                "is expected to have happened."
                if moment.phase == "E"
                else "M-step: each row of counts is divided by its total. Click an entry to see it."
            )
        arithmetic = counting.explain(self.pick)
        quotient = arithmetic.expression
        while isinstance(quotient, Operation) and quotient.kind != "ratio":
            quotient = quotient.parts[0]
        if not isinstance(quotient, Operation):
            return explanation(arithmetic)
        above = {id(term) for term in terms(quotient.parts[0])}
        self._light(layer, counting, self.pick)

        def paint(term: Term) -> str:
            return "" if term.source is None else marks.INK if id(term) in above else marks.SECOND

        return explanation(arithmetic, paint)

    def _light(self, layer: Layer, counting: Counting, cell: Cell) -> None:
        matrix, row, column = cell
        state = column if matrix == "start" else row
        above, below = (
            steps[counting.offset :][self.timeline.steps] for steps in counting.steps(cell)
        )
        layer.marks |= {"gamma": [], "xi": []}
        if state in self.rows and matrix != "start":
            layer.marks["gamma"] += self._boxes(below, self.rows.index(state), marks.SECOND, 0.5)
        if matrix == "transition" and (row, column) in self.pairs:
            layer.marks["xi"] += self._boxes(above, self.pairs.index((row, column)), marks.INK, 0.5)
        elif state in self.rows and (matrix != "transition" or column == counting.model.n_states):
            layer.marks["gamma"] += self._boxes(above, self.rows.index(state), marks.INK, 0.36)

    def _boxes(self, steps: Bools, row: int, tone: str, half: float) -> list[Mark]:
        """A frame around each run of the steps."""
        flags = self.timeline.reduce(np.logical_or, steps)
        ends = self.timeline.borders[np.flatnonzero(np.diff(flags, prepend=False, append=False))]
        inset = (0.5 - half) / 2
        return [
            marks.box((left + inset, right - inset), (row - half, row + half), tone)
            for left, right in ends.reshape(-1, 2).tolist()
        ]


def _count(value: float) -> str:
    return number(value, 4 if value >= 0.001 else 2)
