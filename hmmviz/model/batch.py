"""Several models of one shape, as arrays, so that they can be scored and trained in one call."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from hmmviz.arrays import Array, Floats, frozen
from hmmviz.kernels.dispatch import LANES
from hmmviz.model.emissions import Emission
from hmmviz.model.hmm import HMM


class Batch:
    """R models. Training makes one for each iteration, so making it must cost next to nothing.

    They come in G groups, each of `lanes` models side by side as `kernels.rows` describes. Usually
    that is one, and G is R. Copies of the last model fill any lanes left over.
    """

    def __init__(
        self, start: Floats, outgoing: Floats, emission: Emission, like: HMM, size: int = 0
    ) -> None:
        self.start = start  # G × N·lanes
        self.outgoing = outgoing  # G × N × N·lanes, or (N+1)·lanes with end probabilities
        self.emission = emission  # with a state for each entry of `start`
        self.like = like  # for the names of the states, and whether they form a mixture
        self.groups, self.n_states, _ = outgoing.shape
        self.lanes, self.size = start.shape[1] // self.n_states, size or self.groups
        if like.end is None:
            self.transition, self.closing = np.ascontiguousarray(outgoing), _ones(start.shape)
        else:
            self.transition = outgoing[..., : -self.lanes].copy()
            self.closing = outgoing[..., -self.lanes :].copy().reshape(start.shape)

    @classmethod
    def of(cls, models: Sequence[HMM]) -> Batch:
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
    def varying(cls, model: HMM, tables: Mapping[str, Floats]) -> Batch:
        """Copies of the model with other tables: each is a stack of R, shaped like `HMM.table`."""
        count, n = len(next(iter(tables.values()))), model.n_states
        start = tables["start"][:, 0] if "start" in tables else np.tile(model.start, (count, 1))
        outgoing = tables.get("transition", np.tile(model.outgoing, (count, 1, 1)))
        emission = model.emission.take(np.tile(np.arange(n), count))
        if "emission" in tables:
            emission = emission.with_table(tables["emission"].reshape(count * n, -1))
        tied = np.repeat(start[:, None], n, axis=1) if model.mixture else outgoing
        return cls(np.ascontiguousarray(start), tied, emission, model)

    def take(self, members: list[int], lanes: int = 1) -> Batch:
        if (len(members), lanes) == (self.size, self.lanes) == (1, 1):
            return self
        groups, places = np.divmod(members + members[-1:] * (-len(members) % lanes), self.lanes)

        def taken(table: Array) -> Array:
            chosen = table.reshape(self.groups, -1, self.lanes)[groups, :, places]
            side_by_side = chosen.reshape(-1, lanes, chosen.shape[1]).mT.copy()
            return side_by_side.reshape(len(side_by_side), *table.shape[1:-1], -1)

        states = taken(np.arange(self.start.size).reshape(self.start.shape)).ravel()
        emission = self.emission.take(states)
        return Batch(taken(self.start), taken(self.outgoing), emission, self.like, len(members))

    def model(self, member: int = 0) -> HMM:
        one, n = self.take([member]), self.n_states
        return self.like.replace(
            start=one.start[0],
            transition=one.outgoing[0, :, :n],
            end=None if self.like.end is None else one.outgoing[0, :, n],
            emission=one.emission,
        )

    def sums(self, table: Floats) -> Floats:
        """For each model, the sum of its entries in a table laid out like `start` or `outgoing`."""
        return table.reshape(self.groups, -1, self.lanes).sum(axis=1).ravel()[: self.size]


def lanes_for(n: int, steps: int, models: int) -> int:
    """Side by side pays with few states and most lanes used. Short data are not worth compiling it
    for, and very long data would take too much memory."""
    return LANES if n <= 8 and models >= LANES - 1 and 1000 <= steps <= 1_000_000 // n else 1


@lru_cache(maxsize=16)
def _ones(shape: tuple[int, ...]) -> Floats:
    return frozen(np.ones(shape))
