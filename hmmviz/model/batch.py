"""Several models of one shape, as arrays, so that they can be scored and trained in one call."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from hmmviz.arrays import Floats, frozen
from hmmviz.model.emissions import Emission
from hmmviz.model.hmm import HMM


class Batch:
    """R models. Training makes one for each iteration, so making it must cost next to nothing."""

    def __init__(self, start: Floats, outgoing: Floats, emission: Emission, like: HMM) -> None:
        self.start = start  # R×N
        self.outgoing = outgoing  # R×N×N, or R×N×(N+1) with end probabilities
        self.emission = emission  # with R·N states
        self.like = like  # for the names of the states, and whether they form a mixture
        self.size, self.n_states = start.shape
        if like.end is None:
            self.transition, self.closing = np.ascontiguousarray(outgoing), _ones(start.shape)
        else:
            self.transition, self.closing = outgoing[..., :-1].copy(), outgoing[..., -1].copy()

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

    def take(self, members: list[int]) -> "Batch":
        n = self.n_states
        emission = self.emission.take(np.arange(self.size * n).reshape(-1, n)[members].ravel())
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
