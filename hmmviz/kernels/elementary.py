"""exp and log with no call or branch, which vectorise. NumPy's are scalar on most processors."""

import math

import numpy as np

from hmmviz.arrays import Floats
from hmmviz.kernels.bits import bits_of, from_bits
from hmmviz.kernels.dispatch import Kernel, inlined
from hmmviz.kernels.threads import BLOCK, in_blocks
from hmmviz.kernels.types import In1, Out1

WORTH_IT = 4000
LOWEST = -708.0  # below it the result is not a normal float
LOG_2_HIGH, LOG_2_LOW = 0.6931471803691238, 1.9082149292705877e-10  # k × the first is exact
ROUNDER = 1.5 * 2**52  # adding it rounds to a whole number, which the float's last bits then hold
PADE = tuple(math.comb(6, k) / math.perm(12, k) for k in range(7))
ONE_BITS, ROOT_HALF_BITS, ROUNDER_BITS = map(bits_of, (1.0, math.sqrt(0.5), ROUNDER))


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
    """eˣ = 2ᵏ eʳ, with r within ½ log 2 of 0, where Padé's fraction is exact to rounding."""
    for i in range(len(logs)):
        x = max(logs[i], LOWEST)
        rounded = x * (1 / math.log(2)) + ROUNDER
        k = rounded - ROUNDER
        r = x - k * LOG_2_HIGH - k * LOG_2_LOW
        square = r * r
        even = PADE[0] + square * (PADE[2] + square * (PADE[4] + square * PADE[6]))
        odd = r * (PADE[1] + square * (PADE[3] + square * PADE[5]))
        power = from_bits((bits_of(rounded) - ROUNDER_BITS + 1023) << 52)
        result[i] = (1.0 + (odd + odd) / (even - odd)) * power if logs[i] > LOWEST else 0.0


@inlined
def logarithm(probability: float) -> float:
    """x = 2ᵏ (1 + f), with 1 + f within a factor √2 of 1. Its log is 2 artanh(f / (2 + f))."""
    bits = bits_of(probability * 2.0**100)  # which is never denormal
    biased = (bits + (ONE_BITS - ROOT_HALF_BITS)) >> 52
    k = from_bits(biased | ROUNDER_BITS) - (ROUNDER + 1023 + 100)
    f = from_bits(bits + ONE_BITS - (biased << 52)) - 1.0
    s = f / (2.0 + f)
    square = s * s
    fourth, odd, even = square * square, 2 / 19, 2 / 21
    for j in (15, 11, 7, 3):  # in two halves, as each term waits for the one before
        odd, even = odd * fourth + 2 / j, even * fourth + 2 / (j + 2)
    rest = s * (odd * square + (even * fourth - f)) + k * LOG_2_LOW
    return k * LOG_2_HIGH + (f + rest) if probability > 0.0 else -math.inf
