"""The model."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from hmmviz.arrays import Floats, Ints, frozen, log
from hmmviz.errors import HMMError
from hmmviz.limits import check_limit
from hmmviz.model.emissions import Emission
from hmmviz.model.intake import ObservationsLike, as_observations
from hmmviz.model.names import checked_names
from hmmviz.model.observations import Observations
from hmmviz.model.rows import as_floats, checked_rows

if TYPE_CHECKING:
    import pandas as pd

MATRICES = {"start": "π", "transition": "A", "emission": "B"}
_ARGUMENTS = ("start", "transition", "emission", "states", "end", "mixture")


class HMM:
    """A hidden Markov model. The first state is drawn from `start`, and emits. Immutable.

    `transition[i, j]` is the chance of moving from i to j. With `end`, a row of it and that
    state's chance of ending sum to 1. In a `mixture`, every row of it is `start`.
    """

    start: Floats
    transition: Floats
    emission: Emission
    states: tuple[str, ...]
    end: Floats | None
    mixture: bool

    def __init__(
        self,
        start: ArrayLike,
        transition: ArrayLike | None,
        emission: Emission,
        states: Iterable[object] | None = None,
        end: ArrayLike | None = None,
        mixture: bool = False,
    ) -> None:
        if not isinstance(emission, Emission):
            raise HMMError("The emission must be a Categorical, a Poisson or a Gaussian.")
        first = as_floats(start, "The start distribution π", [1])
        n = len(first)
        check_limit("states", n)
        names = checked_names(states, n, "state")
        if emission.n_states != n:
            raise HMMError(f"π has {n} states, but the emission has {emission.n_states}.")
        first = checked_rows(first[None], "The start distribution π", None)[0]
        tied = first[None].repeat(n, axis=0)
        rows = _outgoing(tied if mixture and transition is None else transition, end, names)
        if mixture and (end is not None or not np.allclose(rows, tied, rtol=0, atol=1e-9)):
            raise HMMError("In a mixture, every row of A equals π and there is no end state.")
        vars(self).update(
            start=first,
            transition=frozen(tied if mixture else rows[:, :n].copy()),
            emission=emission,
            states=names,
            end=None if end is None else frozen(rows[:, n].copy()),
            mixture=bool(mixture),
        )

    @property
    def n_states(self) -> int:
        return len(self.states)

    @property
    def outgoing(self) -> Floats:
        """A, with the end probabilities as a last column if there are any: rows that sum to 1."""
        return self.transition if self.end is None else np.column_stack([self.transition, self.end])

    @property
    def closing(self) -> Floats:
        """What the last state contributes to a path: its end probability, or 1."""
        return np.ones(self.n_states) if self.end is None else self.end

    @cached_property
    def log_moves(self) -> tuple[Floats, Floats, Floats, Floats]:
        """The logs of π, A, A transposed, and `closing`."""
        logs = frozen(log(np.concatenate([self.transition, [self.start, self.closing]])))
        return logs[-2], logs[:-2], frozen(logs[:-2].T.copy()), logs[-1]

    def observe(self, obs: ObservationsLike) -> Observations:
        result = as_observations(obs, self.emission.parse)
        check_limit("steps × states", result.steps * self.n_states)
        return result

    def table(self, matrix: str) -> Floats:
        """ "start", "transition" or "emission" as the editor shows it, always with two axes."""
        if matrix == "emission":
            return self.emission.table
        return self.start[None] if matrix == "start" else self.outgoing

    def headings(self, matrix: str) -> tuple[str, ...]:
        if matrix == "emission":
            return self.emission.headings
        return self.states + (("end",) if matrix == "transition" and self.end is not None else ())

    def with_table(self, matrix: str, table: Floats) -> HMM:
        if matrix == "emission":
            return self.replace(emission=self.emission.with_table(table))
        if matrix == "start":
            return self.replace(start=table[0])
        n = self.n_states
        return self.replace(transition=table[:, :n], end=table[:, n] if table[0].size > n else None)

    def arguments(self) -> dict[str, Any]:
        """What the constructor needs to make this model again."""
        return {name: getattr(self, name) for name in _ARGUMENTS}

    def replace(self, **changes: Any) -> HMM:
        """A copy with other constructor arguments. A mixture's A follows its π."""
        mixture = changes.get("mixture", self.mixture)
        tied: dict[str, Any] = {"transition": None} if mixture else {}
        return HMM(**(self.arguments() | tied | changes))

    def reordered(self, order: Sequence[int] | Ints) -> HMM:
        """The same model with its states listed in another order."""
        order = list(order)
        return self.replace(
            start=self.start[order],
            transition=self.transition[np.ix_(order, order)],
            emission=self.emission.take(order),
            states=[self.states[i] for i in order],
            end=None if self.end is None else self.end[order],
        )

    def to_frames(self) -> dict[str, "pd.DataFrame"]:
        """π, A and B as labelled tables."""
        import pandas as pd

        return {
            matrix: pd.DataFrame(
                self.table(matrix),
                index=["start"] if matrix == "start" else list(self.states),
                columns=list(self.headings(matrix)),
            )
            for matrix in MATRICES
        }

    def _repr_html_(self) -> str:
        return "".join(
            f"<p><b>{MATRICES[matrix]}</b> {matrix}</p>{frame.to_html(max_rows=20, max_cols=30)}"
            for matrix, frame in self.to_frames().items()
        )

    def __repr__(self) -> str:
        arguments = ", ".join(f"{name}={value!r}" for name, value in self.arguments().items())
        return f"HMM({arguments})"

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, HMM)
            and (self.states, self.mixture) == (other.states, other.mixture)
            and np.array_equal(self.start, other.start)
            and np.array_equal(self.outgoing, other.outgoing)
            and self.emission == other.emission
        )

    def __hash__(self) -> int:
        return hash((self.states, self.start.tobytes(), self.transition.tobytes()))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("An HMM is immutable. Use model.replace(...).")


def _outgoing(transition: Any, end: ArrayLike | None, states: tuple[str, ...]) -> Floats:
    n, what = len(states), "The transition matrix A"
    rows = as_floats(transition, what, [2])
    if rows.shape != (n, n):
        raise HMMError(f"{what} is {rows.shape[0]}×{rows.shape[1]}, but π has {n} states.")
    if end is not None:
        last = as_floats(end, "The end probabilities", [1])
        if len(last) != n:
            raise HMMError(f"There are {len(last)} end probabilities for {n} states.")
        rows, what = np.column_stack([rows, last]), f"{what} with its end probabilities"
    return checked_rows(rows, what, states.__getitem__)
