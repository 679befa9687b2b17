"""The forward and backward passes for a batch of models, and the expected counts they give."""

from functools import partial
from typing import NamedTuple

import numpy as np

from hmmviz.arrays import Floats, Ints
from hmmviz.inference.evidence import Evidence
from hmmviz.kernels.gather import gather
from hmmviz.kernels.sweep import sweep
from hmmviz.kernels.threads import has_idle_core, run_all, worth_splitting
from hmmviz.model import Observations
from hmmviz.model.batch import Batch

MOST_IN_TURNS = 32  # states; with more, A and its transpose crowd each other out of the cache


class Sweep(NamedTuple):
    """One pass, as `kernels.sweep` describes it."""

    table: Floats  # R×T×N
    lifts: Floats  # R×T


class Counts(NamedTuple):
    """Expected counts, for each of R models, or laid out like the batch if it has lanes."""

    start: Floats  # R×N
    outgoing: Floats  # shaped like the batch's
    occupancy: Floats  # R×K×N: γ summed over the steps that show each value

    @property
    def weights(self) -> Floats:
        """The occupancy as emission families take it, R×N×K."""
        return self.occupancy.mT


class Tables:
    """Room for one pass or for both. With `rows` = 2, a pass keeps only its latest."""

    def __init__(
        self, batch: Batch, obs: Observations, rows: int, bounds: Ints, passes: int
    ) -> None:
        """`bounds` are those of the sequences to pass over."""
        shape, lanes, self.bounds = (passes, batch.groups, rows), batch.lanes, bounds
        self.tables = np.empty((*shape, batch.n_states * lanes))
        self.lifts = np.empty((passes, batch.groups, rows * lanes))
        self.totals = np.empty((batch.groups * lanes, len(bounds) - 1))  # log P, without the peaks
        self.transposes = np.empty(batch.transition.shape)
        self.log_matrix = np.empty(batch.transition.shape)
        self.tameness = np.empty((batch.groups, len(obs.values)))

    def fill(
        self, batch: Batch, evidence: Evidence, forwards: bool = True, backwards: bool = True
    ) -> None:
        sweep.in_lanes[batch.lanes](
            batch.n_states, batch.start, batch.closing, batch.transition, self.transposes,
            self.log_matrix, evidence.weights, evidence.log_weights, self.tameness,
            evidence.obs.codes, self.bounds, self.tables, self.lifts, self.totals, forwards,
            backwards, steps=batch.size * evidence.obs.steps,
        )  # fmt: skip

    def add_up(
        self, batch: Batch, evidence: Evidence, begin: int, stop: int, occupancy: Floats,
        by_step: bool, with_pairs: bool,
    ) -> Counts:  # fmt: skip
        """The counts of these steps, as `kernels.gather` describes them."""
        n, matrix, obs = batch.n_states, batch.transition, evidence.obs
        starts, ends = np.zeros(batch.start.shape), np.zeros(batch.start.shape)
        pairs = np.zeros(matrix.shape)
        gather.in_lanes[batch.lanes](
            n, matrix, self.log_matrix, evidence.weights, evidence.log_weights, obs.codes,
            obs.bounds, self.tables, self.lifts, begin, min(stop, obs.steps), by_step,
            with_pairs, occupancy, starts, pairs, ends, steps=batch.size * obs.steps,
        )  # fmt: skip
        if batch.like.end is not None:
            pairs = np.concatenate([pairs, ends.reshape(-1, n, batch.lanes)], axis=2)
        return Counts(starts, pairs, occupancy)


def forward_only(batch: Batch, evidence: Evidence, rows: int, bounds: Ints) -> Tables:
    tables = Tables(batch, evidence.obs, rows, bounds, passes=1)
    tables.fill(batch, evidence, backwards=False)
    return tables


class Sweeps:
    """Both passes. Give `reuse` an earlier result that is no longer needed, to save allocating."""

    def __init__(self, batch: Batch, evidence: Evidence, reuse: Sweeps | None = None) -> None:
        obs = evidence.obs
        self.batch, self.evidence = batch, evidence
        self.split = worth_splitting(batch.n_states, obs.steps)
        if reuse and reuse.batch.start.shape == batch.start.shape:
            self._tables: Tables = reuse._tables
        else:
            self._tables = Tables(batch, obs, obs.steps, obs.bounds, passes=2)
        # The passes give the same bits either way. The counts do not, so they split regardless.
        if self.split and has_idle_core():
            _ = evidence.weights  # computed once, before the threads part
            fill = partial(self._tables.fill, batch, evidence)
            run_all([partial(fill, backwards=False), partial(fill, forwards=False)])
        elif batch.n_states > MOST_IN_TURNS:
            self._tables.fill(batch, evidence, backwards=False)
            self._tables.fill(batch, evidence, forwards=False)
        else:
            self._tables.fill(batch, evidence)

    @property
    def forward(self) -> Sweep:
        return Sweep(self._tables.tables[0], self._tables.lifts[0])

    @property
    def backward(self) -> Sweep:
        return Sweep(self._tables.tables[1], self._tables.lifts[1])

    @property
    def totals(self) -> Floats:
        """R×sequences: log P, without the evidence's peaks."""
        return self._tables.totals

    def log_likelihoods(self) -> Floats:
        return self.evidence.log_likelihoods(self._tables.totals)[: self.batch.size]

    def gamma(self) -> Floats:
        """R×T×N."""
        return self._gather(by_step=True, with_pairs=False).occupancy

    def counts(self) -> Counts:
        return self._gather(self.evidence.obs.one_value_per_step, with_pairs=True)

    def add_up(
        self, begin: int, stop: int, occupancy: Floats, by_step: bool, with_pairs: bool
    ) -> Counts:
        batch, evidence = self.batch, self.evidence
        return self._tables.add_up(batch, evidence, begin, stop, occupancy, by_step, with_pairs)

    def _gather(self, by_step: bool, with_pairs: bool) -> Counts:
        obs, shape = self.evidence.obs, self.evidence.log_weights.shape
        per_step = np.empty(self._tables.tables.shape[1:]) if by_step else None

        def part(begin: int, stop: int) -> Counts:
            occupancy = np.zeros(shape) if per_step is None else per_step
            return self.add_up(begin, stop, occupancy, by_step, with_pairs)

        if not self.split:
            return part(0, obs.steps)
        middle = obs.steps // 2
        early, late = run_all([partial(part, 0, middle), partial(part, middle, obs.steps)])
        if not by_step:
            np.add(early.occupancy, late.occupancy, out=early.occupancy)
        return Counts(early.start + late.start, early.outgoing + late.outgoing, early.occupancy)
