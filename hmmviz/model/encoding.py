"""Steps as distinct values and codes, so that a model scores each value only once."""

from typing import Any

import numpy as np

from hmmviz.arrays import Array, Floats, Ints
from hmmviz.errors import HMMError
from hmmviz.kernels.distinct import number_distinct
from hmmviz.limits import check_limit
from hmmviz.model.names import MISSING, label

Codes = np.int32


def encode(steps: Any) -> tuple[Array, Ints]:
    """The distinct values, and each step's index into them."""
    if isinstance(steps, np.ndarray) and type(steps) is not np.ndarray:
        steps = np.asarray(unmasked(steps))
    if not isinstance(steps, np.ndarray) or steps.dtype.kind not in "iuf":
        return _encode_objects(steps)
    if steps.ndim not in (1, 2) or 0 in steps.shape[1:]:
        raise HMMError(f"An array of observations must be T or T×D, not {steps.shape}.")
    table = steps if steps.ndim == 2 else steps[:, None]
    check_limit("columns of measurements", table.shape[1])
    is_column = table.shape[1] == 1 and len(table) > 0
    if is_column and table.dtype.kind != "f":
        return _encode_integers(table[:, 0])
    table = _own_floats(table)
    if is_column and _are_whole(column := table[:, 0]):
        return _distinct(column, float(np.fmin.reduce(column)), float(np.fmax.reduce(column)))
    return table, np.arange(len(table), dtype=Codes)


def unmasked(array: Any) -> Any:
    """Masked steps are missing ones."""
    if not isinstance(array, np.ma.MaskedArray):
        return array
    return np.where(array.mask, np.nan if array.dtype.kind in "iuf" else np.array(None), array)


@np.errstate(invalid="ignore")
def _own_floats(table: Array) -> Floats:
    """Multiplying quiets a signalling NaN, at which `np.fmin` would forget the values before it."""
    return np.multiply(table, 1.0, dtype=float, order="C")


def _encode_integers(column: Array) -> tuple[Array, Ints]:
    union = int(np.bitwise_or.reduce(column))  # of their bits: no value is above it
    if 0 <= union < max(256, len(column) // 8):  # small numbers are their own codes
        small = column.astype(Codes)
        return np.arange(small.item(small.argmax()) + 1.0)[:, None], small
    low, high = (0, union) if 0 <= union < len(column) else (int(column.min()), int(column.max()))
    if max(-low, high) > 2**53:
        return _encode_objects(column)
    return _distinct(column.astype(float), low, high)


def _distinct(whole: Floats, low: float, high: float) -> tuple[Floats, Ints]:
    """As `np.unique`, whose sort would take several times as long as the inference to follow."""
    if not (low > -(2**53) and high < min(low + 4 * len(whole), 2**53 - 1)):
        values, places = np.unique(whole, return_inverse=True)
        return values[:, None], places.astype(Codes)
    slots, codes = np.zeros(int(high - low) + 2, Codes), np.empty(len(whole), Codes)
    values = np.empty(min(len(slots), len(whole) + 1))
    count = number_distinct(whole, low, slots, values, codes, steps=len(whole))
    return values[: int(count), None].copy(), codes


def _are_whole(column: Array) -> bool:
    """Or missing. The first value usually settles it."""
    return not (float(column[0]) % 1 > 0 or (np.floor(column) < column).any())


def _encode_objects(steps: Any) -> tuple[Array, Ints]:
    if isinstance(steps, np.ndarray):
        if steps.ndim == 2 and steps.shape[1] > 1:
            try:
                return encode(np.where(steps == MISSING, np.array(None), steps).astype(float))
            except TypeError, ValueError:
                raise HMMError("Observations with several columns must be numbers.") from None
        steps = steps.ravel().tolist()
    try:
        index = {value: code for code, value in enumerate(dict.fromkeys(steps))}
    except TypeError:
        raise HMMError("Give one sequence, or a list of sequences, but not a mixture.") from None
    codes = np.fromiter(map(index.__getitem__, steps), dtype=Codes, count=len(steps))
    if all(value is None or isinstance(value, float) for value in index):
        return np.array(list(index), dtype=float)[:, None], codes
    names = [None if _is_missing(value) else label(value) for value in index]
    return np.array(names, dtype=object), codes


def _is_missing(value: object) -> bool:
    # NaN is unequal to itself, and pandas' NA answers any comparison with NA.
    return value is None or str(value == value) != "True"
