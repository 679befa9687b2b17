"""The log-likelihoods of numbers, for which NumPy would need many calls and temporary arrays."""

import math
from collections.abc import Sized
from typing import Any

import numpy as np

from hmmviz.kernels.dispatch import Kernel, inlined, side_by_side
from hmmviz.kernels.peaks import store_relative
from hmmviz.kernels.rows import likely, load, log_gamma, scratch, store
from hmmviz.kernels.types import In1, In2, Out2, Out3, OutFlags

LOG_TWO_PI = math.log(2 * math.pi)


@Kernel
def normal_logs(columns: In2, means: In2, variances: In2, logs: Out2) -> None:
    """Each state's log density of each step, in independent columns. NaN is left out."""
    for state in range(len(logs)):
        for d in range(len(columns)):
            mean, (slope, height) = means[state, d], _parabola(variances[state, d])
            values, total = columns[d], logs[state]
            for k in range(len(values)):
                term = _normal_log(mean, slope, height, values[k])
                total[k] = total[k] + term if d else term


@side_by_side
def normal_weights(
    states: Sized, columns: In2, means: In2, variances: In2, relative: Out3, peaks: Out2
) -> None:
    """What `subtract_peaks` makes of `normal_logs`, with no table between them."""
    held = scratch(states, 3)
    for model in range(len(relative)):
        for d in range(len(columns)):
            for i in range(held.shape[1]):
                state = model * held.shape[1] + i
                held[0, i] = means[state, d]
                held[1, i], held[2, i] = _parabola(variances[state, d])
            curve = load(states, held, 0), load(states, held, 1), load(states, held, 2)
            values, table = columns[d], relative[model]
            for k in range(len(values)):
                logs = _normal_log(*curve, values[k])
                if d:
                    logs = logs + load(states, table, k)
                if d + 1 < len(columns):
                    store(table, k, logs)
                else:
                    store_relative(states, logs, model, k, relative, peaks)


@inlined
def _parabola(variance: float) -> tuple[float, float]:
    """The factor of the squared distance in the log density, and its height at the mean."""
    return -0.5 / variance, -0.5 * (LOG_TWO_PI + math.log(variance))


@inlined
def _normal_log(mean: Any, slope: Any, height: Any, value: float) -> Any:
    """For one state, or for a row of them."""
    apart = mean - value
    return apart * apart * slope + height if likely(value == value) else height - height


@Kernel
def poisson_logs(counts: In1, rates: In1, logs: Out2) -> None:
    """Each state's log probability of each count. NaN has logs of 0."""
    shared = logs[-1]  # the row that is written last
    for k in range(len(counts)):
        shared[k] = log_gamma(counts[k] + 1.0) if counts[k] > 0.0 else 0.0
    for state in range(len(rates)):
        rate, row = rates[state], logs[state]
        log_rate = math.log(rate) if rate > 0.0 else -math.inf
        for k in range(len(counts)):
            power = counts[k] * log_rate if counts[k] > 0.0 else 0.0
            row[k] = power - rate - shared[k] if counts[k] == counts[k] else 0.0


@Kernel
def flag_non_counts(numbers: In1, most: float, flags: OutFlags) -> None:
    """NaN is not flagged."""
    for k in range(len(numbers)):
        number = numbers[k]
        flags[k] = (number < 0.0) | (np.floor(number) < number) | (number > most)
