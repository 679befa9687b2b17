"""A model seen through one or two of its parameters, with all else held."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import numpy as np

from hmmviz.arrays import Floats
from hmmviz.inference.likelihood import batch_log_likelihoods
from hmmviz.learning.baum_welch import Progress
from hmmviz.learning.bound import Expectation
from hmmviz.learning.em_step import table_counts
from hmmviz.model import HMM, Gaussian, Observations
from hmmviz.model.batch import Batch
from hmmviz.model.edits import holds_probabilities
from hmmviz.model.emissions.numeric import Numeric
from hmmviz.model.freedom import Cell, Fixed, Freedom
from hmmviz.model.hmm import MATRICES

MOST_DIALS = 40  # in each table
CHUNK_CELLS = 2_000_000


class Dials:
    """Turning a probability leaves the other free cells of its row in their ratios."""

    def __init__(self, model: HMM, obs: Observations, fixed: Fixed = ()) -> None:
        self.model, self.obs, self.data = model, obs, model.emission.read(obs)
        self.free = {
            name: np.atleast_2d(mask) for name, mask in Freedom.of(model, fixed)._asdict().items()
        }
        # A chain's π is used once a sequence, so it makes the dullest curve, and comes last.
        order = MATRICES if model.mixture else ("transition", "emission", "start")
        self.cells = [cell for name in order for cell in islice(self._cells(name), MOST_DIALS)]

    def _cells(self, matrix: str) -> Iterator[Cell]:
        emission = self.model.emission
        for row, free in enumerate(self.free[matrix]):
            columns = np.flatnonzero(free).tolist()
            if holds_probabilities(self.model, matrix):
                columns = (
                    columns if len(columns) > 2 else columns[:-1]
                )  # one of two fixes the other
            elif isinstance(emission, Gaussian) and emission.is_full:
                columns = [column for column in columns if column < emission.width]
            yield from ((matrix, row, column) for column in columns)

    def value(self, cell: Cell) -> float:
        return float(self.model.table(cell[0])[cell[1:]])

    def span(self, cell: Cell) -> tuple[float, float]:
        """The values worth drawing: those of a probability, or the range of the data."""
        matrix, row, column = cell
        if holds_probabilities(self.model, matrix):
            return 0.0, float(self.model.table(matrix)[row] @ self.free[matrix][row])
        now, width = self.value(cell), self.obs.width
        values = self.data[self.obs.counts > 0, column % width]
        values = values[~np.isnan(values)]
        if column >= width:
            spread = float(values.var()) if len(values) else now
            return min(spread or now, now) / 10, 1.5 * max(spread, now)
        low, high = float(values.min(initial=now)), float(values.max(initial=now))
        return low, high if high - low > 1e-9 * abs(high) else low + max(1.0, abs(low))

    def turned(self, cells: Sequence[Cell], values: Floats) -> Batch:
        """A model for each row of `values`, which has a column for each cell."""
        tables: dict[str, Floats] = {}
        for (matrix, row, column), settings in zip(cells, values.T, strict=True):
            table = self.model.table(matrix)
            stack = tables.setdefault(matrix, np.tile(table, (len(values), 1, 1)))
            if holds_probabilities(self.model, matrix):
                rest = self.free[matrix][row] & (np.arange(table.shape[1]) != column)
                left = np.maximum(self.span((matrix, row, column))[1] - settings, 0)
                stack[:, row, rest] = left[:, None] * (table[row, rest] / table[row, rest].sum())
            stack[:, row, column] = settings
        return Batch.varying(self.model, tables)

    def at(self, cells: Sequence[Cell], values: Sequence[float]) -> HMM:
        return self.turned(cells, np.array([values], dtype=float)).model()

    def top(self, expectation: Expectation, cell: Cell) -> float:
        """The M-step for this parameter alone: where the bound along it is highest."""
        (matrix, row, column), model = cell, expectation.model
        now = float(model.table(matrix)[row, column])
        if holds_probabilities(model, matrix):
            counts = table_counts(model, self.data, expectation.counts, matrix)[row]
            total = counts @ self.free[matrix][row]
            return float(counts[column] / total * self.span(cell)[1]) if total else now
        emission = model.emission
        assert isinstance(emission, Numeric)
        if isinstance(emission, Gaussian) and emission.is_full:  # Q is a parabola in a mean
            step = float(emission.moments[1][row, column])
            table = np.tile(emission.table, (3, 1, 1))
            table[:, row, column] += [-step, 0, step]
            below, here, above = expectation.q(Batch.varying(model, {"emission": table}))
            bend = 2 * here - below - above
            return now + step * float((above - below) / (2 * bend)) if bend > 1e-9 else now
        only = np.zeros(emission.table.shape, dtype=bool)
        only[row, column] = True
        return float(
            emission.refitted(self.data, expectation.counts.weights, only, 0).table[row, column]
        )

    def scan(
        self,
        models: Callable[[Floats], Batch],
        values: Floats,
        score: Callable[[Batch], Floats] | None = None,
        progress: Progress | None = None,
    ) -> Floats:
        """ℓ, or another score, at each of the values. What a stop leaves undone is NaN."""
        cost = self.model.n_states * max(self.obs.steps, *self.model.emission.table.shape)
        size, scores = max(1, CHUNK_CELLS // cost), np.full(len(values), np.nan)
        for first in range(0, len(values), size):
            batch = models(values[first : first + size])
            scores[first : first + size] = (
                score(batch) if score else batch_log_likelihoods(batch, self.obs)
            )
            if progress and progress(first, len(values)):
                break
        return scores
