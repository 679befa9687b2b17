"""The max-product recursion, in logs. Back-pointers are found only where a path needs them."""

import math
from collections.abc import Sized

from hmmviz.arrays import Floats
from hmmviz.kernels.dispatch import Kernel, helper, scratch
from hmmviz.kernels.types import In1, In2, Indices, Out2, OutIndices

TIE = 1e-14  # logs this close, relative to their size, differ only by rounding


@helper
def tie_threshold(best: float) -> float:
    return best - TIE * (1.0 + abs(best))


@Kernel
def fill_delta(
    states: Sized, log_start: In1, log_matrix: In2, log_weight: In2, rows: Indices, delta: Out2
) -> None:
    n = len(states)
    carried, best = scratch(states, 1)[0], scratch(states, 1)[0]
    for j in range(n):
        best[j] = log_start[j]
    for t in range(len(rows)):
        row = rows[t]
        for j in range(n):
            carried[j] = best[j] + log_weight[row, j]
        for j in range(n):
            delta[t, j] = carried[j]
            best[j] = carried[0] + log_matrix[0, j]
        for i in range(1, n):
            for j in range(n):
                candidate = carried[i] + log_matrix[i, j]
                best[j] = candidate if candidate > best[j] else best[j]


@Kernel
def backtrace(states: Sized, delta: In2, log_into: In2, step: int, path: OutIndices) -> None:
    """Complete `path` before `step`. Row j of `log_into` is column j of log A."""
    state = path[step]
    for t in range(step - 1, -1, -1):
        state = winner(len(states), delta[t], log_into[state])
        path[t] = state


@helper
def winner(n: int, delta: Floats, log_onward: Floats) -> int:
    """The lowest state among those that tie for the best way onward."""
    threshold = tie_threshold(_best(n, delta, log_onward))
    state = 0
    for i in range(n - 1, -1, -1):
        state = i if delta[i] + log_onward[i] >= threshold else state
    return state


@helper
def _best(n: int, delta: Floats, log_onward: Floats) -> float:
    best = -math.inf
    for i in range(n):
        candidate = delta[i] + log_onward[i]
        best = candidate if candidate > best else best
    return best


@Kernel
def count_ties(states: Sized, delta: In2, log_into: In2, log_end: In1) -> float:
    """How many paths tie for best, up to 10³⁰⁰."""
    n = len(states)
    ways, earlier = scratch(states, 1)[0], scratch(states, 1)[0]
    for i in range(n):
        ways[i] = 1.0 if i == 0 else 0.0
    for t in range(len(delta) - 1, -1, -1):
        for i in range(n):
            earlier[i] = 0.0
        for j in range(n):
            if ways[j] > 0.0:
                log_onward = log_end if t == len(delta) - 1 else log_into[j]
                threshold = tie_threshold(_best(n, delta[t], log_onward))
                for i in range(n):
                    earlier[i] += ways[j] if delta[t, i] + log_onward[i] >= threshold else 0.0
        for i in range(n):
            ways[i] = min(earlier[i], 1e300)
    total = 0.0
    for i in range(n):
        total += ways[i]
    return min(total, 1e300)
