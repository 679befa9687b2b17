"""The best path through δ. Back-pointers are found only where a path needs them."""

from collections.abc import Sized

import numpy as np

from hmmviz.arrays import Floats, Ints
from hmmviz.kernels.dispatch import Kernel, helper, inlined
from hmmviz.kernels.rows import (
    Row,
    entry,
    first_at_least,
    greatest,
    load,
    scratch,
)
from hmmviz.kernels.types import In1, In2, OutIndices

TIE = 1e-14  # logs this close, relative to their size, differ only by rounding
RUNS = 8  # of steps, taken in turns


@helper
def tie_threshold(best: float) -> float:
    """For logs that are at most 0."""
    return best * (1.0 + TIE) - TIE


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
