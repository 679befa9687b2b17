"""What a sweep does about a row with a low entry: redo its sums in logs, and lift it if it faded.

Zeros in A and B put a 0 in most rows. Those need no second look where nothing can have underflowed.
"""

import math
from collections.abc import Sized

from hmmviz.arrays import Floats, Ints
from hmmviz.kernels.dispatch import helper, inlined
from hmmviz.kernels.rows import (
    Row,
    all_above,
    entry,
    in_place_of_zeros,
    lanes,
    larger,
    load,
    own,
    store,
)
from hmmviz.kernels.wide import from_log, is_zero, log_add, log_of, log_weight_of

LOW = 1e-60  # a row with an entry below this gets a second look
FADED = 1e-30  # a row with every entry below this is lifted back to about 1
TRUSTED = 1e-180  # a sum above this lost nothing to underflow, or to deep terms read as 0
TAME = 1e-120  # LOW × TAME² is a normal float, so a product of such factors is 0 only if one is
UNUSUAL = -0.0  # as a lift it changes nothing, but tells `gather` of a first row or a low one

# log A, weights, their logs, rows, a step mask, and whether both A and the weights have tame zeros.
Seen = tuple[Floats, Floats, Floats, Ints, int, bool]
Way = tuple[int, Floats, Floats, Floats, Floats]  # direction, matrix, table, lifts, kept rows
# Kept are the row to go on from, each lane's total lift, and what a 0 in the next row counts as,
# which is 1 if it is sure to be exact.
ROW, LIFT, ZERO = range(3)


@helper
def has_tame_zeros(chances: Floats, logs: Floats) -> bool:
    """Whether some are impossible, and all the others TAME."""
    zeros = tame = 0
    for i in range(len(chances)):
        for k in range(chances.shape[1]):
            zeros += logs[i, k] == -math.inf
            tame += chances[i, k] > TAME
    return zeros > 0 and zeros + tame == chances.size


@inlined
def as_counted(states: Sized, kept: Floats, row: Row) -> Row:
    return in_place_of_zeros(row, load(states, kept, ZERO))


@inlined
def go_on_from(states: Sized, table: Floats, here: int, sparse: bool, kept: Floats) -> None:
    row, is_sure = larger(load(states, table, here), 0.0), sparse
    for i in range(table.shape[1] if sparse else 0):
        is_sure &= (table[here, i] > LOW) | is_zero(table[here, i])
    store(kept, ROW, row)
    store(kept, ZERO, row * 0.0 + (1.0 if is_sure else 0.0))


@inlined
def look_again(states: Sized, way: Way, seen: Seen, t: int) -> None:
    """Repair the row that step t has just led to, if it is low."""
    direction, _, table, lifts, kept = way
    log_matrix, _, log_weight, rows, wrap, sparse = seen
    there = (t + direction) & wrap
    is_low = not all_above(as_counted(states, kept, load(states, table, there)), LOW)
    for lane in range(lanes(states) if is_low else 0):
        logs = own(states, log_matrix, lane)
        lift = lifts[there * lanes(states) + lane] = _repair(
            own(states, table[t & wrap], lane),
            own(states, log_weight[entry(rows, t)], lane),
            logs if direction > 0 else logs.T,
            own(states, table[there], lane),
        )
        kept[LIFT, lane] += lift
    go_on_from(states, table, there, sparse, kept)


@helper
def _repair(before: Floats, log_weight: Floats, log_matrix: Floats, after: Floats) -> float:
    """Redo in logs the sums too small to trust, and lift the row if it has faded."""
    top = -math.inf
    for j in range(len(after)):
        if after[j] < TRUSTED:
            terms = -math.inf
            for i in range(len(after)):
                if log_matrix[i, j] > -math.inf and log_weight[i] > -math.inf:
                    arriving = log_of(before[i]) + log_weight_of(log_weight[i]) + log_matrix[i, j]
                    terms = log_add(terms, arriving)
            after[j] = from_log(terms)
        top = max(top, after[j])  # wide numbers are in the same order as their values
    if top > FADED or top == -math.inf:
        return UNUSUAL
    lift = -log_of(top)
    factor = math.exp(lift) if top > 0.0 else 0.0
    for j in range(len(after)):
        after[j] = after[j] * factor if after[j] > 0.0 else from_log(after[j] + lift)
    return lift
