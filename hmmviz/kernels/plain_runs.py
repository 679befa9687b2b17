"""The usual case for `gather`: a run of steps in which only negligible shares underflow.

No row of either sweep is lifted there, and none has a deep entry. So γ has one total throughout.
"""

import math
from collections.abc import Sized

from hmmviz.arrays import Floats
from hmmviz.kernels.bits import bits_of
from hmmviz.kernels.blocks import (
    BLOCK,
    BLOCK_AND_ONE,
    Block,
    Sums,
    add_pairs,
    block_steps,
    factors,
    products,
    record,
)
from hmmviz.kernels.dispatch import helper, inlined
from hmmviz.kernels.rows import (
    Row,
    add_to,
    all_above,
    entry,
    greatest,
    lanes,
    load,
    over_total,
    scratch,
    store,
)
from hmmviz.kernels.tiny_shares import LOG_ZERO, SAFE_TOTAL, Passes, has_safe_total

LONGEST = 128  # steps, so that rounding cannot move the total far
MOST_HELD = 64  # states; more would overflow a thread's stack with a run's N×N sums
ACCURATE = -700.0  # a log weight above this has an accurate float for its weight


@inlined
def lowest_doubtful(states: Sized, log_matrix: Floats, log_weights: Floats, steps: int) -> float:
    """A step is not plain if one of its log weights lies between this and ACCURATE.

    A lower weight has a share of 0, as α·β over the total is below 1 / SAFE_TOTAL, and below 1 over
    the square of A's smallest entry.
    """
    if greatest(load(states, log_weights, 0)) > 0.0:  # exact weights stand for their own logs
        return ACCURATE
    least = 0.0
    for i in range(len(log_matrix)):
        for k in range(log_matrix.shape[1]):
            least = min(least, log_matrix[i, k])
    lowest = LOG_ZERO + max(2 * least, math.log(SAFE_TOTAL))
    if len(log_weights) >= steps:  # it is quicker to ask step by step
        return lowest
    for row in range(len(log_weights)):
        if not _is_clear(load(states, log_weights, row), lowest):
            return lowest
    return ACCURATE  # no step need be asked


@inlined
def _is_clear(log_weights: Row, lowest: float) -> bool:
    apart = log_weights - (ACCURATE + lowest) / 2
    return all_above(apart * apart, ((ACCURATE - lowest) / 2) ** 2)


@inlined
def plain_until(
    states: Sized, passes: Passes, forward_lifts: Floats, begin: int, stop: int, lowest: float
) -> int:
    """Where the run from `begin` ends. It has whole blocks only."""
    _, _, backward_lifts, _, log_weights, rows = passes
    t, stop = begin, min(stop, begin + LONGEST)
    while t < stop:
        bits = 0
        for k in range(t * lanes(states), (t + 1) * lanes(states)):
            bits |= bits_of(entry(forward_lifts, k)) | bits_of(entry(backward_lifts, k))
        if bits:  # `second_look.UNUSUAL` has its sign bit set
            break
        if lowest < ACCURATE and not _is_clear(load(states, log_weights, entry(rows, t)), lowest):
            break
        t += 1
    return t - (t - begin) % block_steps(states)


@helper
def take_plain_run(
    states: Sized, passes: Passes, matrix: Floats, block: Block, sums: Sums, begin: int, stop: int
) -> int:
    """Go on from `block`, and leave the last step there, unless the total is not safe.

    Returns the first step that is still to be taken.
    """
    if begin == stop:
        return begin
    alphas, betas, _, weights, _, rows = passes
    _, _, pairs, with_pairs = sums
    terms = load(states, alphas, begin) * load(states, weights, entry(rows, begin))
    scale = over_total(states, terms * load(states, betas, begin), SAFE_TOTAL)
    if not has_safe_total(scale):
        return begin

    # Its own rows, as those that a careful step can see would not stay in registers.
    left, right = scratch(states, BLOCK_AND_ONE), scratch(states, BLOCK)
    steps, held, so_far = block_steps(states), scratch(states, states), load(states, block[0], 0)
    is_held, origins = len(states) <= MOST_HELD, len(states) if with_pairs else 0
    for i in range(origins if is_held else 0):
        store(held, i, scale * 0.0)
    for first in range(begin, stop, steps):
        store(left, 0, so_far)
        for k in range(steps):
            t = first + k
            emitted, beta = load(states, weights, entry(rows, t)), load(states, betas, t)
            so_far, onward = factors(load(states, alphas, t), emitted, beta, scale)
            record(states, sums, rows, t, so_far * beta)
            store(right, k, onward)
            store(left, k + 1, so_far)
        for i in range(origins):
            if is_held:
                add_to(states, held, i, products(states, left, right, i))
            else:
                add_pairs(states, pairs, matrix, i, products(states, left, right, i))
    for i in range(origins if is_held else 0):
        add_pairs(states, pairs, matrix, i, load(states, held, i))
    store(block[0], 0, so_far)
    store(block[2], 1, so_far * load(states, betas, stop - 1))
    return stop
