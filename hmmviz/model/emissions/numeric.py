"""What families of numbers have in common."""

from abc import abstractmethod

import numpy as np

from hmmviz.arrays import Array, Bools, Floats
from hmmviz.errors import HMMError
from hmmviz.kernels.measurements import fit_moments
from hmmviz.model.emissions.family import Emission, by_value
from hmmviz.model.observations import Observations
from hmmviz.model.text import parse_numbers
from hmmviz.notation import counted


class Numeric(Emission):
    """`data` is K×D floats, NaN where missing."""

    @property
    @abstractmethod
    def moments(self) -> tuple[Floats, Floats]:
        """The mean and the standard deviation of each state and column, N×D."""

    @abstractmethod
    def cumulative(self, values: Floats, column: int) -> tuple[Floats, Floats]:
        """P(X < value) and P(X ≤ value) in one column, each N×K."""

    @property
    def width(self) -> int:
        """D. The first parameter has one entry for each column."""
        first = vars(self)[self.parameters[0]]
        return int(first.size // len(first))

    @property
    def centres(self) -> Floats:
        return self.moments[0][:, 0]

    def parse(self, text: str) -> Observations:
        return parse_numbers(text, self.width)

    def read(self, obs: Observations) -> Array:
        if obs.width != self.width:
            raise HMMError(
                f"The model emits {counted(self.width, 'number')} a step, "
                f"but the observations have {obs.width}."
            )
        return obs.numbers


def require_numbers(obs: Observations) -> None:
    if np.isnan(obs.numbers[obs.counts > 0]).all(axis=0).any():
        raise HMMError("Every observation is missing, so there is nothing to learn from.")


def refit_column(
    weights: Floats, values: Floats, free_means: Bools, means: Floats, variances: Floats
) -> float:
    """Overwrite the means and variances, as `kernels.measurements.fit_moments` describes."""
    n, arrays = weights.shape[-2], map(np.ascontiguousarray, (values, free_means))
    return float(
        fit_moments(n, by_value(weights), *arrays, means, variances, steps=weights.size // n)
    )
