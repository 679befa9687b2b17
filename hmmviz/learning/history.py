"""The models of a training run, without the memory to hold them all."""

from collections.abc import Sequence
from typing import overload

from hmmviz.learning.em_step import EM
from hmmviz.model import HMM
from hmmviz.model.batch import Batch

KEPT_PARAMETERS = 20_000_000
BULKY = 4096  # cells of an emission table
BULKY_INTERVAL = 10


def keeping_interval(model: HMM, steps: int, max_iter: int) -> int:
    """Fresh memory for a table with more cells than steps can take longer than an iteration."""
    cells = model.emission.table.size
    least = BULKY_INTERVAL if cells > max(steps, BULKY) else 1
    return max(least, 1 + (model.outgoing.size + cells) * max_iter // KEPT_PARAMETERS)


class History(Sequence[HMM]):
    """Iterations that were not kept are trained again from the nearest one before."""

    def __init__(self, em: EM, kept: dict[int, Batch]) -> None:
        self._em, self._kept = em, kept
        self._length = max(kept) + 1
        self._latest, self.last = (0, kept[0]), kept[self._length - 1]

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, index: int) -> HMM: ...
    @overload
    def __getitem__(self, index: slice) -> list[HMM]: ...
    def __getitem__(self, index: int | slice) -> HMM | list[HMM]:
        if isinstance(index, slice):
            return [self[k] for k in range(len(self))[index]]
        wanted = range(len(self))[index]
        if wanted in self._kept:
            return self._kept[wanted].model()
        known = [item for item in (*self._kept.items(), self._latest) if item[0] <= wanted]
        iteration, batch = max(known, key=lambda item: item[0])
        for _ in range(wanted - iteration):
            batch = self._em.step(batch)
        self._latest = wanted, batch
        return batch.model()
