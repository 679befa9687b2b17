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
    ones_above,
    over_total,
    own,
    scratch,
    spread,
    store,
)
from hmmviz.kernels.wide import from_log, log_add, log_of, log_weight_of

LOW = 1e-60  # a row with an entry below this gets a second look
FADED = 1e-30  # a row with every entry below this is lifted back to about 1
TRUSTED = 1e-260  # a sum above this lost nothing to underflow, or to deep terms read as 0
TAME = 1e-120  # LOW × TAME² is a normal float, so a product of such factors is 0 only if one is
UNUSUAL = -0.0  # as a lift it changes nothing, but tells `gather` of a first row or a deep entry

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
    row = load(states, table, here)
    is_sure = sparse and all_above(in_place_of_zeros(row, 1.0), LOW)
    store(kept, ROW, larger(row, 0.0))
    store(kept, ZERO, row * 0.0 + (1.0 if is_sure else 0.0))


@inlined
def look_again(states: Sized, way: Way, seen: Seen, t: int) -> None:
    """Repair the row that step t has just led to, if it needs that."""
    direction, matrix, table, lifts, kept = way
    log_matrix, _, log_weight, rows, wrap, sparse = seen
    here, there, value = t & wrap, (t + direction) & wrap, entry(rows, t)
    before, row, held = load(states, table, here), load(states, table, there), scratch(states, 1)
    counted = as_counted(states, kept, row)
    is_sound = all_above(counted, LOW)
    if not is_sound and all_above(before, -1.0):  # a deep entry is likely to need logs again
        if not all_above(counted, 0.0):
            live = ones_above(before, 0.0) * ones_above(load(states, log_weight, value), -math.inf)
            counted = larger(row, _unreachable(states, matrix, live))
        is_bright = all_above(over_total(states, row, TRUSTED) * -1.0, -1 / FADED / len(states))
        is_sound = all_above(counted, TRUSTED) & is_bright
    store(held, 0, counted)
    for lane in range(0 if is_sound else lanes(states)):
        logs = own(states, log_matrix, lane)
        lift = lifts[there * lanes(states) + lane] = _repair(
            own(states, table[here], lane),
            own(states, log_weight[value], lane),
            logs if direction > 0 else logs.T,
            own(states, held[0], lane),
            own(states, table[there], lane),
        )
        kept[LIFT, lane] += lift
    go_on_from(states, table, there, sparse, kept)


@inlined
def _unreachable(states: Sized, matrix: Floats, live: Row) -> Row:
    """1 for each state that no live one moves to. With 1s for the live, no product underflows."""
    held, reached = scratch(states, 1), live * 0.0
    store(held, 0, live)
    for i in range(len(states)):
        reached = reached + load(states, matrix, i) * spread(states, held, 0, i)
    return in_place_of_zeros(reached * -1.0, 1.0)


@helper
def _repair(
    before: Floats, log_weight: Floats, log_matrix: Floats, counted: Floats, after: Floats
) -> float:
    """Redo in logs the sums too small to trust, and lift the row if it has faded."""
    top, has_deep = -math.inf, False
    for j in range(len(after)):
        if counted[j] < TRUSTED:
            terms = -math.inf
            for i in range(len(after)):
                if log_matrix[i, j] > -math.inf and log_weight[i] > -math.inf:
                    arriving = log_of(before[i]) + log_weight_of(log_weight[i]) + log_matrix[i, j]
                    terms = log_add(terms, arriving)
            after[j] = from_log(terms)
            has_deep |= after[j] < 0.0
        if after[j] != 0.0:  # other wide numbers are in the same order as their values
            top = max(top, after[j])
    if top > FADED or top == -math.inf:
        return UNUSUAL if has_deep else 0.0
    lift = -log_of(top)
    factor = math.exp(lift) if top > 0.0 else 0.0
    for j in range(len(after)):
        after[j] = after[j] * factor if after[j] >= 0.0 else from_log(after[j] + lift)
    return lift
