"""A block: the steps whose ξ `gather` adds up in one go, and where it puts their γ.

ξ is left × A × right / BOOST. Row k of left is of the step before row k of right.
"""

from collections.abc import Sized

from hmmviz.arrays import Floats, Ints
from hmmviz.kernels.dispatch import inlined
from hmmviz.kernels.rows import VERY_FEW, Row, add_to, entry, load, smaller, spread, store

BLOCK = 8  # steps, at most
BLOCK_AND_ONE = BLOCK + 1  # `scratch` takes only a constant
BOOST = 2.0**500  # no entry of left is above it, so right underflows only if ξ does

Block = tuple[Floats, Floats, Floats]  # left, right, and γ of the step before and of this one
Sums = tuple[Floats, bool, Floats, bool]  # occupancy, by_step, pairs, with_pairs: see `gather`


@inlined
def block_steps(states: Sized) -> int:
    """Longer blocks save trips to the N×N sums, which for very few states stay in registers."""
    return 1 if len(states) <= VERY_FEW else BLOCK // 2 if len(states) <= 16 else BLOCK


@inlined
def factors(alpha: Row, emitted: Row, beta: Row, scale: Row) -> tuple[Row, Row]:
    """A step's rows of left and right. γ is left × β, so left underflows only if γ does."""
    return alpha * scale * emitted, beta * BOOST * emitted


@inlined
def products(states: Sized, left: Floats, right: Floats, i: int) -> Row:
    """Left × right for the moves from state i, added up over the block."""
    total = load(states, right, 0) * spread(states, left, 0, i)
    for k in range(1, block_steps(states)):
        total = total + load(states, right, k) * spread(states, left, k, i)
    return total


@inlined
def add_pairs(states: Sized, pairs: Floats, matrix: Floats, i: int, products: Row) -> None:
    add_to(states, pairs, i, products * (1 / BOOST) * load(states, matrix, i))


@inlined
def record(states: Sized, sums: Sums, rows: Ints, t: int, gamma: Row) -> None:
    occupancy, by_step, _, _ = sums
    if by_step:
        store(occupancy, t, smaller(gamma, 1.0))  # rounding can take it over
    else:
        add_to(states, occupancy, entry(rows, t), gamma)
