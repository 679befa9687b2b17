"""The weighted mean and variance of numeric data, in one pass."""

from collections.abc import Sized

from hmmviz.kernels.dispatch import Kernel
from hmmviz.kernels.rows import load, scratch, store
from hmmviz.kernels.types import Flags1, In1, In3, Out1

LEAST_WEIGHT = 1e-290  # a denormal total has too few digits to divide by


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
