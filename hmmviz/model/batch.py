"""Several models of one shape, as arrays, so that they can be scored and trained in one call."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from hmmviz.arrays import Floats, Ints, frozen, log
from hmmviz.model.emissions import Emission
from hmmviz.model.hmm import HMM


@dataclass(frozen=True, eq=False)
class Batch:
    start: Floats  # R×N
    outgoing: Floats  # R×N×N, or R×N×(N+1) with end probabilities
    emission: Emission  # with R·N states
    like: HMM  # for the names of the states, and whether they form a mixture
    n_states: int = field(init=False)
    transition: Floats = field(init=False)
    closing: Floats = field(init=False)  # R×N: the end probabilities, or ones

    def __post_init__(self) -> None:
        n, ends = self.start.shape[1], self.like.end is not None
        vars(self).update(
            n_states=n,
            transition=np.ascontiguousarray(self.outgoing[:, :, :n] if ends else self.outgoing),
            closing=self.outgoing[..., n].copy() if ends else _ones(self.start.shape),
        )

    @classmethod
    def of(cls, models: Sequence[HMM]) -> "Batch":
        first, *others = models
        if not others:
            return cls(first.start[None], first.outgoing[None], first.emission, first)
        return cls(
            np.array([model.start for model in models]),
            np.array([model.outgoing for model in models]),
            first.emission.stacked([model.emission for model in others]),
            first,
        )

    @classmethod
    def varying(cls, model: HMM, tables: Mapping[str, Floats]) -> "Batch":
        """Copies of the model with other tables: each is a stack of R, shaped like `HMM.table`."""
        count, n = len(next(iter(tables.values()))), model.n_states
        start = tables["start"][:, 0] if "start" in tables else np.tile(model.start, (count, 1))
        outgoing = tables.get("transition", np.tile(model.outgoing, (count, 1, 1)))
        emission = model.emission.take(np.tile(np.arange(n), count))
        if "emission" in tables:
            emission = emission.with_table(tables["emission"].reshape(count * n, -1))
        tied = np.repeat(start[:, None], n, axis=1) if model.mixture else outgoing
        return cls(np.ascontiguousarray(start), tied, emission, model)

    @cached_property
    def log_transition(self) -> Floats:
        return log(self.transition)

    def __len__(self) -> int:
        return len(self.start)

    def take(self, members: Sequence[int] | Ints) -> "Batch":
        states = (np.asarray(members)[:, None] * self.n_states + np.arange(self.n_states)).ravel()
        emission = self.emission.take(states)
        return Batch(self.start[members], self.outgoing[members], emission, self.like)

    def model(self, member: int = 0) -> HMM:
        n = self.n_states
        return self.like.replace(
            start=self.start[member],
            transition=self.outgoing[member, :, :n],
            end=None if self.like.end is None else self.outgoing[member, :, n],
            emission=self.emission.take(np.arange(member * n, (member + 1) * n)),
        )


@lru_cache(maxsize=16)
def _ones(shape: tuple[int, ...]) -> Floats:
    return frozen(np.ones(shape))
