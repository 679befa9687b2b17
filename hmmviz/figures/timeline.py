"""The time axis that pictures share. Long windows are binned, so no picture grows with T."""

from functools import cached_property

import numpy as np

from hmmviz.arrays import Array, Floats, Ints
from hmmviz.figures.theme import MUTED, Spec, axis, labels, text, width_of
from hmmviz.kernels.summaries import count_runs, sum_runs
from hmmviz.model import Observations

BINS = 400
PLOT_WIDTH = 580  # the fewest pixels that a time axis gets; labels are fitted to this
RIGHT = 14


class Timeline:
    """The steps from `begin` up to `stop` of one sequence. x is the step's index."""

    def __init__(
        self,
        obs: Observations,
        window: tuple[int, int] | None = None,
        origin: int = 0,
        left: int = 80,
        bins: int = BINS,
    ) -> None:
        self.obs, self.origin, self.left = obs, origin, left
        begin, stop = window or (0, obs.steps)
        self.begin = min(max(begin, 0), obs.steps - 1)
        self.stop = min(max(stop, self.begin + 1), obs.steps)
        self.size = self.stop - self.begin
        self.is_binned = self.size > bins
        edges = np.linspace(self.begin, self.stop, min(self.size, bins) + 1)
        self.edges: Ints = edges.round().astype(np.int32)
        self.borders: Floats = self.edges.astype(float) - 0.5
        self.centres: Floats = (self.borders[:-1] + self.borders[1:]) / 2

    @property
    def steps(self) -> slice:
        return slice(self.begin, self.stop)

    def __contains__(self, step: int) -> bool:
        return self.begin <= step < self.stop

    def reduce(self, operation: np.ufunc, values: Array) -> Array:
        """Combine within each bin. `values` has one row for each step of the window."""
        return (
            operation.reduceat(values, self.edges[:-1] - self.begin) if self.is_binned else values
        )

    def mean(self, table: Floats) -> Floats:
        """The mean in each bin of a table with one row for each step of the sequence."""
        if not self.is_binned:
            return table[self.steps]
        sums = np.empty((len(self.centres), table.shape[1]))
        sum_runs(table.shape[1], table, self.edges, sums, steps=self.size)
        return sums / np.diff(self.edges)[:, None]

    def commonest(self, path: Ints) -> Ints:
        """The state that takes up most of each bin. −1 is an unknown state."""
        if not self.is_binned:
            return path[self.steps]
        counts = np.empty((len(self.centres), int(path.max()) + 2))
        work = self.size * counts.shape[1] // 4  # a count is less work than a recursion's step
        count_runs(np.ascontiguousarray(path, np.int32), self.edges, counts, steps=work)
        return counts.argmax(axis=1) - 1

    def name(self, step: int) -> str:
        return f"{step + self.origin:,}" if self.obs.times is None else str(self.obs.times[step])

    def axis(self, labelled: bool = True) -> Spec:
        span = [self.begin - 0.5, self.stop - 0.5]
        room = PLOT_WIDTH // (width_of([self.name(self.begin), self.name(self.stop - 1)], 20) + 26)
        every = next(
            m * 10**p for p in range(10) for m in (1, 2, 5) if self.size <= room * m * 10**p
        )
        first = self.name(self.begin).replace(",", "")
        offset = -int(first) % every if first.isdecimal() else 0  # so that labels are round
        ticks = range(self.begin + offset, self.stop, every)
        return axis(
            "step" if self.obs.times is None else "",
            range=span,
            visible=labelled,
            tickvals=list(ticks),
            ticktext=[text(self.name(step), 20) for step in ticks],
            tickangle=0,
            tickfont={"color": MUTED, "size": 13},
        )

    @property
    def bottom(self) -> int:
        """The margin that the labelled axis needs."""
        return 44 if self.obs.times is None else 26

    @cached_property
    def shown(self) -> list[str]:
        """What each step shows, if there is room to print it."""
        if self.size > 64:
            return []
        names = [self.obs.shown(step, 4) for step in range(self.begin, self.stop)]
        if self.size <= 12 and not self.obs.is_numeric:  # a name can be cut short, a number not
            return [text(name, max(3, int(PLOT_WIDTH / self.size / 6.5))) for name in names]
        return (
            [text(name, 40) for name in names]
            if width_of(names, 40) * self.size <= PLOT_WIDTH
            else []
        )

    def observed(self, y: float, size: float = 14) -> list[Spec]:
        """The observations as a row of text, if they fit."""
        return [labels(self.centres, [y] * self.size, self.shown, size)] if self.shown else []


def busiest_states(gamma: Floats, timeline: Timeline, most: int) -> list[int]:
    """All the states, or with too many, those that hold the most of this window."""
    if gamma.shape[1] <= most:
        return list(range(gamma.shape[1]))
    return sorted(np.argsort(-gamma[timeline.steps].sum(axis=0), kind="stable")[:most].tolist())


def rows_of(states: Ints, rows: list[int]) -> Floats:
    """Each state's row in a picture; NaN, which leaves a gap, if it is not shown."""
    where = np.full(max(int(states.max()), *rows) + 1, np.nan)
    where[rows] = np.arange(len(rows))
    return where[states]


def segments(*corners: Array) -> Floats:
    """One coordinate of many separate strokes, as a single trace takes it."""
    return np.column_stack([*corners, np.full(len(corners[0]), np.nan)]).ravel()
