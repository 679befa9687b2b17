"""Lay log-likelihoods out for the recursions."""

import math
from collections.abc import Sized

import numpy as np

from hmmviz.kernels.dispatch import side_by_side
from hmmviz.kernels.rows import lanes
from hmmviz.kernels.types import In3, Out1, Out2


@side_by_side
def subtract_peaks(states: Sized, logs: In3, relative: Out1, peaks: Out2) -> None:
    """Turn models × states × values into models × values × states, less each value's maximum.

    `relative` is flat and its index unsigned, so that the compiler can take several values at once.
    """
    n, side, count = len(states), lanes(states), logs.shape[2]
    for model in range(len(logs)):
        given, taken = logs[model], relative[model * count * n * side :]
        for value in range(count):
            for lane in range(side):
                peak = given[lane, value]
                for i in range(1, n):
                    peak = max(peak, given[i * side + lane, value])
                peaks[model * side + lane, value] = peak = peak if peak > -math.inf else 0.0
                for i in range(n):
                    place = np.uint64((value * n + i) * side + lane)
                    taken[place] = given[i * side + lane, value] - peak
