"""The two passes over a sequence in stretches, each on a core of its own.

They start from the two ends and meet in the middle, which gives P(O). For γ, each leaves its rows
in γ's table, then goes on through the other's half and turns the rows that it finds there into γ.
"""

from copy import copy
from functools import partial

import numpy as np

from hmmviz.arrays import Floats, Ints
from hmmviz.inference.evidence import Evidence, kind_for_sweeps
from hmmviz.inference.stretches import Stretches
from hmmviz.inference.sweeps import Tables, forward_only
from hmmviz.kernels.threads import run_all
from hmmviz.model import HMM, Observations
from hmmviz.model.batch import Batch

FORWARDS, BACKWARDS = 0, 1  # as `Tables` orders the passes
FAR_END = -1, 0  # the step of a stretch at which each pass leaves it


class Meeting:
    """Takes both passes to the middle. They leave their rows in `table`, if one is given."""

    def __init__(self, model: HMM, obs: Observations, table: Floats | None = None) -> None:
        data, self._batch = model.emission.read(obs), Batch.of([model])
        stretches = self._stretches = Stretches(model, obs, data, kind_for_sweeps(model, data))
        count, middle = len(stretches.spans), len(stretches.spans) // 2
        self._halves = range(middle), range(count - 1, middle - 1, -1)
        self._rows = [self._batch.start, self._batch.closing]  # where each pass has got to
        self._lifts: dict[int, tuple[Ints, Floats]] = {}  # the few that are not 0, by stretch
        ways = [partial(self._approach, way, table) for way in (FORWARDS, BACKWARDS)]
        peaks, lifts = map(sum, zip(*run_all(ways), strict=True))
        step = stretches.spans[middle][0]
        evidence = stretches.evidence(step, step)
        totals = forward_only(self._between(*self._rows), evidence, 2, evidence.obs.bounds).totals
        self.is_possible = totals[0, 0] - lifts > -np.inf
        self.log_likelihood = float(evidence.log_likelihoods(totals)[0] + peaks - lifts)

    def turn_into_gamma(self, table: Floats) -> None:
        run_all([partial(self._go_on, way, table) for way in (FORWARDS, BACKWARDS)])

    def _go_on(self, way: int, table: Floats) -> None:
        for k in reversed(self._halves[1 - way]):
            (tables, evidence), rows = self._cross(k, way), self._own_rows(k, table)
            places, lifts = self._lifts[k]
            tables.tables[1 - way, 0, : len(rows)], tables.lifts[1 - way] = rows, 0.0
            tables.lifts[1 - way, 0, places] = lifts
            tables.add_up(
                self._batch, evidence, 0, len(rows), rows[None], by_step=True, with_pairs=False
            )

    def _approach(self, way: int, table: Floats | None) -> tuple[float, float]:
        """Returns the sums of the peaks and of the lifts behind the pass's last row."""
        peaks = lifted = 0.0
        for k in self._halves[way]:
            tables, evidence = self._cross(k, way)
            lifts, not_taken_in = tables.lifts[way, 0], evidence.obs.codes[FAR_END[way]]
            peaks += evidence.peak_totals()[0] - evidence.peaks[0, not_taken_in]
            lifted += lifts.sum()
            if table is not None:
                rows = self._own_rows(k, table)
                rows[:] = tables.tables[way, 0, : len(rows)]
                places = np.flatnonzero(lifts.view(np.int64) != 0)  # −0 marks a row too
                self._lifts[k] = places, lifts[places]
        return peaks, lifted

    def _cross(self, k: int, way: int) -> tuple[Tables, Evidence]:
        evidence, row = self._stretches.evidence(*self._stretches.spans[k]), self._rows[way]
        batch, obs = self._between(row, row), evidence.obs
        tables = Tables(batch, obs, obs.steps, obs.bounds, passes=2)
        tables.fill(batch, evidence, way == FORWARDS, way == BACKWARDS)
        self._rows[way] = tables.tables[way, :, FAR_END[way]].copy()
        return tables, evidence

    def _own_rows(self, k: int, table: Floats) -> Floats:
        """A step that two stretches share belongs to the later."""
        first, last = self._stretches.spans[k]
        return table[first : last + (k == len(self._stretches.spans) - 1)]

    def _between(self, first_row: Floats, last_row: Floats) -> Batch:
        """Part of a sequence is a sequence, with α for its π and β for its end probabilities."""
        batch = copy(self._batch)
        batch.start, batch.closing = first_row, last_row
        return batch
