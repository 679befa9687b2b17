"""The distinct values of a sequence: finding them, counting them and looking them up.

With NumPy's calls, each of those can take as long as Viterbi does.
"""

import math

import numpy as np

from hmmviz.arrays import Floats
from hmmviz.kernels.dispatch import Kernel, helper
from hmmviz.kernels.rows import entry
from hmmviz.kernels.types import In1, Indices, Out1, OutIndices


@Kernel
def number_distinct(
    whole: In1, low: float, slots: OutIndices, values: Out1, codes: OutIndices
) -> int:
    """Fill `values` with the distinct numbers of `whole`, in order, and `codes` with their places.

    `slots` has a 0 for each number from `low` up, and a last one for NaN. `values` needs room for
    one more than it gets. Returns how many it got.
    """
    last = len(slots) - 1.0
    for t in range(len(whole)):
        offset = whole[t] - low
        codes[t] = int(max(offset, 0.0) if offset < last else last)
    for t in range(len(whole)):
        slots[np.uint32(codes[t])] = 1
    count = 0
    for k in range(len(slots)):
        occurs = slots[k]
        slots[k], values[count] = count, low + k if k < last else math.nan
        count += occurs
    for t in range(len(whole)):
        codes[t] = entry(slots, codes[t])
    return count


@Kernel
def look_up(numbers: In1, known: In1, indices: Indices, found: OutIndices) -> int:
    """Give each number the index that goes with it in `known`, which rises and ends with NaN.

    The others get the index that goes with the NaN. Returns how many they are.
    """
    last, others = len(known) - 1, 0
    for k in range(len(numbers)):
        guess = numbers[k] - known[0]  # right if `known` has no gaps
        place = int(guess) if 0.0 <= guess < last else 0
        if known[place] != numbers[k]:
            place = _search(known, numbers[k])
        others += place == last
        found[k] = indices[place]
    return others


@helper
def _search(known: Floats, number: float) -> int:
    low, high = 0, len(known) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if known[middle] < number else (low, middle)
    return low if known[low] == number else len(known) - 1


@Kernel
def tally(codes: Indices, counts: OutIndices) -> None:
    for t in range(len(codes)):
        counts[np.uint32(codes[t])] += 1
