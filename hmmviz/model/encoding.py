"""Steps as distinct values and codes, so that a model scores each value only once."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from hmmviz.arrays import Array, Floats, Ints
from hmmviz.errors import HMMError
from hmmviz.kernels.distinct import number_distinct, offsets_from, take_in
from hmmviz.limits import check_limit
from hmmviz.model.names import MISSING, label

Codes = np.int32


class Encoded(NamedTuple):
    values: Array  # the distinct ones
    codes: Ints  # each step's index into them
    found: Mapping[str, object] = {}  # cached properties of `Observations`, known along the way


def encode(steps: Any) -> Encoded:
    if isinstance(steps, np.ndarray) and type(steps) is not np.ndarray:
        steps = np.asarray(unmasked(steps))
    if not isinstance(steps, np.ndarray) or steps.dtype.kind not in "iuf":
        return _encode_objects(steps)
    if steps.ndim not in (1, 2) or 0 in steps.shape[1:]:
        raise HMMError(f"An array of observations must be T or T×D, not {steps.shape}.")
    width = steps.shape[1] if steps.ndim == 2 else 1
    check_limit("columns of measurements", width)
    numbers, is_column = steps.ravel(), width == 1 and len(steps) > 0
    if is_column and steps.dtype.kind != "f":
        return _encode_integers(numbers)
    values, codes = np.empty(len(numbers)), np.empty(len(steps), Codes)
    magnitude = take_in(_as_floats(numbers), values, codes, steps=len(values))
    if is_column and _are_whole(values):
        return _distinct(values, float(np.fmin.reduce(values)), float(np.fmax.reduce(values)))
    found = {"magnitude": magnitude, "one_value_per_step": True}
    return Encoded(values.reshape(-1, width), codes, found)


def unmasked(array: Any) -> Any:
    """Masked steps are missing ones."""
    if not isinstance(array, np.ma.MaskedArray):
        return array
    return np.where(array.mask, np.nan if array.dtype.kind in "iuf" else np.array(None), array)


def _as_floats(numbers: Array) -> Floats:
    if numbers.dtype == float and numbers.flags.aligned:
        return numbers
    with np.errstate(invalid="ignore"):  # a signalling NaN is only a missing step
        return numbers.astype(float)


def _encode_integers(column: Array) -> Encoded:
    # Read as unsigned, any negative number is above all the others. So one pass usually does.
    high = column.item(column.view(column.dtype.str.replace("i", "u")).argmax())
    if 0 <= high < max(256, len(column)):
        if high < max(256, len(column) // 8):  # small numbers are their own codes
            values = np.arange(high + 1.0)[:, None]
            return Encoded(values, column.astype(Codes), {"magnitude": float(high)})
        return _renumbered(column.astype(Codes), 0, high)
    low, high = int(column.min()), int(column.max())
    if max(-low, high) > 2**53:
        return _encode_objects(column)
    return _distinct(column.astype(float), low, high)


def _distinct(whole: Floats, low: float, high: float) -> Encoded:
    """As `np.unique`, whose sort would take several times as long as the inference to follow."""
    if not (low > -(2**53) and high < min(low + 4 * len(whole), 2**53 - 1)):
        values, places = np.unique(whole, return_inverse=True)
        return Encoded(values[:, None], places.astype(Codes))
    offsets = np.empty(len(whole), Codes)
    offsets_from(whole, low, high - low + 1, offsets, steps=len(whole))
    return _renumbered(offsets, low, high)


def _renumbered(offsets: Ints, low: float, high: float) -> Encoded:
    slots = np.zeros(int(high - low) + 2, Codes)
    values = np.empty(min(len(slots), len(offsets) + 1))
    count = number_distinct(low, slots, values, offsets, steps=len(offsets))
    found = {"magnitude": float(max(-low, high))}
    return Encoded(values[: int(count), None].copy(), offsets, found)


def _are_whole(column: Array) -> bool:
    """Or missing. The first value usually settles it."""
    return not (float(column[0]) % 1 > 0 or (np.floor(column) < column).any())


def _encode_objects(steps: Any) -> Encoded:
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
        return Encoded(np.array(list(index), dtype=float)[:, None], codes)
    names = [None if _is_missing(value) else label(value) for value in index]
    return Encoded(np.array(names, dtype=object), codes)


def _is_missing(value: object) -> bool:
    # NaN is unequal to itself, and pandas' NA answers any comparison with NA.
    return value is None or str(value == value) != "True"
