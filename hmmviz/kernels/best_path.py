"""The max-product recursion, in logs. Back-pointers are found only where a path needs them."""

from collections.abc import Sized

from hmmviz.kernels.dispatch import Kernel, helper
from hmmviz.kernels.rows import Row, first_at_least, greatest, larger, load, scratch, store
from hmmviz.kernels.types import In1, In2, Indices, Out2, OutIndices

TIE = 1e-14  # logs this close, relative to their size, differ only by rounding
FEW_STATES = 4


@helper
def tie_threshold(best: float) -> float:
    return best - TIE * (1.0 + abs(best))


@Kernel
def fill_delta(
    states: Sized,
    log_start: In1,
    log_matrix: In2,
    log_weight: In2,
    peaks: In1,
    rows: Indices,
    delta: Out2,
) -> float:
    """Fill δ without the peaks that were taken out of the weights, and return their sum."""
    taken_out = 0.0
    best, carried = load(states, log_start, 0), scratch(states, 1)
    for t in range(len(rows)):
        best = best + load(states, log_weight, rows[t])
        taken_out += peaks[rows[t]]
        store(delta, t, best)
        store(carried, 0, best)
        best = load(states, log_matrix, 0) + carried[0, 0]
        for i in range(1, len(states)):
            best = larger(load(states, log_matrix, i) + carried[0, i], best)
    return taken_out


@Kernel
def backtrace(states: Sized, delta: In2, log_into: In2, step: int, path: OutIndices) -> None:
    """Complete `path` before `step`. Row j of `log_into` is column j of log A."""
    state = int(path[step])
    for t in range(step - 1, -1, -1):
        if len(states) > FEW_STATES:
            state = winner(load(states, delta, t) + load(states, log_into, state))
        else:  # every pointer at once, two bits each, so that no step waits for the one before
            pointers = 0
            for j in range(len(states)):
                pointers |= winner(load(states, delta, t) + load(states, log_into, j)) << 2 * j
            state = pointers >> 2 * state & 3
        path[t] = state


@helper
def winner(candidates: Row) -> int:
    """The lowest state among those that tie for the best way onward."""
    return first_at_least(candidates, tie_threshold(greatest(candidates)))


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
                threshold = tie_threshold(
                    greatest(load(states, delta, t) + load(states, log_onward, 0))
                )
                for i in range(n):
                    earlier[i] += ways[j] if delta[t, i] + log_onward[i] >= threshold else 0.0
        for i in range(n):
            ways[i] = min(earlier[i], 1e300)
    total = 0.0
    for i in range(n):
        total += ways[i]
    return min(total, 1e300)
