"""All that inference knows of an emission family: log-likelihoods per value and state."""

from functools import cached_property

import numpy as np

from hmmviz.arrays import Array, Floats, Ints
from hmmviz.errors import HMMError
from hmmviz.kernels.exponential import exponential
from hmmviz.kernels.peaks import subtract_peaks
from hmmviz.model import HMM, Emission, Observations, ObservationsLike

Steps = slice | Ints | int


class Evidence:
    """For R models of N states: log b = `log_weights` (R×K×N, at most 0) + `peaks` (R×K).

    Taking out each value's peak keeps far outliers from swamping the differences between states.
    """

    def __init__(self, emission: Emission, n: int, obs: Observations, data: Array) -> None:
        logs = emission.log_likelihoods(data).reshape(-1, n, len(data))
        self.obs = obs
        self._weights: Floats | None = None
        self.log_weights = np.empty((len(logs), len(data), n))
        self.peaks = np.empty((len(logs), len(data)))
        subtract_peaks(n, logs, self.log_weights.ravel(), self.peaks, steps=logs.size // n)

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
        return self.peaks.dot(self.obs.counts)

    @cached_property
    def step_peaks(self) -> Floats:
        return self.peaks[0][self.obs.codes]

    def log_weight(self, steps: Steps) -> Floats:
        return self.log_weights[0][self.obs.codes[steps]]

    def log_emission(self, steps: Steps) -> Floats:
        """log bⱼ(oₜ) of the first model at these steps."""
        return self.log_weight(steps) + self.peaks[0][self.obs.codes[steps], None]
