"""Combine a forward and a backward sweep into γ, and into sums of ξ without storing ξ."""

import math
from collections.abc import Sized

from hmmviz.arrays import Floats
from hmmviz.kernels.dispatch import helper, side_by_side
from hmmviz.kernels.rows import (
    Row,
    all_above,
    entry,
    lanes,
    larger,
    likely,
    load,
    over_total,
    scratch,
    spread,
    store,
)
from hmmviz.kernels.tiny_shares import (
    SAFE_TOTAL,
    add_missed_pairs,
    gamma_in_logs,
    is_safe,
    mend_gamma,
)
from hmmviz.kernels.types import In2, In3, Indices, Out2, Out3

SAFE_LIFT = 200.0
BLOCK = 8  # pairs are added this many steps at a time, to pass over the N×N sums less often
BLOCK_AND_ONE = BLOCK + 1  # `scratch` takes only a constant


@side_by_side
def gather(
    states: Sized,
    matrices: In3,
    log_matrices: In3,
    weights: In3,
    log_weights: In3,
    rows: Indices,
    bounds: Indices,
    forward: In3,
    backward: In3,
    lifts: In2,
    begin: int,
    stop: int,
    by_step: bool,
    with_pairs: bool,
    occupancy: Out3,
    starts: Out2,
    pairs: Out3,
    ends: Out2,
) -> None:
    """Add up γ and ξ over the steps from `begin` to `stop`, each with the pair that leads to it.

    γₜ is written to row t of `occupancy` if `by_step`, and otherwise added to its symbol's row.
    `starts` and `pairs` are added to only `with_pairs`.
    """
    # ξ is left × A × right. Row `held` of left is of the step before that of right.
    left, right = scratch(states, BLOCK_AND_ONE), scratch(states, BLOCK)
    gammas, trusted = scratch(states, 2), scratch(states, 1)  # of the step before, and of this one
    nothing = load(states, starts, 0) * 0.0
    for model in range(len(matrices)):
        alpha, beta, lift = forward[model], backward[model], lifts[model]
        weight, log_weight, occupied = weights[model], log_weights[model], occupancy[model]
        passes = alpha, beta, lift, weight, log_weight, rows
        held = 0
        store(left, 0, nothing)
        for sequence in range(len(bounds) - 1):
            first, after = bounds[sequence], bounds[sequence + 1]
            had_doubt, gamma = with_pairs, nothing
            for t in range(max(first, begin), min(after, stop)):
                row = entry(rows, t)
                emitted, later = load(states, weight, row), larger(load(states, beta, t), 0.0)
                so_far = larger(load(states, alpha, t), 0.0) * emitted
                products = so_far * later
                scale = over_total(states, products, SAFE_TOTAL)
                gamma, has_doubt = products * scale, False
                if with_pairs:
                    store(right, held, emitted * later)
                    store(left, held + 1, so_far * scale)
                if not likely(all_above(products, SAFE_TOTAL)):
                    has_doubt = not is_safe(states, passes, t, products, nothing + scale)

                # Through memory, as a row that had to outlive a call would not stay in registers.
                if not likely(
                    not (has_doubt or had_doubt or (with_pairs and _is_lifted(states, lift, t)))
                ):
                    if had_doubt:
                        store(gammas, 0, load(states, gammas, 1))
                    elif with_pairs:
                        earlier = larger(load(states, beta, t - 1), 0.0)
                        store(gammas, 0, load(states, left, held) * earlier)
                    store(gammas, 1, gamma)
                    if has_doubt:
                        mend_gamma(states, passes, t, gammas[1], trusted[0])
                    if with_pairs:
                        if has_doubt:
                            _multiply(states, right, held, load(states, trusted, 0))
                            _multiply(states, left, held + 1, load(states, trusted, 0))
                        if t == first:
                            _add(states, starts, model, load(states, gammas, 1))
                            store(right, held, nothing)
                        elif has_doubt | had_doubt:
                            if t == begin:
                                gamma_in_logs(states, passes, t - 1, gammas[0])
                            add_missed_pairs(
                                states, passes, t, gammas, left[held], right[held],
                                log_matrices[model], pairs[model],
                            )  # fmt: skip
                        had_doubt = has_doubt | _is_lifted(states, lift, t)
                        _undo_lift(states, lift, t, left[held + 1])
                    gamma = load(states, gammas, 1)

                if by_step:
                    store(occupied, t, gamma)
                else:
                    _add(states, occupied, row, gamma)
                held += with_pairs
                if held == BLOCK:
                    _add_products(states, left, matrices[model], right, pairs[model])
                    store(left, 0, load(states, left, BLOCK))
                    held = 0
            if after <= stop:
                _add(states, ends, model, gamma)
        if held:
            for unused in range(held, BLOCK):
                store(left, unused, nothing)
                store(right, unused, nothing)
            _add_products(states, left, matrices[model], right, pairs[model])


@helper
def _is_lifted(states: Sized, lifts: Floats, t: int) -> bool:
    is_lifted = False
    for lane in range(lanes(states)):
        is_lifted |= entry(lifts, t * lanes(states) + lane) > 0.0
    return is_lifted


@helper
def _undo_lift(states: Sized, lifts: Floats, t: int, left: Floats) -> None:
    """A lift too great for a float leaves 0, and so leaves those pairs to `add_missed_pairs`."""
    for lane in range(lanes(states)):
        lifted = entry(lifts, t * lanes(states) + lane)
        if lifted > 0.0:
            factor = math.exp(lifted) if lifted < SAFE_LIFT else 0.0
            for i in range(len(states)):
                left[i * lanes(states) + lane] *= factor


@helper
def _multiply(states: Sized, table: Floats, index: int, row: Row) -> None:
    store(table, index, load(states, table, index) * row)


@helper
def _add(states: Sized, totals: Floats, index: int, row: Row) -> None:
    store(totals, index, load(states, totals, index) + row)


@helper
def _add_products(
    states: Sized, left: Floats, matrix: Floats, right: Floats, pairs: Floats
) -> None:
    for i in range(len(states)):
        products = load(states, right, 0) * spread(states, left, 0, i)
        for k in range(1, BLOCK):
            products = products + load(states, right, k) * spread(states, left, k, i)
        _add(states, pairs, i, products * load(states, matrix, i))
