"""What families of numbers have in common."""

from abc import abstractmethod

import numpy as np

from hmmviz.arrays import Array, Floats
from hmmviz.errors import HMMError
from hmmviz.model.emissions.family import Emission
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
        return int(self.moments[0].shape[1])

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


def weighted_means(weights: Floats, values: Floats, otherwise: Floats) -> Floats:
    """For each state, the mean of the values present; `otherwise` if they have no weight."""
    sums = np.vecdot(weights, values)
    if np.isnan(sums[0]):
        missing = np.isnan(values)
        weights = weights * ~missing
        sums = np.vecdot(weights, np.where(missing, 0.0, values))
    totals = np.add.reduce(weights, axis=1)
    # A denormal total has too few digits to divide by.
    return np.divide(sums, totals, out=np.array(otherwise), where=totals > 1e-290)
