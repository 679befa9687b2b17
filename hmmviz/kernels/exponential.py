"""exp for long arrays of logs. NumPy's is scalar on most processors, and five times slower."""

import math
from collections.abc import Sized

import numpy as np

from hmmviz.arrays import Floats
from hmmviz.kernels.dispatch import Kernel
from hmmviz.kernels.types import In1, Out1

WORTH_IT = 4000
LOWEST = -708.0  # below it the result is not a normal float
LOG_2_HIGH, LOG_2_LOW = 0.6931471803691238, 1.9082149292705877e-10  # k × the first is exact
TAYLOR = tuple(1 / math.factorial(k) for k in range(13, -1, -1))


def exponential(logs: Floats) -> Floats:
    """For logs that are at most 0. Results too small to be normal floats may be 0."""
    if logs.size < WORTH_IT:
        return np.exp(logs)
    result = np.empty(logs.shape)
    _exponentiate(1, logs.size, logs.ravel(), result.ravel())
    return result


@Kernel
def _exponentiate(states: Sized, logs: In1, result: Out1) -> None:
    """eˣ = 2ᵏ eʳ, with r within ½ log 2 of 0, where the series is exact to rounding."""
    for i in range(len(logs)):
        x = max(logs[i], LOWEST)
        k = np.int32(x * (1 / math.log(2)) - 0.5)
        r = x - k * LOG_2_HIGH - k * LOG_2_LOW
        series = 0.0
        for coefficient in TAYLOR:
            series = series * r + coefficient
        power = np.int64((np.int64(k) + 1023) << 52).view(np.float64)
        result[i] = series * power if logs[i] > LOWEST else 0.0
