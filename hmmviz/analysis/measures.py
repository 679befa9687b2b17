"""What can be measured of a model and its observations. Each is computed once, on demand."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hmmviz.analysis import chain, statistics
from hmmviz.analysis.forecast import Forecast, forecast
from hmmviz.analysis.simulation import Simulations, simulate
from hmmviz.analysis.statistics import Comparison, Statistic
from hmmviz.arrays import Bools, Floats, Ints, frozen, normalised
from hmmviz.errors import HMMError
from hmmviz.inference import Posterior, log_likelihood
from hmmviz.inference.impossible import impossibility
from hmmviz.inference.likelihood import log_likelihoods
from hmmviz.inference.sweeps import Sweeps
from hmmviz.learning.em_step import EM
from hmmviz.limits import check_count, check_limit
from hmmviz.model import HMM, Emission, Observations, ObservationsLike
from hmmviz.model.batch import Batch
from hmmviz.model.emissions.numeric import Numeric

BLOCK_CELLS = 200_000  # steps × states worked on at once
LEAST_TAIL = 1e-15  # residuals stop at about ±8, where a cumulative probability rounds to 1


class Surprise(NamedTuple):
    values: Floats  # −log P(oₜ | the sequence so far) in nats; NaN where missing
    expected: float  # its mean on simulations from the model


class SequenceScores(NamedTuple):
    log_likelihoods: Floats
    per_step: Floats  # over the steps that are not missing


def observed(emission: Emission, obs: Observations) -> Bools:
    """The steps that are not wholly missing."""
    data = emission.read(obs)
    missing = np.isnan(data).all(axis=1) if isinstance(emission, Numeric) else data < 0
    return ~np.take(missing, obs.codes)


class Measures:
    """Those that need observations raise `HMMError` if there are none, or they are impossible."""

    def __init__(self, model: HMM, obs: ObservationsLike | None = None) -> None:
        self.model = model
        self.obs = None if obs is None else model.observe(obs)
        self._statistics: dict[tuple[object, int], Statistic] = {}

    @cached_property
    def stationary(self) -> Floats:
        return frozen(chain.stationary(self.model))

    @cached_property
    def dwell_times(self) -> Floats:
        return frozen(chain.dwell_times(self.model))

    @property
    def data(self) -> Observations:
        if self.obs is None:
            raise HMMError("This needs observations. Type some, or sample them from the model.")
        return self.obs

    @cached_property
    def observed(self) -> Bools:
        return frozen(observed(self.model.emission, self.data))

    @cached_property
    def _sweeps(self) -> Sweeps:
        return EM(self.model, self.data).expect(Batch.of([self.model]))

    @cached_property
    def posterior(self) -> Posterior:
        """Over all the sequences, so only its γ, filtered and predicted rows have a meaning."""
        if (self._sweeps.totals == -np.inf).any():
            raise impossibility(self.model, self._sweeps.evidence)
        return Posterior.of(self.model, self._sweeps)

    @cached_property
    def occupancy(self) -> Floats:
        """The expected share of the steps in each state."""
        return frozen(normalised(np.einsum("tn->n", self.posterior.gamma)))

    @cached_property
    def step_surprises(self) -> Floats:
        return frozen(_surprises(self.posterior))

    @cached_property
    def surprise(self) -> Surprise:
        model, obs, real = self.model, self.simulations.observations, self.simulations.steps
        if model.end is None:  # then they add up to −log P(O), which is far quicker to find
            total = -log_likelihoods(model, obs)[obs.bounds[:-1] >= real].sum()
        else:
            sweeps = EM(model, obs).expect(Batch.of([model]))
            total = np.nansum(_surprises(Posterior.of(model, sweeps))[real:])
        count = np.count_nonzero(observed(model.emission, obs)[real:])
        return Surprise(self.step_surprises, float(total / count) if count else 0.0)

    @cached_property
    def sequence_scores(self) -> SequenceScores:
        """An impossible sequence scores −∞."""
        sweeps, firsts = self._sweeps, self.data.bounds[:-1]
        totals = sweeps.totals[0] + np.add.reduceat(sweeps.evidence.step_peaks, firsts)
        steps = np.add.reduceat(self.observed, firsts, dtype=int)
        return SequenceScores(frozen(totals), frozen(totals / np.maximum(steps, 1)))

    @cached_property
    def memory_gain(self) -> float:
        """The log-likelihood gained over drawing each step's state afresh from `occupancy`."""
        model, data = self.model, self.data
        ending = 0.0 if model.end is None else min(float(self.occupancy @ model.end), 1.0)
        forgetful = model.replace(
            start=self.occupancy,
            transition=np.tile(self.occupancy * (1 - ending), (model.n_states, 1)),
            end=None if model.end is None else np.full(model.n_states, ending),
        )
        return self.posterior.log_likelihood - log_likelihood(forgetful, data)

    @cached_property
    def simulations(self) -> Simulations:
        """They cover the first `simulations.steps` steps, and so do the comparisons below."""
        return simulate(self.posterior.model, self._sweeps)

    def statistic(self, kind: statistics.Kind, index: int) -> Statistic:
        if (kind, index) not in self._statistics:
            self._statistics[kind, index] = kind(self.simulations, index)
        return self._statistics[kind, index]

    def dwell(self, state: int) -> Comparison:
        """The number of visits of each length, in paths drawn from the posterior."""
        _check_index("state", state, self.model.n_states)
        return self.statistic(statistics.dwell, state).comparison()

    def marginal(self, column: int = 0) -> Comparison:
        """The share of the observations with each symbol, or in each bin."""
        _check_index("column", column, self.data.width)
        counts = self.statistic(statistics.marginal, column)
        return counts.comparison(unit=max(counts.table[0].sum(), 1))

    def autocorrelation(self, column: int = 0) -> Comparison:
        _check_index("column", column, self.data.width)
        return self.statistic(statistics.autocorrelation, column).comparison()

    def residuals(self, column: int = 0) -> Floats:
        """For each step, its rank in the forecast from the steps before, as a normal score.

        Under a right model they are independent and standard normal, or for counts nearly so.
        NaN where missing.
        """
        from scipy.special import ndtri

        def block(steps: Ints) -> Floats:
            below, up_to = self.cumulative(steps, column)
            weights = np.exp(self.posterior.log_predicted_at(steps))
            return (weights * (below + up_to)).sum(axis=1) / 2

        _check_index("column", column, self.data.width)
        ranks = _by_block(self.posterior, block)
        return np.asarray(ndtri(np.clip(ranks, LEAST_TAIL, 1 - LEAST_TAIL)))

    def cumulative(self, steps: Ints, column: int) -> tuple[Floats, Floats]:
        """P(X < oₜ) and P(X ≤ oₜ) in each state, both steps × N."""
        if not isinstance(emission := self.model.emission, Numeric):
            raise HMMError("Residuals need counts or measurements, but this model emits symbols.")
        below, up_to = emission.cumulative(
            self.data.numbers[self.data.codes[steps], column], column
        )
        return below.T, up_to.T

    def forecast(self, sequence: int = 0, steps: int = 10, column: int = 0) -> Forecast:
        _check_index("sequence", sequence, len(self.data))
        _check_index("column", column, self.data.width)
        check_count("steps", steps, least=1)
        check_limit("steps × states", steps * max(self.model.emission.table.shape))
        last = int(self.data.bounds[sequence + 1]) - 1
        return forecast(self.model, self.posterior.log_filtered_at(last), steps, column)


def _surprises(posterior: Posterior) -> Floats:
    def block(steps: Ints) -> Floats:
        joint = posterior.log_predicted_at(steps) + posterior.evidence.log_emission(steps)
        return -np.logaddexp.reduce(np.ascontiguousarray(joint.T), axis=0)

    seen = observed(posterior.model.emission, posterior.observations)
    return np.where(seen, _by_block(posterior, block), np.nan)


def _by_block(posterior: Posterior, compute: Callable[[Ints], Floats]) -> Floats:
    steps, size = np.arange(len(posterior.gamma)), BLOCK_CELLS // posterior.model.n_states
    return np.concatenate([compute(steps[t : t + size]) for t in steps[::size]])


def _check_index(what: str, index: int, count: int) -> None:
    if not 0 <= index < count:
        raise HMMError(f"There is no {what} {index}. They count from 0 to {count - 1}.")
