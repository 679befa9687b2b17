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
    left, right, careful = scratch(states, BLOCK), scratch(states, BLOCK), scratch(states, 2)
    nothing = load(states, starts, 0) * 0.0
    for model in range(len(matrices)):
        alpha, beta, lift = forward[model], backward[model], lifts[model]
        weight, log_weight, occupied = weights[model], log_weights[model], occupancy[model]
        passes = alpha, beta, lift, weight, log_weight, rows
        held = 0
        store(left, 0, nothing)
        for sequence in range(len(bounds) - 1):
            first, after = bounds[sequence], bounds[sequence + 1]
            had_doubt, gamma = True, nothing
            for t in range(max(first, begin), min(after, stop)):
                row = entry(rows, t)
                emitted, later = load(states, weight, row), larger(load(states, beta, t), 0.0)
                so_far = larger(load(states, alpha, t), 0.0) * emitted
                products = so_far * later
                scale = over_total(states, products, SAFE_TOTAL)
                earlier, gamma, has_doubt = gamma, products * scale, False
                if not likely(all_above(products, SAFE_TOTAL)):
                    has_doubt = not is_safe(states, passes, t, products, nothing + scale)
                if has_doubt:
                    store(careful, 0, gamma)
                    mend_gamma(states, passes, t, careful[0], careful[1])
                    gamma, trusted = load(states, careful, 0), load(states, careful, 1)
                    so_far, later = so_far * trusted, later * trusted
                if by_step:
                    store(occupied, t, gamma)
                else:
                    _add(states, occupied, row, gamma)
                if not with_pairs:
                    continue

                # ξ is left × A × right. Row `held` of left was filled by the step before.
                store(right, held, emitted * later)
                if not likely(not (has_doubt | had_doubt)):
                    if t == first:
                        _add(states, starts, model, gamma)
                        store(right, held, nothing)
                    else:
                        store(careful, 0, earlier)
                        store(careful, 1, gamma)
                        if t == begin:
                            gamma_in_logs(states, passes, t - 1, careful[0])
                        add_missed_pairs(
                            states, passes, t, careful, left[held], right[held],
                            log_matrices[model], pairs[model],
                        )  # fmt: skip
                held, had_doubt = held + 1, has_doubt
                if held == BLOCK:
                    _add_products(states, left, matrices[model], right, pairs[model])
                    held = 0
                store(left, held, so_far * scale)
                for lane in range(lanes(states)):
                    lifted = entry(lift, t * lanes(states) + lane)
                    if not likely(lifted == 0.0):
                        factor, had_doubt = math.exp(lifted) if lifted < SAFE_LIFT else 0.0, True
                        for i in range(len(states)):
                            left[held, i * lanes(states) + lane] *= factor
            if after <= stop:
                _add(states, ends, model, gamma)
        if held:
            for unused in range(held, BLOCK):
                store(left, unused, nothing)
                store(right, unused, nothing)
            _add_products(states, left, matrices[model], right, pairs[model])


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
