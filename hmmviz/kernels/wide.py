"""Wide numbers: probabilities that cannot underflow.

A float from 0 up is the probability itself. A negative float is the logarithm of one too small to
be safe, though not 0. Ordinary models only ever meet the first kind, at full speed.
"""

import math

import numpy as np

from hmmviz.arrays import Floats, log
from hmmviz.kernels.dispatch import helper

DEEP = 1e-280  # anything smaller is kept as a logarithm
LOG_DEEP = math.log(DEEP)
BELOW_ROUNDING = -40.0  # e⁻⁴⁰ of a float does not change it


def to_logs(wide: Floats) -> Floats:
    return np.where(wide >= 0, log(np.abs(wide)), wide)


@helper
def log_of(wide: float) -> float:
    return math.log(wide) if wide > 0.0 else wide if wide < 0.0 else -math.inf


@helper
def log_weight_of(given: float) -> float:
    """A table of log weights may hold an exact weight itself, if it is above 0, to save its log."""
    return math.log(given) if given > 0.0 else given


@helper
def from_log(logarithm: float) -> float:
    if logarithm > LOG_DEEP:
        return math.exp(logarithm)
    return logarithm if logarithm > -math.inf else 0.0


@helper
def from_probability(probability: float) -> float:
    return math.log(probability) if 0.0 < probability <= DEEP else probability


@helper
def plain(wide: float) -> float:
    """The probability, or 0 in place of a deep one."""
    return wide if wide > 0.0 else 0.0


@helper
def log_add(first: float, second: float) -> float:
    high, low = (first, second) if first > second else (second, first)
    if low == -math.inf or low - high < BELOW_ROUNDING:
        return high
    return high + math.log1p(math.exp(low - high))
