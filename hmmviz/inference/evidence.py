"""All that inference knows of an emission family: log-likelihoods per value and state."""

from functools import cached_property

import numpy as np

from hmmviz.arrays import Array, Floats, Ints
from hmmviz.errors import HMMError
from hmmviz.kernels.elementary import exponential
from hmmviz.kernels.peaks import subtract_peaks
from hmmviz.kernels.threads import BLOCK, in_blocks
from hmmviz.model import HMM, Emission, Observations, ObservationsLike

Steps = slice | Ints | int


class Evidence:
    """For R models of N states: log b = `log_weights` (R×K×N, at most 0) + `peaks` (R×K).

    Taking out each value's peak keeps far outliers from swamping the differences between states.
    With `lanes`, the weights of that many models lie side by side, as in a `Batch`.
    """

    _weights: Floats | None

    def __init__(
        self, emission: Emission, n: int, obs: Observations, data: Array, lanes: int = 1
    ) -> None:
        self.obs, self._weights = obs, None
        models, count = emission.n_states // n, len(data)
        self.log_weights = np.empty((models // lanes, count, n * lanes))
        self.peaks = np.empty((models, count))
        if models > 1 or count * n <= BLOCK:
            _score(emission, data, self.log_weights, self.peaks)
        else:
            logs, peaks = self.log_weights, self.peaks
            in_blocks(
                lambda k: _score(emission, data[k], logs[:, k], peaks[:, k]), count, BLOCK // n
            )

    @classmethod
    def of_one_sequence(cls, model: HMM, obs: ObservationsLike) -> "Evidence":
        observations = model.observe(obs)
        if len(observations) > 1:
            raise HMMError(
                f"This takes one sequence, but there are {len(observations):,}. "
                "Pass them one at a time."
            )
        return cls(model.emission, model.n_states, observations, model.emission.read(observations))

    @property
    def weights(self) -> Floats:
        """Not a cached_property, whose lock in Python 3.11 would make all threads take turns."""
        if self._weights is None:
            self._weights = exponential(self.log_weights)
        return self._weights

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
        return self.log_weights[0][self.obs.codes[steps]]

    def log_emission(self, steps: Steps) -> Floats:
        """log bⱼ(oₜ) of the first model at these steps."""
        return self.log_weight(steps) + self.peaks[0][self.obs.codes[steps], None]


def _score(emission: Emission, data: Array, log_weights: Floats, peaks: Floats) -> None:
    (groups, count, width), lanes = log_weights.shape, len(peaks) // len(log_weights)
    logs = emission.log_likelihoods(data).reshape(groups, width, count)
    subtract = subtract_peaks.in_lanes[lanes]
    subtract(width // lanes, logs, log_weights.ravel(), peaks, steps=peaks.size)
