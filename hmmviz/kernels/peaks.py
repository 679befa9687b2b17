"""Lay each value's likelihoods out for the recursions, relative to the greatest of them."""

import math
from collections.abc import Sized

import numpy as np

from hmmviz.arrays import Floats
from hmmviz.kernels.bits import bits_of, from_bits
from hmmviz.kernels.dispatch import inlined, side_by_side
from hmmviz.kernels.rows import Row, entry, lanes, load, peak_of, scratch, store
from hmmviz.kernels.types import In2, In3, Indices, Out1, Out2, Out3

LEAST_PEAK = 1e-300  # 1 over a denormal one would overflow
SIXTEENTHS = np.log1p(np.arange(16) / 16)


@side_by_side
def subtract_peaks(states: Sized, logs: In3, relative: Out3, peaks: Out2) -> None:
    """Turn models × states × values into models × values × states, less each value's maximum."""
    held = scratch(states, 1)
    for model in range(len(logs)):
        for value in range(logs.shape[2]):
            for i in range(held.shape[1]):
                held[0, i] = logs[model, i, value]
            store_relative(states, load(states, held, 0), model, value, relative, peaks)


@inlined
def store_relative(
    states: Sized, logs: Row, model: int, value: int, relative: Floats, peaks: Floats
) -> None:
    held, peak = scratch(states, 1), peak_of(states, logs)
    store(held, 0, peak)
    store(relative[model], value, logs - peak)
    for lane in range(lanes(states)):
        peaks[model * lanes(states) + lane, value] = held[0, lane]


@side_by_side
def scale_columns(
    states: Sized, table: In2, columns: Indices, weights: Out1, logs: Out1, peaks: Out2
) -> bool:
    """Likewise for columns of a table of probabilities, but with rounded peaks and no logs.

    A negative column is all 1s. The weights can stand for their own logs (`wide.log_weight_of`)
    unless some are 0. Only then is `logs` filled, and the result true.
    """
    n, side, count, held = len(states), lanes(states), len(columns), scratch(states, 1)[0]
    for member in range(len(peaks)):
        model, lane = divmod(member, side)
        for value in range(count):
            column, peak = columns[value], LEAST_PEAK
            for i in range(n):
                given = table[np.uint64((model * n + i) * side + lane)]
                held[i] = entry(given, column) if column >= 0 else 1.0
                peak = max(peak, held[i])
            factor, log_factor = _rounded_down(1 / peak)
            peaks[member, value] = -log_factor
            for i in range(n):
                place = np.uint64(((model * count + value) * n + i) * side + lane)
                weights[place] = held[i] * factor
    zeros = 0
    for k in range(len(weights)):
        zeros += weights[k] == 0.0
    for k in range(len(weights) if zeros else 0):
        logs[k] = weights[k] if weights[k] > 0.0 else -math.inf
    return zeros > 0


@inlined
def _rounded_down(number: float) -> tuple[float, float]:
    """A factor and its log. It has five binary digits, so that the log can be looked up, and is
    whole, so that a denormal float times it is exact."""
    leading = bits_of(max(np.floor(number), 1.0)) >> 48
    power = (leading >> 4) - 1023
    return from_bits(leading << 48), power * math.log(2) + entry(SIXTEENTHS, leading & 15)
