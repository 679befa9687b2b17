"""exp for long arrays of logs. NumPy's is scalar on most processors, and five times slower."""

import math

import numpy as np

from hmmviz.arrays import Floats
from hmmviz.kernels.dispatch import Kernel
from hmmviz.kernels.threads import BLOCK, in_blocks
from hmmviz.kernels.types import In1, Out1

WORTH_IT = 4000
LOWEST = -708.0  # below it the result is not a normal float
LOG_2_HIGH, LOG_2_LOW = 0.6931471803691238, 1.9082149292705877e-10  # k × the first is exact
ROUNDER = 1.5 * 2**52  # adding it rounds to a whole number, which the float's last bits then hold
TAYLOR = tuple(1 / math.factorial(k) for k in range(14))


def exponential(logs: Floats) -> Floats:
    """For logs that are at most 0. Results too small to be normal floats may be 0."""
    if logs.size < WORTH_IT:
        return np.exp(logs)
    flat, result = logs.ravel(), np.empty(logs.size)
    if logs.size <= BLOCK:
        _exponentiate(flat, result, steps=logs.size)
    else:
        in_blocks(lambda k: _exponentiate(flat[k], result[k], steps=BLOCK), logs.size, BLOCK)
    return result.reshape(logs.shape)


@Kernel
def _exponentiate(logs: In1, result: Out1) -> None:
    """eˣ = 2ᵏ eʳ, with r within ½ log 2 of 0, where the series is exact to rounding."""
    for i in range(len(logs)):
        x = max(logs[i], LOWEST)
        rounded = x * (1 / math.log(2)) + ROUNDER
        k = rounded - ROUNDER
        r = x - k * LOG_2_HIGH - k * LOG_2_LOW
        # Four terms at a time, as in Estrin's scheme: term by term, each would wait for the last.
        square, series = r * r, TAYLOR[12] + TAYLOR[13] * r
        for j in (8, 4, 0):
            low, high = TAYLOR[j] + TAYLOR[j + 1] * r, TAYLOR[j + 2] + TAYLOR[j + 3] * r
            series = series * (square * square) + (low + high * square)
        exponent = (np.float64(rounded).view(np.int64) + 1023) << 52
        result[i] = series * np.int64(exponent).view(np.float64) if logs[i] > LOWEST else 0.0
