"""Which parameters training may change."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import NamedTuple

import numpy as np

from hmmviz.arrays import Bools
from hmmviz.errors import HMMError
from hmmviz.model.hmm import HMM, MATRICES
from hmmviz.model.rows import free_parameters

Cell = tuple[str, int, int]  # a matrix, and a row and a column of `HMM.table`
Fixed = Iterable[str | Sequence[str | int]]


def locked_cells(model: HMM, fixed: Fixed) -> dict[str, Bools]:
    """`fixed` as masks over the model's tables.

    An entry is a matrix's name, a row such as ("transition", 0), or a cell such as
    ("transition", 0, 1) or ("start", 1). Column N of "transition" is the end probability.
    """
    masks = {matrix: np.zeros(model.table(matrix).shape, dtype=bool) for matrix in MATRICES}
    for entry in [fixed] if isinstance(fixed, str) else fixed:
        matrix, *index = entry if isinstance(entry, tuple | list) and entry else [entry]
        if matrix == "start" and len(index) == 1:
            index = [0, *index]
        mask = masks.get(str(matrix))
        if mask is None or not _inside(index, mask.shape):
            raise HMMError(
                f"Cannot fix {entry!r}. Give “start”, “transition”, “emission”, "
                "or one of their cells, such as ('transition', 0, 1)."
            )
        mask[tuple(np.array(index, dtype=int))] = True
    if model.mixture:
        masks["start"] |= masks["transition"].any(axis=0)
    return masks


def _inside(index: Sequence[object], shape: tuple[int, ...]) -> bool:
    return len(index) <= 2 and all(
        isinstance(i, Integral) and 0 <= int(i) < size
        for i, size in zip(index, shape, strict=False)
    )


class Freedom(NamedTuple):
    """Masks of the cells that are neither fixed nor structurally zero."""

    start: Bools
    transition: Bools
    emission: Bools

    @classmethod
    def of(cls, model: HMM, fixed: Fixed = ()) -> Freedom:
        moves = model.outgoing > (np.inf if model.mixture else 0)
        free = cls(model.table("start") > 0, moves, model.emission.learnable())
        if not isinstance(fixed, tuple) or fixed:
            for cells, locked in zip(free, locked_cells(model, fixed).values(), strict=True):
                cells &= ~locked
        return free


def count_parameters(model: HMM, fixed: Fixed = ()) -> int:
    free = Freedom.of(model, fixed)
    rows = free_parameters(free.start) + free_parameters(free.transition)
    return rows + model.emission.free_parameters(free.emission)
