"""Combine a forward and a backward sweep into γ, and into sums of ξ without storing ξ."""

import math
from collections.abc import Sized

from hmmviz.arrays import Floats
from hmmviz.kernels.dispatch import Kernel, helper
from hmmviz.kernels.rows import (
    Row,
    all_above,
    entry,
    lanes,
    larger,
    likely,
    load,
    over_total,
    own,
    scratch,
    spread,
    store,
)
from hmmviz.kernels.types import In2, In3, Indices, Out2, Out3
from hmmviz.kernels.wide import log_add, log_of, plain

SAFE_TOTAL = 1e-130
SAFE_TERM = 1e-290
SAFE_LIFT = 200.0
LOG_ZERO = -746.0  # exp of anything lower is 0
NEGLIGIBLE = LOG_ZERO + math.log(SAFE_TOTAL)  # such a term's share of a safe total is 0
BLOCK = 8  # pairs are added this many steps at a time, to pass over the N×N sums less often


@Kernel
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
    careful, left, right = scratch(states, 1)[0], scratch(states, BLOCK), scratch(states, BLOCK)
    nothing = load(states, starts, 0) * 0.0
    for model in range(len(matrices)):
        alpha, beta, lift = forward[model], backward[model], lifts[model]
        weight, log_weight, occupied = weights[model], log_weights[model], occupancy[model]
        held = 0
        store(left, 0, nothing)
        for sequence in range(len(bounds) - 1):
            first, after = bounds[sequence], bounds[sequence + 1]
            was_unsafe, gamma = -1, nothing  # a bit for each lane
            for t in range(max(first, begin), min(after, stop)):
                row, unsafe = entry(rows, t), 0
                emitted, later = load(states, weight, row), larger(load(states, beta, t), 0.0)
                so_far = larger(load(states, alpha, t), 0.0) * emitted
                products = so_far * later
                scale = over_total(states, products, SAFE_TOTAL)
                gamma = products * scale
                if not likely(all_above(products, SAFE_TOTAL)):
                    store(careful, 0, gamma)
                    unsafe = _mend(states, alpha[t], weight[row], log_weight[row], beta[t], careful)
                    gamma = load(states, careful, 0)
                if by_step:
                    store(occupied, t, gamma)
                else:
                    _add(states, occupied, row, gamma)
                if not with_pairs:
                    continue

                # ξ is left × A × right. Row `held` of left was filled by the step before.
                store(right, held, emitted * later)
                if not likely(unsafe | was_unsafe == 0):
                    if t == first:
                        _add(states, starts, model, gamma)
                        store(right, held, nothing)
                    for lane in range(lanes(states) * (t > first)):
                        if (unsafe | was_unsafe) >> lane & 1:
                            _scale(own(states, right[held], lane), 0.0)
                            _add_pair_in_logs(
                                own(states, alpha[t - 1], lane),
                                own(states, log_weight[rows[t - 1]], lane),
                                own(states, beta[t - 1], lane), own(states, lift, lane)[t - 1],
                                own(states, log_matrices[model], lane),
                                own(states, log_weight[row], lane), own(states, beta[t], lane),
                                own(states, careful, lane), own(states, pairs[model], lane),
                            )  # fmt: skip
                held, was_unsafe = held + 1, unsafe
                if held == BLOCK:
                    _add_products(states, left, matrices[model], right, pairs[model])
                    held = 0
                store(left, held, so_far * scale)
                for lane in range(lanes(states)):
                    lifted = entry(lift, t * lanes(states) + lane)
                    if not likely(lifted == 0.0):
                        was_unsafe |= (lifted >= SAFE_LIFT) << lane
                        _scale(own(states, left[held], lane), math.exp(min(lifted, SAFE_LIFT)))
            if after <= stop:
                _add(states, ends, model, gamma)
        if held:
            for unused in range(held, BLOCK):
                store(left, unused, nothing)
                store(right, unused, nothing)
            _add_products(states, left, matrices[model], right, pairs[model])


@helper
def _scale(values: Floats, factor: float) -> None:
    for i in range(len(values)):
        values[i] *= factor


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


@helper
def _mend(
    states: Sized, alpha: Floats, weight: Floats, log_weight: Floats, beta: Floats, gamma: Floats
) -> int:
    """Redo in logs each model's γ that floats cannot be trusted with. Returns a bit for each."""
    unsafe = 0
    for lane in range(lanes(states)):
        before, later = own(states, alpha, lane), own(states, beta, lane)
        logs = own(states, log_weight, lane)
        if not _is_safe(before, own(states, weight, lane), logs, later):
            _gamma_in_logs(before, logs, later, own(states, gamma, lane))
            unsafe |= 1 << lane
    return unsafe


@helper
def _is_safe(alpha: Floats, weight: Floats, log_weight: Floats, beta: Floats) -> bool:
    """Whether each product is either accurate as a float, or 0 in logs too."""
    safe, whole = True, 0.0
    for i in range(len(alpha)):
        product = plain(alpha[i]) * weight[i] * plain(beta[i])
        is_zero = min(alpha[i], 0.0) + log_weight[i] + min(beta[i], 0.0) < NEGLIGIBLE
        safe, whole = safe & ((product > SAFE_TERM) | is_zero), whole + product
    return safe and whole > SAFE_TOTAL


@helper
def _log_products(alpha: Floats, log_weight: Floats, beta: Floats, products: Floats) -> float:
    """Fill `products` with log αβ, and return the log of their sum."""
    whole = -math.inf
    for i in range(len(alpha)):
        products[i] = log_of(alpha[i]) + log_weight[i] + log_of(beta[i])
        whole = log_add(whole, products[i])
    return whole


@helper
def _gamma_in_logs(alpha: Floats, log_weight: Floats, beta: Floats, gamma: Floats) -> None:
    log_whole = _log_products(alpha, log_weight, beta, gamma)
    whole = 0.0
    for i in range(len(gamma)):
        counts = gamma[i] > -math.inf and gamma[i] - log_whole > LOG_ZERO
        gamma[i] = math.exp(gamma[i] - log_whole) if counts else 0.0
        whole += gamma[i]
    if whole > 0.0:  # huge logs are coarse, so the shares can miss 1 by more than rounding
        for i in range(len(gamma)):
            gamma[i] /= whole


@helper
def _add_pair_in_logs(
    alpha: Floats,
    log_weight: Floats,
    beta: Floats,
    lift: float,
    log_matrix: Floats,
    next_log_weight: Floats,
    next_beta: Floats,
    gamma: Floats,
    pairs: Floats,
) -> None:
    """ξₜ(i, j) = γₜ(i) × aᵢⱼ bⱼ(oₜ₊₁) βₜ₊₁(j) / βₜ(i)."""
    _gamma_in_logs(alpha, log_weight, beta, gamma)
    for i in range(len(gamma)):
        if gamma[i] > 0.0:
            log_beta = log_of(beta[i]) - lift
            for j in range(len(gamma)):
                if log_matrix[i, j] > -math.inf:
                    onward = log_of(next_beta[j]) + next_log_weight[j] + log_matrix[i, j]
                    pairs[i, j] += gamma[i] * math.exp(min(onward - log_beta, 0.0))
