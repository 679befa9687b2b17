"""The usual case for `gather`: a block of steps in which only negligible shares underflow.

No row of either sweep is lifted there, and none has a low entry but for exact zeros. So γ has one
total throughout, which is above LOW², as neither α nor β is low in a state that a path can take.
"""

import math
from collections.abc import Sized

from hmmviz.arrays import Floats, Ints
from hmmviz.kernels.bits import bits_of
from hmmviz.kernels.dispatch import inlined
from hmmviz.kernels.rows import (
    Row,
    add_to,
    all_above,
    entry,
    lanes,
    load,
    over_total,
    smaller,
    store,
)
from hmmviz.kernels.second_look import LOW
from hmmviz.kernels.tiny_shares import LOG_ZERO, SAFE_TOTAL, Block, Passes, factors

BLOCK = 8  # steps
ACCURATE = -700.0  # a log weight above this has an accurate float for its weight


@inlined
def lowest_doubtful(states: Sized, log_matrix: Floats, log_weights: Floats, steps: int) -> float:
    """A block is not plain if one of its log weights lies between this and ACCURATE.

    A lower weight has a share of 0, as α·β over the total is below 1 / LOW², and below 1 over the
    square of A's smallest entry. A weight that stands for its own log is exact, and is above both.
    """
    least = 0.0
    for i in range(len(log_matrix)):
        for k in range(log_matrix.shape[1]):
            least = min(least, log_matrix[i, k])
    lowest = LOG_ZERO + 2 * max(least, math.log(LOW))
    if len(log_weights) >= steps:  # it is quicker to ask block by block
        return lowest
    for row in range(len(log_weights)):
        if not _is_clear(load(states, log_weights, row), lowest):
            return lowest
    return ACCURATE  # no block need be asked


@inlined
def _is_clear(log_weights: Row, lowest: float) -> bool:
    apart = log_weights - (ACCURATE + lowest) / 2
    return all_above(apart * apart, ((ACCURATE - lowest) / 2) ** 2)


@inlined
def is_plain(
    states: Sized, passes: Passes, forward_lifts: Floats, first: int, lowest: float
) -> bool:
    _, _, backward_lifts, _, log_weights, rows = passes
    bits, begin = 0, first * lanes(states)
    for k in range(BLOCK * lanes(states)):
        bits |= bits_of(entry(forward_lifts, begin + k)) | bits_of(entry(backward_lifts, begin + k))
    is_usual = bits == 0  # `second_look.UNUSUAL` has its sign bit set
    if is_usual and lowest < ACCURATE:
        for k in range(BLOCK):
            is_usual &= _is_clear(load(states, log_weights, entry(rows, first + k)), lowest)
    return is_usual


@inlined
def take_plain_block(
    states: Sized,
    passes: Passes,
    block: Block,
    first: int,
    occupancy: Floats,
    by_step: bool,
    with_pairs: bool,
) -> None:
    alphas, betas, _, weights, _, rows = passes
    left, right, gammas = block
    for k in range(BLOCK):
        t = first + k
        emitted = load(states, weights, entry(rows, t))
        alpha, beta = load(states, alphas, t), load(states, betas, t)
        if k == 0:
            scale = over_total(states, alpha * emitted * beta, SAFE_TOTAL)
        so_far, onward = factors(alpha, emitted, beta, scale)
        gamma = so_far * beta
        record(states, occupancy, rows, t, gamma, by_step)
        if with_pairs:
            store(right, k, onward)
            store(left, k + 1, so_far)
    store(gammas, 1, gamma)


@inlined
def record(states: Sized, occupancy: Floats, rows: Ints, t: int, gamma: Row, by_step: bool) -> None:
    if by_step:
        store(occupancy, t, smaller(gamma, 1.0))  # rounding can take it over
    else:
        add_to(states, occupancy, entry(rows, t), gamma)
