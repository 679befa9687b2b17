"""A row: one number for each state. In Python it is a NumPy array, and compiled a SIMD vector.

Rows take +, − and × with rows or floats. `lowering.py` compiles those, and these functions.
"""

from collections.abc import Sized
from typing import Any

import numpy as np

from hmmviz.arrays import Array, Floats

Row = Floats

# With so few states, a step mostly waits for the row before. So a recursion puts the step's weights
# into the matrix meanwhile, although that is more arithmetic than putting them into the row.
VERY_FEW = 4


def load(states: Sized, table: Floats, index: int) -> Row:
    """Row `index`, which must not be negative, of a table with N columns, or a lone row."""
    return table.reshape(-1, len(states))[index].copy()


def entry(values: Array, index: int) -> Any:
    """`values[index]`, without the check for a negative index, which is slow in a tight loop."""
    return values[index]


def store(table: Floats, index: int, row: Row) -> None:
    table[index] = row


def larger(row: Row, other: Row | float) -> Row:
    return np.maximum(row, other)


def total(row: Row) -> float:
    return row.sum()


def all_above(row: Row, threshold: float) -> bool:
    return bool((row > threshold).all())


def bits_below(row: Row, other: Row) -> int:
    """Bit i is set where `row` is the smaller. For fewer than 64 states."""
    return int((row < other) @ (1 << np.arange(len(row))))


def greatest(row: Row) -> float:
    return row.max()


def first_at_least(row: Row, threshold: float) -> int:
    """Some entry must be."""
    return int((row >= threshold).argmax())


def likely(condition: bool) -> bool:
    """Has the compiler lay the code out for the case that it holds."""
    return condition


def scratch(states: Sized, rows: int) -> Floats:
    """An uninitialised array, for a constant number of rows. Compiled, it can live in registers."""
    return np.empty((rows, len(states)))
