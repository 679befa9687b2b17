"""A random walk along a Markov chain."""

from collections.abc import Sized

from hmmviz.kernels.dispatch import Kernel
from hmmviz.kernels.types import In1, In2, OutIndices


@Kernel
def walk(states: Sized, cumulative: In2, draws: In1, restart: bool, path: OutIndices) -> int:
    """Fill `path` and return its length. Row N of `cumulative` is the start, column N the end.

    With `restart`, an end is written to the path as N, and a new sequence follows it.
    """
    n = state = len(states)
    for t in range(len(draws)):
        row, state = cumulative[state], 0
        for j in range(n):
            state += draws[t] >= row[j]
        if state == n and not restart:
            return t
        path[t] = state
    return len(draws)
