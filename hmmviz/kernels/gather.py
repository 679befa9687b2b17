"""Combine a forward and a backward sweep into γ, and into sums of ξ without storing ξ."""

import math
from collections.abc import Sized

from hmmviz.arrays import Floats
from hmmviz.kernels.dispatch import Kernel, helper, scratch
from hmmviz.kernels.types import In2, In3, Indices, Out2, Out3
from hmmviz.kernels.wide import log_add, log_of, plain

SAFE_TOTAL = 1e-130
SAFE_TERM = 1e-290
SAFE_LIFT = 200.0
LOG_ZERO = -746.0  # exp of anything lower is 0
NEGLIGIBLE = LOG_ZERO + math.log(SAFE_TOTAL)  # such a term's share of a safe total is 0
BLOCK = 4  # pairs are added this many steps at a time, to pass over the N×N sums less often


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
    spare: Out2,
) -> None:
    """Add up γ and ξ over the steps from `begin` to `stop`, each with the pair that leads to it.

    γₜ is written to row t of `occupancy` if `by_step`, and otherwise added to its symbol's row.
    `spare` is N×N working space.
    """
    n = len(states)
    gamma, leaving = scratch(states, 1)[0], scratch(states, 1)[0]
    careful = scratch(states, 1)[0]
    left, right = scratch(states, BLOCK), scratch(states, BLOCK)
    for model in range(len(matrices)):
        alpha, beta, lift = forward[model], backward[model], lifts[model]
        weight, log_weight, occupied = weights[model], log_weights[model], occupancy[model]
        _fill(spare, 0.0)
        held = 0
        for sequence in range(len(bounds) - 1):
            first, last = bounds[sequence], bounds[sequence + 1] - 1
            was_safe = False
            for t in range(max(first, begin - 1), min(last + 1, stop)):
                row = rows[t]
                total, small = 0.0, False
                for i in range(n):
                    gamma[i] = plain(alpha[t, i]) * weight[row, i] * plain(beta[t, i])
                    total += gamma[i]
                    small |= gamma[i] < SAFE_TOTAL
                safe = not small or _is_safe(alpha[t], weight[row], log_weight[row], beta[t], total)
                scale = 1.0 / total if safe else 0.0
                for i in range(n):
                    gamma[i] *= scale
                if not safe:
                    _gamma_in_logs(alpha[t], log_weight[row], beta[t], careful)
                    for i in range(n):
                        gamma[i] = careful[i]

                if t >= begin:
                    for i in range(n):
                        if by_step:
                            occupied[t, i] = gamma[i]
                        else:
                            occupied[row, i] += gamma[i]
                    if t == first:
                        _add(n, gamma, starts[model])
                    if t == last:
                        _add(n, gamma, ends[model])
                if not with_pairs:
                    continue

                if t > first and t >= begin:
                    if safe and was_safe:
                        for i in range(n):
                            left[held, i] = leaving[i]
                            right[held, i] = weight[row, i] * plain(beta[t, i])
                        held += 1
                        if held == BLOCK:
                            _add_products(n, left, right, BLOCK, spare)
                            held = 0
                    else:
                        _add_pair_in_logs(
                            alpha[t - 1], log_weight[rows[t - 1]], beta[t - 1], lift[t - 1],
                            log_matrices[model], log_weight[row], beta[t], careful, pairs[model],
                        )  # fmt: skip
                was_safe = safe and lift[t] < SAFE_LIFT
                if was_safe and lift[t] != 0.0:
                    scale *= math.exp(lift[t])
                for i in range(n):
                    leaving[i] = plain(alpha[t, i]) * weight[row, i] * scale
        _add_products(n, left, right, held, spare)
        for i in range(n):
            for j in range(n):
                pairs[model, i, j] += spare[i, j] * matrices[model, i, j]


@helper
def _fill(matrix: Floats, value: float) -> None:
    for i in range(matrix.shape[0]):
        for j in range(matrix.shape[1]):
            matrix[i, j] = value


@helper
def _add(n: int, values: Floats, totals: Floats) -> None:
    for i in range(n):
        totals[i] += values[i]


@helper
def _add_products(n: int, left: Floats, right: Floats, count: int, sums: Floats) -> None:
    for i in range(n):
        for j in range(n):
            total = sums[i, j]
            for k in range(count):
                total += left[k, i] * right[k, j]
            sums[i, j] = total


@helper
def _is_safe(alpha: Floats, weight: Floats, log_weight: Floats, beta: Floats, total: float) -> bool:
    """Whether each product is either accurate as a float, or 0 in logs too."""
    safe = total > SAFE_TOTAL
    for i in range(len(alpha)):
        accurate = plain(alpha[i]) * weight[i] * plain(beta[i]) > SAFE_TERM
        safe &= accurate | (min(alpha[i], 0.0) + log_weight[i] + min(beta[i], 0.0) < NEGLIGIBLE)
    return safe


@helper
def _log_products(alpha: Floats, log_weight: Floats, beta: Floats, products: Floats) -> float:
    """Fill `products` with log αβ, and return the log of their sum."""
    total = -math.inf
    for i in range(len(alpha)):
        products[i] = log_of(alpha[i]) + log_weight[i] + log_of(beta[i])
        total = log_add(total, products[i])
    return total


@helper
def _gamma_in_logs(alpha: Floats, log_weight: Floats, beta: Floats, gamma: Floats) -> None:
    log_total = _log_products(alpha, log_weight, beta, gamma)
    total = 0.0
    for i in range(len(gamma)):
        counts = gamma[i] > -math.inf and gamma[i] - log_total > LOG_ZERO
        gamma[i] = math.exp(gamma[i] - log_total) if counts else 0.0
        total += gamma[i]
    if total > 0.0:  # huge logs are coarse, so the shares can miss 1 by more than rounding
        for i in range(len(gamma)):
            gamma[i] /= total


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
