"""Counts."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from hmmviz.arrays import Array, Bools, Floats, Ints, frozen
from hmmviz.errors import HMMError
from hmmviz.kernels.densities import flag_non_counts, poisson_logs
from hmmviz.model.emissions.numeric import Numeric, refit_column, require_numbers
from hmmviz.model.observations import Observations
from hmmviz.model.rows import as_floats

LARGEST = 1e15  # beyond it, floats skip whole numbers


class Poisson(Numeric):
    """State i emits a count with mean `rates[i]`."""

    family = "poisson"
    parameters = ("rates",)
    rates: Floats

    def __init__(self, rates: ArrayLike) -> None:
        values = as_floats(rates, "The rates", [1])
        if (bad := ~((values >= 0) & (values <= LARGEST))).any():
            state = int(bad.argmax())
            raise HMMError(f"State {state} has rate {values[state]:g}. A rate is from 0 to 10¹⁵.")
        vars(self).update(rates=frozen(values))

    def read(self, obs: Observations) -> Array:
        data = super().read(obs)
        misfits = np.empty(len(data), bool)
        flag_non_counts(data.ravel(), LARGEST, misfits, steps=len(data))
        obs.refuse(misfits, "is not a count (0, 1, 2…). For measurements, use the Gaussian family.")
        return data

    def log_likelihoods(self, data: Array) -> Floats:
        logs = np.empty((len(self.rates), len(data)))
        poisson_logs(data.ravel(), self.rates, logs, steps=logs.size)
        return logs

    def refitted(self, data: Array, weights: Floats, free: Bools, pseudocount: float) -> Self:
        rates = self.rates.copy()
        refit_column(weights, data[:, 0], free[:, 0], rates, np.empty(len(rates)))
        return self._with(rates=rates)

    def sample(self, path: Ints, rng: np.random.Generator) -> Observations:
        return Observations.of(rng.poisson(self.rates[path]))

    @classmethod
    def pooled(cls, obs: Observations, covariance: str = "diagonal") -> Self:
        require_numbers(obs)
        unit = cls([1.0])
        return unit.refitted(unit.read(obs), obs.float_counts[None], unit.learnable(), 0)

    @property
    def table(self) -> Floats:
        return self.rates[:, None]

    @property
    def headings(self) -> tuple[str, ...]:
        return ("rate",)

    def with_table(self, table: Floats) -> Self:
        return type(self)(table[:, 0])

    @property
    def moments(self) -> tuple[Floats, Floats]:
        return self.table, np.sqrt(self.table)

    def cumulative(self, values: Floats, column: int) -> tuple[Floats, Floats]:
        from scipy.special import pdtr  # slow to import

        return np.where(values > 0, pdtr(values - 1, self.table), 0.0), pdtr(values, self.table)

    def overlaps(self, other: Self) -> Floats:
        return np.exp(-0.5 * (np.sqrt(self.table) - np.sqrt(other.rates)) ** 2)
