"""A float as the whole number that has the same 64 bits, and back."""

import numpy as np

from hmmviz.kernels.dispatch import inlined


@inlined
def bits_of(number: float) -> int:
    return int(np.float64(number).view(np.int64))


@inlined
def from_bits(bits: int) -> float:
    return float(np.int64(bits).view(np.float64))
