"""Lay log-likelihoods out for the recursions."""

import math
from collections.abc import Sized

from hmmviz.kernels.dispatch import Kernel
from hmmviz.kernels.types import In3, Out2, Out3


@Kernel
def subtract_peaks(states: Sized, logs: In3, relative: Out3, peaks: Out2) -> None:
    """Turn models × states × values into models × values × states, less each value's maximum."""
    for model in range(logs.shape[0]):
        for value in range(logs.shape[2]):
            peak = -math.inf
            for i in range(len(states)):
                peak = max(peak, logs[model, i, value])
            peaks[model, value] = peak = peak if peak > -math.inf else 0.0
            for i in range(len(states)):
                relative[model, value, i] = logs[model, i, value] - peak
