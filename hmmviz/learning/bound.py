"""EM's lower bound on the log-likelihood."""

from dataclasses import dataclass

import numpy as np

from hmmviz.arrays import Floats, log
from hmmviz.errors import HMMError
from hmmviz.inference.impossible import impossibility
from hmmviz.inference.likelihood import log_likelihood
from hmmviz.learning.em_step import EM, start_counts
from hmmviz.model import HMM, Observations, ObservationsLike
from hmmviz.model.batch import Batch


@dataclass(frozen=True)
class Bound:
    """The bound laid at the current model θᵗ, read at a candidate θ."""

    q: float  # Q(θ | θᵗ)
    q_current: float  # Q(θᵗ | θᵗ)
    log_likelihood: float  # ℓ(θ)
    current_log_likelihood: float  # ℓ(θᵗ)

    @property
    def bound(self) -> float:
        return self.q - self.q_current + self.current_log_likelihood

    @property
    def gap(self) -> float:
        """ℓ(θ) − bound: the KL divergence from θᵗ's posterior over paths to θ's."""
        return np.inf if self.q == -np.inf else max(self.log_likelihood - self.bound, 0.0)


def em_bound(current: HMM, candidate: HMM, obs: ObservationsLike) -> Bound:
    """Q(θ | θᵗ) − Q(θᵗ | θᵗ) + ℓ(θᵗ), with `current` as θᵗ and `candidate` as θ."""
    shapes = [(model.outgoing.shape, model.emission.family) for model in (current, candidate)]
    if shapes[0] != shapes[1]:
        raise HMMError("The two models need the same states, emission family and end state.")
    return Expectation(current, current.observe(obs)).bound_at(candidate)


class Expectation:
    """The E-step at θᵗ: the expected counts, which are all that Q needs of the data."""

    def __init__(self, current: HMM, obs: Observations) -> None:
        self.model, self.obs = current, obs
        sweeps = EM(current, obs).expect(Batch.of([current]))
        self.log_likelihood = float(sweeps.log_likelihoods()[0])
        if self.log_likelihood == -np.inf:
            raise impossibility(current, sweeps.evidence)
        self.counts = sweeps.counts()
        self.q_current = float(self.q(Batch.of([current]))[0])

    def blocks(self, batch: Batch) -> dict[str, Floats]:
        """Q's parts for each candidate, each a sum of expected count × log parameter."""
        counts, merged = self.counts, self.model.mixture and batch.like.mixture
        logs = batch.emission.log_likelihoods(batch.emission.read(self.obs))
        starts = start_counts(self.model, counts) if merged else counts.start
        blocks = {
            "start": _weighted(starts[0], log(batch.start)),
            "transition": _weighted(counts.outgoing[0], log(batch.outgoing)),
            "emission": _weighted(counts.weights[0], logs.reshape(batch.size, batch.n_states, -1)),
        }
        return {name: part for name, part in blocks.items() if name != "transition" or not merged}

    def q(self, batch: Batch) -> Floats:
        return np.sum(list(self.blocks(batch).values()), axis=0)

    def bound_at(self, candidate: HMM) -> Bound:
        q = float(self.q(Batch.of([candidate]))[0])
        return Bound(q, self.q_current, log_likelihood(candidate, self.obs), self.log_likelihood)


def _weighted(counts: Floats, logs: Floats) -> Floats:
    """Σ count × log for each candidate, where 0 × log 0 is 0."""
    counted = counts > 1e-300  # the M-step can round a smaller count's probability to 0
    return logs[:, counted] @ counts[counted]
