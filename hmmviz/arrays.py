"""Array types, and the few operations that every layer needs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def frozen[AnyArray: Array](array: AnyArray) -> AnyArray:
    array.setflags(write=False)
    return array


@np.errstate(divide="ignore")
def log(values: Floats | float) -> Floats:
    """The natural logarithm, with log 0 = −inf and no warning."""
    return np.log(values)


def magnitude(values: Floats) -> float:
    """The largest absolute value, leaving NaN out."""
    return float(
        max(np.fmax.reduce(values, None, initial=0), -np.fmin.reduce(values, None, initial=0))
    )


def normalised(rows: Array) -> Floats:
    return rows / rows.sum(axis=-1, keepdims=True)


def log_normalised(log_rows: Floats) -> Floats:
    """Logs of rows rescaled to sum to 1. A row of zeros stays as it is."""
    log_rows = np.asfortranarray(log_rows)  # NumPy reduces along short rows ten times as slowly
    peak = log_rows.max(axis=-1, keepdims=True)
    shifted = log_rows - np.where(np.isfinite(peak), peak, 0.0)
    totals = np.maximum(np.exp(shifted).sum(axis=-1, keepdims=True), 1.0)
    return np.subtract(shifted, np.log(totals), order="C")
