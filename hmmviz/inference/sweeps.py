"""The forward and backward passes for a batch of models, and the expected counts they give."""

from functools import partial
from typing import NamedTuple

import numpy as np

from hmmviz.arrays import Floats, log
from hmmviz.inference.evidence import Evidence
from hmmviz.kernels.gather import gather
from hmmviz.kernels.sweep import sweep
from hmmviz.kernels.threads import run_all, worth_splitting
from hmmviz.model.batch import Batch


class Sweep(NamedTuple):
    """One pass, as `kernels.sweep` describes it. The totals leave out the evidence's peaks."""

    table: Floats  # R×T×N
    lifts: Floats  # R×T
    totals: Floats  # R×sequences

    @classmethod
    def empty(cls, batch: Batch, steps: int, sequences: int, copies: int = 1) -> list["Sweep"]:
        """In one block, which the allocator can hand out again without fresh page faults."""
        cells, n = len(batch) * steps, batch.n_states
        return [
            cls(
                block[cells:].reshape(-1, steps, n),
                block[:cells].reshape(-1, steps),
                np.empty((len(batch), sequences)),
            )
            for block in np.empty((copies, cells * (n + 1)))
        ]


class Counts(NamedTuple):
    """Expected counts, for each of R models."""

    start: Floats  # R×N
    outgoing: Floats  # shaped like the batch's
    occupancy: Floats  # R×K×N: γ summed over the steps that show each value

    @property
    def weights(self) -> Floats:
        """The occupancy as emission families take it, R·N×K."""
        return self.occupancy.mT.reshape(-1, self.occupancy.shape[1])


def run_sweep(batch: Batch, evidence: Evidence, forwards: bool, into: Sweep) -> Sweep:
    obs = evidence.obs
    first, matrix, last = batch.start, batch.transition, batch.closing
    if not forwards:
        first, matrix, last = last, np.ascontiguousarray(matrix.mT), first
    sweep(
        batch.n_states, len(batch) * obs.steps, first, matrix, log(matrix), last,
        evidence.weights, evidence.log_weights, obs.codes, obs.bounds, forwards, *into,
    )  # fmt: skip
    return into


class Sweeps:
    """Both passes. Give `reuse` an earlier result that is no longer needed, to save allocating."""

    def __init__(self, batch: Batch, evidence: Evidence, reuse: "Sweeps | None" = None) -> None:
        obs = evidence.obs
        self.batch, self.evidence = batch, evidence
        self.split = worth_splitting(batch.n_states, obs.steps)
        if reuse and len(reuse.batch) == len(batch):
            self._tables: list[Sweep] = reuse._tables
        else:
            self._tables = Sweep.empty(batch, obs.steps, len(obs), copies=2)
        self.forward, self._has_backward = self._tables[0], self.split
        if self.split:
            _ = evidence.weights  # computed once, before the threads part
            run_all([partial(run_sweep, batch, evidence, k == 0, self._tables[k]) for k in (0, 1)])
        else:
            run_sweep(batch, evidence, True, self.forward)

    @property
    def backward(self) -> Sweep:
        """Without a second thread it waits until it is needed: the likelihood does without."""
        if not self._has_backward:
            run_sweep(self.batch, self.evidence, False, self._tables[1])
            self._has_backward = True
        return self._tables[1]

    def log_likelihoods(self) -> Floats:
        return np.add.reduce(self.forward.totals, axis=1) + self.evidence.peak_totals()

    def gamma(self) -> Floats:
        """R×T×N."""
        return self._gather(by_step=True, with_pairs=False).occupancy

    def counts(self) -> Counts:
        return self._gather(self.evidence.obs.one_value_per_step, with_pairs=True)

    def _gather(self, by_step: bool, with_pairs: bool) -> Counts:
        batch, evidence, obs = self.batch, self.evidence, self.evidence.obs
        n, matrix, backward = batch.n_states, batch.transition, self.backward
        per_step = np.empty(self.forward.table.shape) if by_step else None

        def part(begin: int, stop: int) -> Counts:
            occupancy = np.zeros(evidence.weights.shape) if per_step is None else per_step
            starts, ends = np.zeros(batch.start.shape), np.zeros(batch.start.shape)
            pairs = np.zeros(matrix.shape)
            gather(
                n, len(batch) * obs.steps, matrix, log(matrix), evidence.weights,
                evidence.log_weights, obs.codes, obs.bounds, self.forward.table,
                backward.table, backward.lifts, begin, stop, by_step, with_pairs,
                occupancy, starts, pairs, ends,
            )  # fmt: skip
            if batch.like.end is not None:
                pairs = np.concatenate([pairs, ends[..., None]], axis=2)
            return Counts(starts, pairs, occupancy)

        if not self.split:
            return part(0, obs.steps)
        middle = obs.steps // 2
        early, late = run_all([partial(part, 0, middle), partial(part, middle, obs.steps)])
        occupancy = early.occupancy if by_step else early.occupancy + late.occupancy
        return Counts(early.start + late.start, early.outgoing + late.outgoing, occupancy)
