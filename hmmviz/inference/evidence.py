"""All that inference knows of an emission family: log-likelihoods per value and state."""

from copy import copy
from functools import cached_property

import numpy as np

from hmmviz.arrays import Array, Floats, Ints, log
from hmmviz.errors import HMMError
from hmmviz.kernels.elementary import exponential
from hmmviz.kernels.peaks import scale_columns
from hmmviz.kernels.threads import BLOCK, in_blocks
from hmmviz.model import HMM, Categorical, Emission, Observations, ObservationsLike
from hmmviz.model.batch import Batch

Steps = slice | Ints | int

MANY_SYMBOLS = 100
MOST_ALONE = 1_000_000  # numbers; up to here, one core is as quick as two, and steadier
SMALL_BLOCK = 30_000  # numbers that stay in that core's own cache


class Evidence:
    """For R models of N states: log b = `log_weights` (R×K×N, at most 0) + `peaks` (R×K).

    Taking out each value's peak keeps far outliers from swamping the differences between states.
    With `lanes`, the weights of that many models lie side by side, as in a `Batch`.
    """

    def __init__(
        self, emission: Emission, n: int, obs: Observations, data: Array, lanes: int = 1
    ) -> None:
        self.obs = obs
        models, count = emission.n_states // n, len(data)
        self.log_weights = np.empty((models // lanes, count, n * lanes))
        self.peaks = np.empty((models, count))
        logs, peaks = self.log_weights, self.peaks

        def score(k: slice) -> None:
            emission.score(data[k], logs[:, k], peaks[:, k])

        if models > 1 or count * n <= BLOCK:
            emission.score(data, logs, peaks)
        else:
            alone = count * n <= MOST_ALONE
            in_blocks(score, count, (SMALL_BLOCK if alone else BLOCK) // n, alone)

    @staticmethod
    def of(model: HMM, obs: Observations) -> Evidence:
        return Evidence(model.emission, model.n_states, obs, model.emission.read(obs))

    def shown_in(self, obs: Observations) -> Evidence:
        """For other steps with the same values."""
        other = copy(self)
        other.obs, other.weights = obs, self.weights
        return other

    @cached_property
    def weights(self) -> Floats:
        return exponential(self.log_weights)

    def peak_totals(self) -> Floats:
        """For each model, the sum of the peaks over all steps."""
        if self.obs.one_value_per_step:
            return np.add.reduce(self.peaks, axis=1)
        return self.peaks.dot(self.obs.float_counts)

    def log_likelihoods(self, totals: Floats) -> Floats:
        """For each model, log P(O), from each sequence's log P without the peaks."""
        is_single = totals.shape[1] == 1  # a reduction takes as long as 500 steps of a sweep
        return (totals[:, 0] if is_single else np.add.reduce(totals, 1)) + self.peak_totals()

    @cached_property
    def step_peaks(self) -> Floats:
        return self.peaks[0].take(self.obs.codes)

    def log_weight(self, steps: Steps) -> Floats:
        return self._as_logs(self.log_weights[0][self.obs.codes[steps]])

    def log_weight_along(self, path: Ints) -> float:
        return float(self._as_logs(self.log_weights[0][self.obs.codes, path]).sum())

    def _as_logs(self, log_weights: Floats) -> Floats:
        return log_weights

    def log_emission(self, steps: Steps) -> Floats:
        """log bⱼ(oₜ) of the first model at these steps."""
        return self.log_weight(steps) + self.peaks[0][self.obs.codes[steps], None]


class _TableEvidence(Evidence):
    """Straight from B. Its `log_weights` are for the sweeps alone: see `wide.log_weight_of`."""

    def __init__(
        self, emission: Emission, n: int, obs: Observations, data: Array, lanes: int = 1
    ) -> None:
        table = emission.table
        self.obs, self.peaks = obs, np.empty((len(table) // n, len(data)))
        shape = len(table) // (n * lanes), len(data), n * lanes
        weights, logs = np.empty(shape), np.empty(shape)
        has_zeros = scale_columns.in_lanes[lanes](
            n, table, data, weights.ravel(), logs.ravel(), self.peaks, steps=self.peaks.size
        )
        self.weights, self.log_weights = weights, logs if has_zeros else weights

    def _as_logs(self, log_weights: Floats) -> Floats:
        return log(np.maximum(log_weights, 0.0))


def kind_for_sweeps(like: HMM, data: Array) -> type[Evidence]:
    """The logs of many symbols can take as long as the sweeps, which read them only at low rows.

    Those are common if A has zeros and B has none, as states then fade but are not ruled out.
    """
    is_large = len(data) >= MANY_SYMBOLS and isinstance(like.emission, Categorical)
    if is_large and (like.transition.all() or not like.emission.table.all()):
        return _TableEvidence
    return Evidence


def evidence_for_sweeps(batch: Batch, obs: Observations) -> Evidence:
    data = batch.emission.read(obs)
    return kind_for_sweeps(batch.like, data)(batch.emission, batch.n_states, obs, data, batch.lanes)


def one_sequence(model: HMM, obs: ObservationsLike) -> Observations:
    observations = model.observe(obs)
    if len(observations) > 1:
        raise HMMError(
            f"This takes one sequence, but there are {len(observations):,}. "
            "Pass them one at a time."
        )
    return observations
