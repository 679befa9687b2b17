"""What an emission family provides."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np

from hmmviz.arrays import Array, Bools, Floats, Ints, frozen
from hmmviz.kernels.peaks import subtract_peaks
from hmmviz.model.observations import Observations


class Emission(ABC):
    """One distribution of observations for each state. Immutable.

    States do not share parameters, so the emissions of many models stack into one with many
    states. That is how restarts are trained together.

    `data` is what `read` returns: one entry for each of the observations' K values.
    """

    family: ClassVar[str]
    parameters: ClassVar[tuple[str, ...]]  # names of the arrays, each with one row a state

    @abstractmethod
    def parse(self, text: str) -> Observations:
        """Typed text as observations."""

    @abstractmethod
    def read(self, obs: Observations) -> Array:
        """The values in this family's terms, or a refusal that names the first misfit."""

    @abstractmethod
    def log_likelihoods(self, data: Array) -> Floats:
        """N×K, a new C-ordered array. A missing value has log-likelihood 0 in every state."""

    @abstractmethod
    def refitted(self, data: Array, weights: Floats, free: Bools, pseudocount: float) -> Self:
        """The M-step. `free` marks cells of `table`.

        `weights` is N×K expected counts. For stacked models it may come split by model, R×N×K.
        """

    @abstractmethod
    def sample(self, path: Ints, rng: np.random.Generator) -> Observations:
        """One observation for each state of the path."""

    @classmethod
    @abstractmethod
    def pooled(cls, obs: Observations, covariance: str = "diagonal") -> Self:
        """The best single state for the observations."""

    @property
    @abstractmethod
    def table(self) -> Floats:
        """The parameters as the editor shows them: one row a state."""

    @property
    @abstractmethod
    def headings(self) -> tuple[str, ...]:
        """The names of the table's columns."""

    @abstractmethod
    def with_table(self, table: Floats) -> Self:
        """The same family with other parameters, validated."""

    @property
    @abstractmethod
    def centres(self) -> Floats:
        """Each state's mean observation, which puts states in their standard order."""

    @abstractmethod
    def overlaps(self, other: Self) -> Floats:
        """The Bhattacharyya coefficient of each state with each of `other`: 1 if they are equal."""

    def score(self, data: Array, relative: Floats, peaks: Floats) -> None:
        """Fill in the log-likelihoods of R stacked models, as `inference.Evidence` holds them."""
        (groups, count, width), lanes = relative.shape, len(peaks) // len(relative)
        logs = self.log_likelihoods(data).reshape(groups, width, count)
        subtract_peaks.in_lanes[lanes](width // lanes, logs, relative, peaks, steps=peaks.size)

    def learnable(self) -> Bools:
        """The cells of `table` that training can change."""
        return np.ones(self.table.shape, dtype=bool)

    def free_parameters(self, free: Bools) -> int:
        return int(free.sum())

    def log_prior(self, free: Bools) -> Floats:
        """For each state, what a pseudocount of 1 adds to the objective."""
        return np.zeros(self.n_states)

    def collapsed(self, data: Array, weights: Floats) -> Bools:
        """The states that have shrunk onto a point, where the likelihood has no maximum."""
        return np.zeros(self.n_states, dtype=bool)

    @property
    def n_states(self) -> int:
        return len(getattr(self, self.parameters[0]))

    def take(self, states: Sequence[int] | Ints | slice) -> Self:
        return self._with(**{name: getattr(self, name)[states] for name in self.parameters})

    def stacked(self, others: Sequence[Self]) -> Self:
        return self._with(
            **{
                name: np.concatenate([getattr(emission, name) for emission in (self, *others)])
                for name in self.parameters
            }
        )

    def _with(self, **arrays: Array) -> Self:
        """A copy with parameters that are valid by construction."""
        result = object.__new__(type(self))
        for name, array in arrays.items():
            arrays[name] = frozen(np.ascontiguousarray(array))
        vars(result).update(vars(self), **arrays)
        return result

    def arguments(self) -> dict[str, Any]:
        """What the constructor needs to make this emission again."""
        return {name: getattr(self, name) for name in self.parameters}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Emission) or self.family != other.family:
            return False
        theirs = other.arguments()
        return all(np.array_equal(mine, theirs[name]) for name, mine in self.arguments().items())

    def __hash__(self) -> int:
        return hash(self.table.tobytes())

    def __repr__(self) -> str:
        arguments = ", ".join(f"{name}={value!r}" for name, value in self.arguments().items())
        return f"{type(self).__name__}({arguments})"

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is immutable. Make a new one.")


def by_value(weights: Floats) -> Floats:
    """The weights that `refitted` takes, laid out as inference left them: R×K×N."""
    return np.ascontiguousarray((weights if weights.ndim == 3 else weights[None]).mT, dtype=float)
