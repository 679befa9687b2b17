"""The max-product recursion, in logs. Back-pointers are found only where a path needs them."""

from collections.abc import Sized

import numpy as np

from hmmviz.arrays import Floats, Ints
from hmmviz.kernels.dispatch import Kernel, helper, inlined
from hmmviz.kernels.rows import (
    VERY_FEW,
    Row,
    entry,
    first_at_least,
    greatest,
    larger,
    load,
    scratch,
    store,
)
from hmmviz.kernels.types import In1, In2, Indices, Out2, OutIndices

TIE = 1e-14  # logs this close, relative to their size, differ only by rounding
RUNS = 8


@helper
def tie_threshold[Scores: (float, Row)](best: Scores) -> Scores:
    """For logs that are at most 0."""
    return best * (1.0 + TIE) - TIE


@Kernel
def fill_delta(
    states: Sized,
    log_start: In1,
    log_matrix: In2,
    log_end: In1,
    log_weight: In2,
    peaks: In1,
    rows: Indices,
    goes_on: bool,
    delta: Out2,
    path: OutIndices,
) -> float:
    """Fill δ, without the weights' peaks, and the path's last state. Returns the peaks' sum.

    If it `goes_on` from earlier steps, `log_start` is δ's first row, whose peak is theirs.
    """
    early, before = len(states) <= VERY_FEW, scratch(states, 1)
    best, taken_out = load(states, log_start, 0), 0.0
    if not goes_on:
        best, taken_out = best + load(states, log_weight, rows[0]), peaks[rows[0]]
    store(delta, 0, best)
    for t in range(1, len(rows)):
        row = entry(rows, t)
        emitted = load(states, log_weight, row)
        store(before, 0, best)
        move = load(states, log_matrix, 0)
        best = (move + emitted if early else move) + before[0, 0]
        for i in range(1, len(states)):
            move = load(states, log_matrix, i)
            best = larger((move + emitted if early else move) + before[0, i], best)
        best = best if early else best + emitted
        store(delta, t, best)
        taken_out += entry(peaks, row)
    path[-1] = winner(load(states, delta, len(rows) - 1) + load(states, log_end, 0))
    return taken_out


@Kernel
def backtrace(states: Sized, delta: In2, log_into: In2, step: int, path: OutIndices) -> None:
    """Complete `path` before `step`. `log_into` is the transpose of log A.

    Each step waits for the one after, so several runs of steps are traced in turns, from guesses.
    The true path is then followed into each run only until it joins the one that is there.
    """
    length = step // RUNS
    for run in range(RUNS if length else 0):
        last = (run + 1) * length - 1
        path[last] = winner(load(states, delta, last))
    for k in range(length - 2, -1, -1):
        for run in range(RUNS):
            t = run * length + k
            path[np.uint64(t)] = _pointer(states, delta, log_into, path, t)
    t = step - 1
    while t >= 0:
        state = _pointer(states, delta, log_into, path, t)
        has_joined, path[t] = t < RUNS * length and path[t] == state, state
        t = (t - t % length if has_joined else t) - 1


@inlined
def _pointer(states: Sized, delta: Floats, log_into: Floats, path: Ints, t: int) -> int:
    return winner(load(states, delta, t) + load(states, log_into, entry(path, t + 1)))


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
