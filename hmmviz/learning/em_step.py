"""One iteration of EM, for a batch of models."""

import numpy as np

from hmmviz.arrays import Array, Bools, Floats, log
from hmmviz.errors import HMMError
from hmmviz.inference.evidence import Evidence, kind_for_sweeps
from hmmviz.inference.sweeps import Counts, Sweeps, forward_only
from hmmviz.model import HMM, Categorical, Observations
from hmmviz.model.batch import Batch
from hmmviz.model.freedom import Fixed, Freedom
from hmmviz.model.rows import reestimated


class EM:
    """The E-step and M-step on these observations, for models with the zeros of `like`."""

    def __init__(
        self, like: HMM, obs: Observations, fixed: Fixed = (), pseudocount: float = 0
    ) -> None:
        if not 0 <= pseudocount < 1e100:
            raise HMMError(f"The pseudocount must be 0 or more, not {pseudocount}.")
        self.obs, self.data = obs, like.emission.read(obs)
        self.free, self.pseudocount = Freedom.of(like, fixed), float(pseudocount)
        self._evidence = kind_for_sweeps(like, self.data)

    def expect(self, batch: Batch, reuse: Sweeps | None = None) -> Sweeps:
        return Sweeps(batch, self._evidence_of(batch), reuse)

    def score(self, batch: Batch) -> Floats:
        """Each model's ℓ, the same as `expect` gives, where no M-step is to follow."""
        evidence = self._evidence_of(batch)
        totals = forward_only(batch, evidence, 2, self.obs.bounds).totals
        return evidence.log_likelihoods(totals)[: batch.size]

    def _evidence_of(self, batch: Batch) -> Evidence:
        return self._evidence(batch.emission, batch.n_states, self.obs, self.data, batch.lanes)

    def maximise(self, batch: Batch, counts: Counts) -> Batch:
        free, pseudocount = self.free, self.pseudocount
        start = reestimated(batch.start, start_counts(batch.like, counts), free.start, pseudocount)
        if batch.like.mixture:
            outgoing = np.repeat(start[:, None], batch.n_states, axis=1)
        else:
            outgoing = reestimated(batch.outgoing, counts.outgoing, free.transition, pseudocount)
        cells = self._free_emissions(batch)
        emission = batch.emission.refitted(self.data, counts.weights, cells, pseudocount)
        return Batch(start, outgoing, emission, batch.like, batch.size)

    def _free_emissions(self, batch: Batch) -> Bools:
        if batch.groups == batch.lanes == 1:
            return self.free.emission
        return np.concatenate([self.free.emission.repeat(batch.lanes, axis=0)] * batch.groups)

    def step(self, batch: Batch) -> Batch:
        return self.maximise(batch, self.expect(batch).counts())

    def objectives(self, batch: Batch, likelihoods: Floats) -> Floats:
        """ℓ plus what pseudocounts add: a Dirichlet log density, less its constant."""
        if not self.pseudocount:
            return likelihoods
        start, moves = (cells.repeat(batch.lanes, -1) for cells in self.free[:2])
        return likelihoods + self.pseudocount * (
            batch.sums(log(np.where(start, batch.start, 1.0)))
            + batch.sums(log(np.where(moves, batch.outgoing, 1.0)))
            + batch.sums(batch.emission.log_prior(self._free_emissions(batch)))
        )


def table_counts(model: HMM, data: Array, counts: Counts, matrix: str) -> Floats:
    """One model's expected counts, laid out like one of its tables of probabilities."""
    if matrix == "emission":
        assert isinstance(model.emission, Categorical)
        return model.emission.counts(data, counts.weights)
    return start_counts(model, counts) if matrix == "start" else counts.outgoing[0]


def start_counts(like: HMM, counts: Counts) -> Floats:
    """Expected draws from π: the first steps, and in a mixture every step."""
    return counts.start + counts.outgoing.sum(axis=1) if like.mixture else counts.start
