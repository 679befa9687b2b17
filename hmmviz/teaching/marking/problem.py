"""The question that a student's table answers."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from hmmviz.errors import HMMError
from hmmviz.inference.evidence import one_sequence
from hmmviz.learning.em_step import EM
from hmmviz.model import HMM, Categorical, Observations
from hmmviz.model.freedom import Fixed
from hmmviz.model.hmm import MATRICES
from hmmviz.teaching.arithmetic import Explainer
from hmmviz.teaching.counting import Counting
from hmmviz.teaching.expression import Arithmetic, Source
from hmmviz.teaching.solution import Solution

TABLES = {
    "alpha": "Forward α",
    "beta": "Backward β",
    "delta": "Viterbi δ",
    "path": "Best path",
    "gamma": "Posterior γ",
    "xi": "Posterior ξ",
    "start": "New π",
    "transition": "New A",
    "emission": "New B",
}
RECURSIONS = ("alpha", "beta", "delta")

# Every known wrong algorithm is run in full. Tosses of a fair coin underflow after 1,075 steps.
MOST_STEPS, MOST_STATES, MOST_CELLS = 2_000, 50, 100_000
LIMIT = (
    f"Work can be checked for up to {MOST_STEPS:,} steps and {MOST_STATES} states, "
    f"with steps × states² and the cells of B each at most {MOST_CELLS:,}."
)


class Problem:
    """One table of one model, always with two axes: ξ has a column for each pair of states."""

    def __init__(
        self,
        model: HMM,
        obs: Observations,
        table: str,
        fixed: Fixed = (),
        origin: int = 0,
        settled: Collection[str] = (),
    ) -> None:
        if table not in TABLES:
            raise HMMError(f"There is no table “{table}”. Choose one of {', '.join(TABLES)}.")
        n = model.n_states
        cells = max(obs.steps * n * n, model.emission.table.size * (table == "emission"))
        if obs.steps > MOST_STEPS or n > MOST_STATES or cells > MOST_CELLS:
            raise HMMError(f"{obs.steps:,} steps with this model are too many. {LIMIT}")
        if table not in MATRICES:
            one_sequence(model, obs)  # refuses several
        if table == "xi" and obs.steps == 1:
            raise HMMError("ξ needs at least two steps, but there is only one.")
        self.model, self.obs, self.table, self.origin = model, obs, table, origin
        self.settled = [name for name in RECURSIONS if name in settled]
        self.em = EM(model, obs, fixed)

    @property
    def is_backward(self) -> bool:
        """Whether the last step is worked out first."""
        return self.table in ("beta", "path")

    @property
    def is_measured(self) -> bool:
        """Whether the table holds rates, means and variances rather than probabilities."""
        return self.table == "emission" and not isinstance(self.model.emission, Categorical)

    @cached_property
    def labels(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Of the rows, and of the columns."""
        states, first = self.model.states, self.origin
        if self.table in MATRICES:
            return ("π",) if self.table == "start" else states, self.model.headings(self.table)
        if self.table == "xi":
            moves = tuple(f"{t + first}→{t + first + 1}" for t in range(self.obs.steps - 1))
            return moves, tuple(f"{here}→{there}" for here in states for there in states)
        steps = tuple(f"{t + first}: {self.obs.shown(t)}" for t in range(self.obs.steps))
        return (("state",), steps) if self.table == "path" else (steps, states)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.labels[0]), len(self.labels[1])

    def cells(self) -> list[tuple[int, int]]:
        """Every row and column, in the order of computation."""
        cells = [(row, column) for row, column in np.ndindex(self.shape)]
        if self.table == "path":
            return cells[::-1]
        return sorted(cells, key=lambda cell: -cell[0]) if self.is_backward else cells

    def index(self, row: int, column: int) -> tuple[int, ...]:
        """A cell's place in the engine's own table."""
        if self.table == "xi":
            return row, *divmod(column, self.model.n_states)
        return (column,) if self.table in ("path", "start") else (row, column)

    @cached_property
    def solution(self) -> Solution:
        return Solution(self.model, self.obs, self.origin)

    @cached_property
    def _counting(self) -> Counting:
        return Counting(self.em, self.model, origin=self.origin)

    def arithmetic(self, row: int, column: int, scale: str = "raw") -> Arithmetic:
        """How a cell is worked out. For the path, that is the choice that settles its state."""
        if self.table in MATRICES:
            return self._counting.explain((self.table, row, column))
        source = Source(self.table, self.index(row, column))
        if self.table == "path":
            path, later = self.solution.best.path, column + 1
            is_last = later == len(path)
            source = Source("best") if is_last else Source("delta", (later, int(path[later])))
        return Explainer(self.solution, scale).explain(source)
