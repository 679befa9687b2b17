"""What a sweep does about a row with a low entry: redo its sums in logs, and lift it if it faded.

Zeros in A and B put a 0 in most rows. Those need no repair where nothing can have underflowed.
"""

import math
from collections.abc import Sized

from hmmviz.arrays import Floats, Ints
from hmmviz.kernels.dispatch import helper, inlined
from hmmviz.kernels.rows import (
    Row,
    all_above,
    entry,
    greatest,
    in_place_of_zeros,
    lanes,
    larger,
    load,
    ones_above,
    own,
    scratch,
    spread,
    store,
)
from hmmviz.kernels.wide import from_log, log_add, log_of, log_weight_of

LOW = 1e-60  # a row with an entry below this gets a second look
FADED = 1e-30  # a row with every entry below this is lifted back to about 1
TRUSTED = 1e-260  # a sum above this lost nothing to underflow, or to deep terms read as 0
TAME = 1e-240  # LOW × TAME is a normal float, so a product of such factors is 0 only if one is
UNUSUAL = -0.0  # as a lift it changes nothing, but tells `gather` of a first row or a deep entry

# log A, weights, their logs, the weights' tameness, rows, and a mask for steps.
Seen = tuple[Floats, Floats, Floats, Floats, Ints, int]
Way = tuple[int, Floats, Floats, Floats, Floats]  # direction, matrix, table, lifts, kept rows
# Kept are the row to go on from, each lane's total lift, and 1s if that row has no low entry but 0.
ROW, LIFT, HIGH = range(3)


@helper
def mark_tame(
    states: Sized, matrix: Floats, weight: Floats, log_weight: Floats, tame: Floats
) -> bool:
    """Whether A and the weights both have zeros.

    If so, `tame` gets a 1 for each value whose weights times A's entries are all TAME or exactly 0.
    """
    least, has_zeros = 1.0, False
    for i in range(len(matrix)):
        for k in range(matrix.shape[1]):
            least = min(least, matrix[i, k] if matrix[i, k] > 0.0 else 1.0)
            has_zeros |= matrix[i, k] == 0.0
    is_sparse = False
    for value in range(len(weight) if has_zeros else 0):
        possible = ones_above(load(states, log_weight, value), -math.inf)
        is_sparse |= not all_above(possible, 0.0)
        large = ones_above(load(states, weight, value), TAME / least)
        tame[value] = all_above(large - possible, -1.0)
    return is_sparse


@inlined
def as_counted(states: Sized, way: Way, seen: Seen, t: int, row: Row) -> Row:
    """The row that step t has led to, with 1 for each 0 if no product can have underflowed."""
    _, _, _, tame, rows, _ = seen
    return in_place_of_zeros(row, load(states, way[4], HIGH) * entry(tame, entry(rows, t)))


@inlined
def go_on_from(states: Sized, table: Floats, here: int, kept: Floats) -> None:
    row = load(states, table, here)
    store(kept, ROW, larger(row, 0.0))
    store(kept, HIGH, row * 0.0 + (1.0 if all_above(in_place_of_zeros(row, 1.0), LOW) else 0.0))


@inlined
def look_again(states: Sized, way: Way, seen: Seen, t: int, sparse: bool) -> None:
    """Repair the row that step t has just led to, if it needs that."""
    direction, matrix, table, lifts, kept = way
    log_matrix, _, log_weight, _, rows, wrap = seen
    here, there, value = t & wrap, (t + direction) & wrap, entry(rows, t)
    before, row, held = load(states, table, here), load(states, table, there), scratch(states, 1)
    counted = as_counted(states, way, seen, t, row) if sparse else row
    # After a deep entry, which is below −1, the zeros will need logs anyway.
    if not all_above(counted, 0.0) and all_above(before, -1.0):
        live = ones_above(before, 0.0) * ones_above(load(states, log_weight, value), -math.inf)
        counted = larger(row, _unreachable(states, matrix, live))
    is_bright = lanes(states) == 1 and greatest(row) > FADED
    if not all_above(counted, TRUSTED if is_bright else LOW):
        store(held, 0, counted)
        for lane in range(lanes(states)):
            logs = own(states, log_matrix, lane)
            lift = lifts[there * lanes(states) + lane] = _repair(
                own(states, table[here], lane),
                own(states, log_weight[value], lane),
                logs if direction > 0 else logs.T,
                own(states, held[0], lane),
                own(states, table[there], lane),
            )
            kept[LIFT, lane] += lift
    go_on_from(states, table, there, kept)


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
