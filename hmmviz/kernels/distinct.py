"""The distinct values of a sequence: taking them in, finding, counting and looking them up.

With NumPy's calls, each of those can take as long as Viterbi does.
"""

import math

import numpy as np

from hmmviz.arrays import Floats
from hmmviz.kernels.bits import bits_of, from_bits
from hmmviz.kernels.dispatch import Kernel, helper
from hmmviz.kernels.rows import entry, likely
from hmmviz.kernels.types import In1, Indices, Out1, OutIndices


@Kernel
def take_in(given: In1, values: Out1, codes: OutIndices) -> float:
    """Copy the numbers, and set `codes` to 0, 1, 2… Returns the largest |number| but for NaN."""
    largest = 0  # as bits, whose order is the same, and whose maximum is vectorised
    for k in range(len(given)):
        is_number = given[k] == given[k]  # a signalling NaN would upset `np.fmin`
        largest = max(largest, bits_of(abs(given[k]) if is_number else 0.0))
        values[k] = given[k] if is_number else math.nan
    for t in range(len(codes)):
        codes[t] = t
    return from_bits(largest)


@Kernel
def offsets_from(whole: In1, low: float, last: float, codes: OutIndices) -> None:
    """How far each number is above `low`, and `last` for NaN."""
    for t in range(len(whole)):
        offset = whole[t] - low
        codes[t] = np.int32(max(offset, 0.0) if offset < last else last)


@Kernel
def number_distinct(low: float, slots: OutIndices, values: Out1, codes: OutIndices) -> int:
    """Turn offsets from `low` into places in `values`, which gets the distinct numbers in order.

    `slots` has a 0 for each offset, the last standing for NaN. `values` needs room for one more
    than it gets. Returns how many it got.
    """
    for t in range(len(codes)):
        slots[np.uint32(codes[t])] = 1
    count = 0
    for k in range(len(slots)):
        occurs = slots[k]
        slots[k], values[np.uint64(count)] = count, low + k
        count += occurs
    if slots[-1] < count:
        values[count - 1] = math.nan
    for t in range(len(codes)):
        codes[t] = entry(slots, codes[t])
    return count


@Kernel
def look_up(numbers: In1, known: In1, indices: Indices, found: OutIndices) -> int:
    """Give each number the index that goes with it in `known`, which rises and ends with NaN.

    The others get the index that goes with the NaN. Returns how many they are.
    """
    low, last, others = known[0], len(known) - 1, 0
    for k in range(len(numbers)):  # a guess, which is right if `known` has no gaps
        offset = numbers[k] - low
        found[k] = np.int32(offset if (offset >= 0.0) & (offset < last) else 0.0)
    for k in range(len(numbers)):
        place = found[k]
        if not likely(entry(known, place) == numbers[k]):
            place = _search(known, numbers[k])
            others += place == last
        found[k] = entry(indices, place)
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
