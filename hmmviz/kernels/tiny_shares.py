"""The entries of γ and ξ that products of plain floats get wrong, redone in logs for `gather`."""

import math
from collections.abc import Sized

from hmmviz.arrays import Floats, Ints
from hmmviz.kernels.dispatch import helper, inlined
from hmmviz.kernels.rows import (
    Row,
    all_above,
    entry,
    in_place_of_zeros,
    lanes,
    larger,
    load,
    log_bound,
    own,
    smaller,
)
from hmmviz.kernels.wide import log_add, log_of, log_weight_of, plain

SAFE_TOTAL = 1e-130
SAFE_TERM = 1e-290
LOG_ZERO = -746.0  # exp of anything lower is 0
NEGLIGIBLE = LOG_ZERO + math.log(SAFE_TOTAL)  # such a term's share of a safe total is 0
UNSEEN = 1e-25  # so small a part of a sum does not change it, even if every step adds one

Passes = tuple[Floats, Floats, Floats, Floats, Floats, Ints]  # α, β, lifts, weights, logs, rows


@inlined
def has_safe_total(scale: Row) -> bool:
    return all_above(scale * -1.0, -0.5 / SAFE_TOTAL)


@inlined
def margins(states: Sized, passes: Passes, t: int, least: Row, emitted: Row, scale: Row) -> Row:
    """Above 0 for each share of a safe total that is accurate as a float, or as good as 0.

    `least` is the lesser of α and β, where a deep number is read as 0.
    """
    if all_above(smaller(least, emitted), SAFE_TERM):
        return least
    alphas, betas, _, _, log_weights, rows = passes
    log_weight = load(states, log_weights, entry(rows, t))
    # A weight that stands for its own log is exact, and this takes even 5e-324 above SAFE_TERM.
    least = smaller(least, larger(emitted, log_weight * 1e300))
    alpha = in_place_of_zeros(load(states, alphas, t), -math.inf)
    beta = in_place_of_zeros(load(states, betas, t), -math.inf)
    log_share = log_bound(alpha) + log_bound(beta) + log_bound(log_weight) + log_bound(scale)
    return larger(least - SAFE_TERM, log_share * -1.0 + LOG_ZERO)


@inlined
def mend_gamma(states: Sized, passes: Passes, t: int, gamma: Floats, trusted: Floats) -> None:
    """Redo γ. `trusted` comes as the margins, and gets 1 where the float stands, or else 0."""
    alphas, betas, _, weights, log_weights, rows = passes
    row = entry(rows, t)
    for lane in range(lanes(states)):
        _mend(
            own(states, alphas[t], lane), own(states, weights[row], lane),
            own(states, log_weights[row], lane), own(states, betas[t], lane),
            own(states, gamma, lane), own(states, trusted, lane),
        )  # fmt: skip


@inlined
def _mend(
    alpha: Floats, weight: Floats, log_weight: Floats, beta: Floats, gamma: Floats, trusted: Floats
) -> None:
    whole = 0.0
    for i in range(len(gamma)):
        whole += plain(alpha[i]) * weight[i] * plain(beta[i])
    for i in range(len(gamma)):
        trusted[i] = trusted[i] > 0.0 and whole > SAFE_TOTAL
    if whole <= SAFE_TOTAL:
        _all_in_logs(alpha, log_weight, beta, gamma)
        return
    for i in range(len(gamma)):
        if not trusted[i]:
            log_product = log_of(alpha[i]) + log_weight_of(log_weight[i]) + log_of(beta[i])
            gamma[i] = math.exp(log_product - math.log(whole)) if log_product > NEGLIGIBLE else 0.0


@helper
def gamma_in_logs(states: Sized, passes: Passes, t: int, gamma: Floats) -> None:
    alphas, betas, _, _, log_weights, rows = passes
    for lane in range(lanes(states)):
        alpha, beta = own(states, alphas[t], lane), own(states, betas[t], lane)
        _all_in_logs(alpha, own(states, log_weights[rows[t]], lane), beta, own(states, gamma, lane))


@helper
def _all_in_logs(alpha: Floats, log_weight: Floats, beta: Floats, gamma: Floats) -> None:
    log_whole, whole = -math.inf, 0.0
    for i in range(len(gamma)):
        gamma[i] = log_of(alpha[i]) + log_weight_of(log_weight[i]) + log_of(beta[i])
        log_whole = log_add(log_whole, gamma[i])
    for i in range(len(gamma)):
        counts = gamma[i] > -math.inf and gamma[i] - log_whole > LOG_ZERO
        gamma[i] = math.exp(gamma[i] - log_whole) if counts else 0.0
        whole += gamma[i]
    if whole > 0.0:  # huge logs are coarse, so the shares can miss 1 by more than rounding
        for i in range(len(gamma)):
            gamma[i] /= whole


@inlined
def add_missed_pairs(
    states: Sized,
    passes: Passes,
    t: int,
    gammas: Floats,
    left: Floats,
    right: Floats,
    log_matrix: Floats,
    pairs: Floats,
) -> None:
    """Add what a zero in left × A × right leaves out of ξ. `gammas` are of steps t − 1 and t.

    ξₜ₋₁(i, j) = γₜ₋₁(i) × aᵢⱼ bⱼ(oₜ) βₜ(j) / βₜ₋₁(i), which is at most either step's γ.
    """
    _, betas, lifts, _, log_weights, rows = passes
    side = lanes(states)
    for origin in range(len(states) * side):
        if gammas[0, origin] == 0.0:
            continue
        i, lane = divmod(origin, side)
        for j in range(len(states)):
            target = j * side + lane
            matters = min(gammas[0, origin], gammas[1, target]) > UNSEEN * pairs[i, target]
            is_missed = (left[origin] == 0.0) | (right[target] == 0.0)
            if is_missed & matters & (log_matrix[i, target] > -math.inf):
                onward = log_of(betas[t, target]) + log_weight_of(log_weights[rows[t], target])
                whole = log_of(betas[t - 1, origin]) - lifts[(t - 1) * side + lane]
                share = math.exp(min(onward + log_matrix[i, target] - whole, 0.0))
                pairs[i, target] += gammas[0, origin] * share
