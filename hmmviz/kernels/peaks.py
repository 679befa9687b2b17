"""Lay each value's likelihoods out for the recursions, relative to the greatest of them."""

import math
from collections.abc import Sized

import numpy as np

from hmmviz.kernels.bits import bits_of, from_bits
from hmmviz.kernels.dispatch import inlined, side_by_side
from hmmviz.kernels.rows import entry, lanes, scratch
from hmmviz.kernels.types import In2, In3, Indices, Out1, Out2

LEAST_PEAK = 1e-300  # 1 over a denormal one would overflow
SIXTEENTHS = np.log1p(np.arange(16) / 16)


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
