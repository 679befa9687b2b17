"""Any step for `gather`, one at a time: with deep entries, lifts, and weights that underflow."""

import math
from collections.abc import Sized

from hmmviz.arrays import Floats
from hmmviz.kernels.blocks import BOOST, Block, factors
from hmmviz.kernels.dispatch import inlined
from hmmviz.kernels.rows import (
    all_above,
    entry,
    lanes,
    larger,
    load,
    over_total,
    own,
    scratch,
    smaller,
    store,
)
from hmmviz.kernels.tiny_shares import (
    SAFE_TOTAL,
    Passes,
    add_missed_pairs,
    has_safe_total,
    margins,
    mend_gamma,
)

SAFE_LIFT = math.log(BOOST)


@inlined
def take_careful_step(
    states: Sized,
    passes: Passes,
    block: Block,
    t: int,
    k: int,
    has_pair: bool,
    had_doubt: bool,
    log_matrix: Floats,
    pairs: Floats,
) -> bool:
    """Fill in step t as the block's kth. Returns whether its row of left may have left some out.

    What floats cannot hold is 0 in left or right, and is added to `pairs` here instead.
    """
    alphas, betas, lifts, weights, _, rows = passes
    left, right, gammas = block
    alpha, beta = larger(load(states, alphas, t), 0.0), larger(load(states, betas, t), 0.0)
    emitted = load(states, weights, entry(rows, t))
    scale = over_total(states, alpha * emitted * beta, SAFE_TOTAL)
    so_far, onward = factors(alpha, emitted, beta, scale)
    store(gammas, 0, load(states, gammas, 1))
    store(gammas, 1, so_far * beta)
    store(right, k, onward * (1.0 if has_pair else 0.0))
    store(left, k + 1, so_far)

    margin = margins(states, passes, t, smaller(alpha, beta), emitted, scale)
    has_doubt = not (has_safe_total(scale) and all_above(margin, 0.0))
    if has_doubt:
        trusted = scratch(states, 1)
        store(trusted, 0, margin)
        mend_gamma(states, passes, t, gammas[1], trusted[0])
        store(right, k, load(states, right, k) * load(states, trusted, 0))
        store(left, k + 1, load(states, left, k + 1) * load(states, trusted, 0))
    if has_pair and (has_doubt or had_doubt):
        add_missed_pairs(states, passes, t, gammas, left[k], right[k], log_matrix, pairs)
    return _undo_lift(states, lifts, t, left[k + 1]) | has_doubt


@inlined
def _undo_lift(states: Sized, lifts: Floats, t: int, left: Floats) -> bool:
    """Returns whether a lift was too great for a float, and so has left 0."""
    is_too_great = False
    for lane in range(lanes(states)):
        lift = entry(lifts, t * lanes(states) + lane)
        if lift > 0.0:
            mine, top = own(states, left, lane), 0.0
            for i in range(len(states)):
                top = max(top, mine[i])
            factor = math.exp(min(lift, SAFE_LIFT))
            if lift > SAFE_LIFT or top * factor > BOOST:
                is_too_great, factor = True, 0.0
            for i in range(len(states)):
                mine[i] *= factor
    return is_too_great
