"""The two passes over numeric data that NumPy would need many temporary arrays for."""

import math
from collections.abc import Sized

from hmmviz.kernels.dispatch import Kernel
from hmmviz.kernels.rows import load, scratch, store
from hmmviz.kernels.types import Flags1, In1, In2, In3, Out1, Out2

LOG_TWO_PI = math.log(2 * math.pi)
LEAST_WEIGHT = 1e-290  # a denormal total has too few digits to divide by


@Kernel
def normal_logs(columns: In2, means: In2, variances: In2, logs: Out2) -> None:
    """Each state's log density of each step, in independent columns. NaN is left out."""
    for state in range(len(logs)):
        for d in range(len(columns)):
            mean, slope = means[state, d], -0.5 / variances[state, d]
            peak = -0.5 * (LOG_TWO_PI + math.log(variances[state, d]))
            values, total = columns[d], logs[state]
            for k in range(len(values)):
                apart = values[k] - mean
                term = apart * apart * slope + peak if apart == apart else 0.0
                total[k] = total[k] + term if d else term


@Kernel
def fit_moments(
    states: Sized, weights: In3, values: In1, free_means: Flags1, means: Out1, variances: Out1
) -> float:
    """Set each of R·N states' weighted mean, if it is free, and its variance about that.

    NaN is left out, and a state with no weight is left as it is. Returns the largest |value|.
    """
    n, sums, largest = len(states), scratch(states, 3), 0.0
    for model in range(len(weights)):
        # Squares about the old mean lose digits if it is far from the new one. Then go again.
        for _ in range(2):
            mean = load(states, means, model)
            count = moment = squares = mean * 0.0
            for k in range(len(values)):
                if values[k] == values[k]:
                    weight, apart = load(states, weights[model], k), mean - values[k]
                    count, moment = count + weight, moment + weight * values[k]
                    squares = squares + weight * apart * apart
                    largest = max(largest, abs(values[k]))
            store(sums, 0, count)
            store(sums, 1, moment)
            store(sums, 2, squares)
            is_accurate = True
            for i in range(n):
                state, old = model * n + i, means[model * n + i]
                if sums[0, i] > LEAST_WEIGHT:
                    means[state] = sums[1, i] / sums[0, i] if free_means[state] else old
                    moved = (means[state] - old) ** 2
                    variances[state] = sums[2, i] / sums[0, i] - moved
                    is_accurate &= moved <= variances[state]
            if is_accurate:
                break
    return largest
