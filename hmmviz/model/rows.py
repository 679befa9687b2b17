"""Rows of probabilities: checking them, editing them and re-estimating them."""

from collections.abc import Callable, Collection, Sequence

import numpy as np
from numpy.typing import ArrayLike

from hmmviz.arrays import Bools, Floats, frozen
from hmmviz.errors import HMMError, RowSumError
from hmmviz.kernels.counts import share_out

PRINTED_ERROR = 0.001 + 1e-12  # books round their rows
ROUNDING_ERROR = 1e-13  # rows this close are left alone, so that saving and loading is exact


def as_floats(values: ArrayLike, what: str, ranks: Collection[int]) -> Floats:
    """A private copy of the values, as a non-empty array with one of the ranks."""
    try:
        array = np.array(values, dtype=float, order="C")
    except TypeError, ValueError, OverflowError:
        raise HMMError(f"{what} must hold only numbers, in rows of equal length.") from None
    if array.ndim not in ranks or array.size == 0:
        shape = "a list of numbers" if 1 in ranks else "a table with one row for each state"
        raise HMMError(f"{what} must be {shape}, but has shape {array.shape}.")
    return array


def checked_rows(rows: Floats, what: str, row_name: Callable[[int], object] | None) -> Floats:
    """The rows rescaled to sum to 1, or a refusal that names the first bad one."""

    def place(row: int) -> str:
        return f"{what}, row {row_name(row)}," if row_name else what

    # On tables this small, a reduction takes five times as long as argmin, which also finds NaN.
    if not 0 <= rows.item(rows.argmin()) <= rows.item(rows.argmax()) <= 1 + PRINTED_ERROR:
        row, column = np.argwhere(~((rows >= 0) & (rows <= 1 + PRINTED_ERROR)))[0]
        raise HMMError(f"{place(row)} holds {rows[row, column]:g}. A probability is from 0 to 1.")
    sums = np.add.reduce(rows, axis=1, keepdims=True)
    errors = np.abs(sums - 1)
    if (worst := errors.item(errors.argmax())) > PRINTED_ERROR:
        row = int(np.argmax(errors > PRINTED_ERROR))
        transposed = len(rows) > 1 and bool((np.abs(rows.sum(axis=0) - 1) <= PRINTED_ERROR).all())
        cure = (
            "Its columns sum to 1, so transpose it: each row belongs to one state."
            if transposed
            else "Correct the row, or rescale it."
        )
        raise RowSumError(f"{place(row)} sums to {sums[row, 0]:.6g}, not 1. {cure}", transposed)
    if worst > ROUNDING_ERROR:
        rows = np.where(errors > ROUNDING_ERROR, rows / sums, rows)
    return frozen(rows + 0.0)


def with_cell(
    row: Floats, column: int, value: float, typed: Sequence[int] = (), locked: Collection[int] = ()
) -> Floats:
    """The row with one cell set, still summing to 1.

    The difference goes to the non-zero cells not just typed, else to the zeros not just typed,
    else to the cells `typed` earlier, oldest first. So
    typing a whole row ends in exactly that row.
    """
    if not 0 <= value <= 1:
        raise HMMError(f"{value:g} is not a probability. Type a value from 0 to 1.")
    result = np.array(row)
    result[column] = value
    if abs(result.sum() - 1) <= ROUNDING_ERROR:
        return result
    movable = np.ones(len(row), dtype=bool)
    movable[[column, *locked]] = False
    columns = np.arange(len(row))
    fresh = movable & ~np.isin(columns, typed)
    earlier = (movable & (columns == cell) for cell in typed)
    for group in (fresh & (row > 0), fresh & (row == 0), *earlier):
        if not group.any():
            continue
        share = 1 - result[~group].sum()
        held = result[group].sum()
        if share < ROUNDING_ERROR:
            result[group] = 0
        else:
            result[group] = share * (result[group] / held if held else 1 / group.sum())
        if share > -ROUNDING_ERROR:
            return result
    if abs(result.sum() - 1) > ROUNDING_ERROR:
        raise HMMError(f"No other cell of this row is free to make it sum to 1 with {value:g}.")
    return result


def reestimated(rows: Floats, counts: Floats, free: Bools, pseudocount: float) -> Floats:
    """Share what the `free` cells of each row hold between them, in proportion to their counts.

    A row with no counts keeps its values. Rows wider than `free` hold several models side by side.
    """
    result, width = np.empty(rows.shape), free.shape[-1]
    share_out(
        rows.ravel(), counts.ravel(), free.ravel(), pseudocount, width, rows.shape[-1] // width,
        result.ravel(), steps=rows.size,
    )  # fmt: skip
    return result


def free_parameters(free: Bools) -> int:
    return int(np.maximum(free.sum(axis=-1) - 1, 0).sum())
