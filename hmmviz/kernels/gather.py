"""Combine a forward and a backward sweep into γ, and into sums of ξ without storing ξ."""

import math
from collections.abc import Sized

from hmmviz.arrays import Floats
from hmmviz.kernels.dispatch import Kernel, helper
from hmmviz.kernels.rows import Row, all_above, entry, larger, likely, load, scratch, store, total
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
    careful = scratch(states, 1)[0]
    left, right = scratch(states, BLOCK), scratch(states, BLOCK)
    nothing = load(states, starts, 0) * 0.0
    for model in range(len(matrices)):
        alpha, beta, lift = forward[model], backward[model], lifts[model]
        weight, log_weight, occupied = weights[model], log_weights[model], occupancy[model]
        held = 0
        for sequence in range(len(bounds) - 1):
            first, after = bounds[sequence], bounds[sequence + 1]
            was_safe, gamma = False, nothing
            for t in range(max(first, begin), min(after, stop)):
                row = entry(rows, t)
                emitted, later = load(states, weight, row), larger(load(states, beta, t), 0.0)
                so_far = larger(load(states, alpha, t), 0.0) * emitted
                gamma = so_far * later
                whole = total(gamma)
                safe = likely(all_above(gamma, SAFE_TOTAL)) or _is_safe(
                    alpha[t], weight[row], log_weight[row], beta[t], whole
                )
                scale = 1.0 / whole if safe else 0.0
                gamma = gamma * scale
                if not safe:
                    _gamma_in_logs(alpha[t], log_weight[row], beta[t], careful)
                    gamma = load(states, careful, 0)
                if by_step:
                    store(occupied, t, gamma)
                else:
                    _add(states, occupied, row, gamma)
                if not with_pairs:
                    continue

                # ξ is left × A × right. Row `held` of left was filled by the step before.
                if likely(safe and was_safe):
                    store(right, held, emitted * later)
                    held += 1
                    if held == BLOCK:
                        _add_products(states, left, matrices[model], right, pairs[model])
                        held = 0
                elif t == first:
                    _add(states, starts, model, gamma)
                else:
                    _add_pair_in_logs(
                        alpha[t - 1], log_weight[rows[t - 1]], beta[t - 1], lift[t - 1],
                        log_matrices[model], log_weight[row], beta[t], careful, pairs[model],
                    )  # fmt: skip
                was_safe = safe
                if not likely(entry(lift, t) == 0.0):
                    was_safe &= lift[t] < SAFE_LIFT
                    scale *= math.exp(min(lift[t], SAFE_LIFT))
                store(left, held, so_far * scale)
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
        products = load(states, right, 0) * left[0, i]
        for k in range(1, BLOCK):
            products = products + load(states, right, k) * left[k, i]
        _add(states, pairs, i, products * load(states, matrix, i))


@helper
def _is_safe(alpha: Floats, weight: Floats, log_weight: Floats, beta: Floats, whole: float) -> bool:
    """Whether each product is either accurate as a float, or 0 in logs too."""
    safe = whole > SAFE_TOTAL
    for i in range(len(alpha)):
        accurate = plain(alpha[i]) * weight[i] * plain(beta[i]) > SAFE_TERM
        safe &= accurate | (min(alpha[i], 0.0) + log_weight[i] + min(beta[i], 0.0) < NEGLIGIBLE)
    return safe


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
