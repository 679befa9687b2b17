"""A row: one number for each state. In Python it is a NumPy array, and compiled a SIMD vector.

Rows take +, − and × with rows or floats. `lowering.py` compiles those, and these functions.

A row of a few states leaves most of a vector empty, so it may hold several models side by side,
each in its lane: entry i × lanes + lane is that model's number for state i.
"""

import math
from collections.abc import Sized
from typing import Any

import numpy as np

from hmmviz.arrays import Array, Floats
from hmmviz.kernels.dispatch import inlined

Row = Floats

# With so few states, a step mostly waits for the row before. So a recursion puts the step's weights
# into the matrix meanwhile, although that is more arithmetic than putting them into the row.
VERY_FEW = 4


def lanes(states: Any) -> int:
    return len(states[0])


def own(states: Sized, values: Floats, lane: int) -> Floats:
    """A view of one model's numbers, in a row or a table."""
    return values[..., lane :: lanes(states)]


def load(states: Sized, table: Floats, index: int) -> Row:
    """Row `index`, which must not be negative, of a table, or of rows laid end to end."""
    rows = table if table.ndim == 2 else table.reshape(-1, len(states) * lanes(states))
    return rows[index].copy()


def spread(states: Sized, table: Floats, index: int, state: int) -> Any:
    """A factor for a row: for each model, its number for this state in row `index`."""
    if lanes(states) == 1:
        return table[index, state]
    return np.tile(table[index].reshape(len(states), -1)[state], len(states))


def over_total(states: Sized, row: Row, least: float) -> Any:
    """A factor for a row: for each model, 1 over its total or over `least`, if that is more."""
    if lanes(states) == 1:
        return np.full(len(row), 1.0 / max(row.sum(), least))
    return np.tile(1.0 / np.maximum(row.reshape(len(states), -1).sum(axis=0), least), len(states))


def peak_of(states: Sized, logs: Row) -> Row:
    """In each model's places, the greatest of its logs, or 0 if they are all −inf."""
    peaks = logs.reshape(len(states), -1).max(axis=0)
    return np.where(peaks > -math.inf, peaks, 0.0)[None].repeat(len(states), axis=0).ravel()


def entry(values: Array, index: int) -> Any:
    """`values[index]`, without the check for a negative index, which is slow in a tight loop."""
    return values[index]


def store(table: Floats, index: int, row: Row) -> None:
    table.reshape(-1, len(row))[index] = row


@inlined
def add_to(states: Sized, table: Floats, index: int, row: Row) -> None:
    store(table, index, load(states, table, index) + row)


def larger(row: Row, other: Row | float) -> Row:
    return np.maximum(row, other)


def smaller(row: Row, other: Row | float) -> Row:
    return np.minimum(row, other)


def in_place_of_zeros(row: Row, other: Row | float) -> Row:
    return np.where(row == 0.0, other, row)


def ones_above(row: Row, threshold: float) -> Row:
    """1 where `row` is above the threshold, and 0 elsewhere."""
    return np.where(row > threshold, 1.0, 0.0)


def log_bound(row: Row) -> Row:
    """In place of each entry above 0, a quick upper bound on its log."""
    return np.where(row > 0.0, np.frexp(row)[1] * math.log(2), row)


def all_above(row: Row, threshold: float) -> bool:
    return bool(np.minimum.reduce(row) > threshold)


def bits_below(row: Row, other: Row) -> int:
    """Bit i is set where `row` is the smaller. For fewer than 64 states."""
    return int((row < other) @ (1 << np.arange(len(row))))


def greatest(row: Row) -> float:
    return row.max()


def first_at_least(row: Row, threshold: float) -> int:
    """Some entry must be."""
    return int((row >= threshold).argmax())


def plus(total: float, term: float) -> float:
    """Lets the compiler add a loop's terms in any order, several at once. Rounding varies."""
    return total + term


def log_gamma(number: float) -> float:
    """Compiled, it is the C library's. numba's own could not be linked without numba."""
    return math.lgamma(number)


def likely(condition: bool) -> bool:
    """Has the compiler lay the code out for the case that it holds."""
    return condition


def scratch(states: Sized, rows: int | Sized) -> Floats:
    """An uninitialised array, which compiled can live in registers.

    `rows` is a constant, or `states` for one row each.
    """
    count = rows if isinstance(rows, int) else len(rows)
    return np.empty((count, len(states) * lanes(states)))
