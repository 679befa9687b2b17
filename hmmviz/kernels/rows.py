"""A row: one number for each state. In Python it is a NumPy array, and compiled a SIMD vector.

Rows can be added to and multiplied by rows or floats. `lowering.py` compiles these functions.
"""

from collections.abc import Sized

import numpy as np

from hmmviz.arrays import Floats

Row = Floats


def load(states: Sized, table: Floats, index: int) -> Row:
    """Row `index`, which must not be negative, of a table with N columns, or a lone row."""
    return table.reshape(-1, len(states))[index].copy()


def store(table: Floats, index: int, row: Row) -> None:
    table[index] = row


def larger(row: Row, other: Row | float) -> Row:
    return np.maximum(row, other)


def total(row: Row) -> float:
    return row.sum()


def least(row: Row) -> float:
    return row.min()


def greatest(row: Row) -> float:
    return row.max()


def first_at_least(row: Row, threshold: float) -> int:
    """Some entry must be."""
    return int((row >= threshold).argmax())


def scratch(states: Sized, rows: int) -> Floats:
    """An uninitialised rows × N array. Compiled, it is on the stack and can live in registers."""
    return np.empty((rows, len(states)))
