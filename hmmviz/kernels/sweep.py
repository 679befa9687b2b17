"""The sum-product recursion. Backward is forward with A transposed and time reversed.

Row t of the table is what is known of step t before its own observation: forwards
P(o₀…oₜ₋₁, qₜ = j), backwards β. It holds wide numbers, up to a factor for each row.
"""

import math
from collections.abc import Sized

from hmmviz.arrays import Floats
from hmmviz.kernels.dispatch import helper, inlined, side_by_side
from hmmviz.kernels.rows import (
    VERY_FEW,
    Row,
    all_above,
    entry,
    lanes,
    likely,
    load,
    own,
    scratch,
    smaller,
    spread,
    store,
)
from hmmviz.kernels.second_look import (
    HIGH,
    LIFT,
    LOW,
    ROW,
    TRUSTED,
    UNUSUAL,
    Seen,
    Way,
    as_counted,
    go_on_from,
    look_again,
    mark_tame,
)
from hmmviz.kernels.types import In2, In3, Indices, Out2, Out3, Out4
from hmmviz.kernels.wide import from_probability, log_add, log_of, log_weight_of, plain

Choices = tuple[bool, bool, bool]  # forwards, backwards, and whether A and B both have zeros


@side_by_side
def sweep(
    states: Sized,
    start: In2,
    closing: In2,
    matrices: In3,
    transposes: Out3,
    log_matrices: Out3,
    weights: In3,
    log_weights: In3,
    tameness: Out2,
    rows: Indices,
    bounds: Indices,
    tables: Out4,
    lifts: Out3,
    totals: Out2,
    forwards: bool,
    backwards: bool,
) -> None:
    """For each model and sequence, fill the first table forwards and the last backwards.

    `lifts[t]` is the log of the factor applied to row t, and `totals` gets the log of the forward
    sum. Tables of two rows keep only the latest. The two ways take turns, so that the processor
    has work to do while a step waits for the one before. `transposes`, `log_matrices` and
    `tameness` are filled here too, as NumPy's calls for them take as long as 1,000 steps.
    """
    wrap = 1 if tables.shape[2] == 2 else 2**31 - 1
    going, coming = scratch(states, 3), scratch(states, 3)
    for i in range(going.shape[1]):
        going[ROW, i] = coming[ROW, i] = 1.0  # a way that is not taken never needs repair
        going[HIGH, i] = coming[HIGH, i] = 0.0
    for model in range(len(start)):
        matrix, weight, log_weight = matrices[model], weights[model], log_weights[model]
        logs = log_matrices[model]
        _prepare(states, matrix, transposes[model], logs, backwards)
        sparse = mark_tame(states, matrix, weight, log_weight, tameness[model])
        seen = logs, weight, log_weight, tameness[model], rows, wrap
        ahead = 1, matrix, tables[0, model], lifts[0, model], going
        # Read-only either way, so that both ways have one type and their helpers compile once.
        transpose = transposes[model] if backwards else matrix
        back = -1, transpose, tables[-1, model], lifts[-1, model], coming
        for sequence in range(len(bounds) - 1):
            first, last = bounds[sequence], bounds[sequence + 1] - 1
            if forwards:
                _begin(states, ahead, first & wrap, start[model])
            if backwards:
                _begin(states, back, last & wrap, closing[model])
            k, choices = 0, (forwards, backwards, sparse)
            while k < last - first:
                # Given as constants, the usual choices leave a few states a loop with no branches.
                if len(states) <= VERY_FEW and forwards and backwards and not sparse:
                    k = _run(states, ahead, back, seen, first, last, k, (True, True, False))
                else:
                    k = _run(states, ahead, back, seen, first, last, k, choices)
                if forwards:
                    look_again(states, ahead, seen, first + k, sparse)
                if backwards:
                    look_again(states, back, seen, last - k, sparse)
                k += 1
            for lane in range(lanes(states) if forwards else 0):
                totals[model * lanes(states) + lane, sequence] = -going[LIFT, lane] + _log_total(
                    own(states, tables[0, model, last & wrap], lane),
                    own(states, weight[rows[last]], lane),
                    own(states, log_weight[rows[last]], lane),
                    own(states, closing[model], lane),
                )


@helper
def _prepare(
    states: Sized, matrix: Floats, transpose: Floats, logs: Floats, backwards: bool
) -> None:
    """If each way has a thread, both write the same logs before either reads them."""
    side = lanes(states)
    for i in range(len(matrix)):
        for k in range(matrix.shape[1]):
            logs[i, k] = math.log(matrix[i, k]) if matrix[i, k] > 0.0 else -math.inf
            if backwards:
                transpose[k // side, i * side + k % side] = matrix[i, k]


@helper
def _begin(states: Sized, way: Way, here: int, first: Floats) -> None:
    _, _, table, lifts, kept = way
    for i in range(len(first)):
        table[here, i] = from_probability(first[i])
    for lane in range(lanes(states)):
        lifts[here * lanes(states) + lane], kept[LIFT, lane] = UNUSUAL, 0.0
    go_on_from(states, table, here, kept)


@inlined
def _run(
    states: Sized,
    ahead: Way,
    back: Way,
    seen: Seen,
    first: int,
    last: int,
    k: int,
    choices: Choices,
) -> int:
    """Take the kth step of each way, and so on up to a low row. Returns the last k taken."""
    forwards, backwards, sparse = choices
    alpha, beta = load(states, ahead[4], ROW), load(states, back[4], ROW)
    while True:
        if forwards:
            alpha = _advance(states, ahead, seen, first + k, alpha)
        if backwards:
            beta = _advance(states, back, seen, last - k, beta)
        if sparse:
            least = as_counted(states, ahead, seen, first + k, alpha)
            least = smaller(least, as_counted(states, back, seen, last - k, beta))
        else:
            least = smaller(alpha, beta)
        if not likely(all_above(least, LOW) and k + 1 < last - first):
            return k
        k += 1


@inlined
def _advance(states: Sized, way: Way, seen: Seen, t: int, carried: Row) -> Row:
    """Take in step t's observation and move on. Returns the new row."""
    direction, matrix, table, lifts, _ = way
    _, weight, _, _, rows, wrap = seen
    emitted, held = load(states, weight, entry(rows, t)), scratch(states, 2)
    early, there = len(states) <= VERY_FEW and lanes(states) == 1, (t + direction) & wrap
    store(held, 0, carried if early else carried * emitted)
    store(held, 1, emitted)
    carried = _leaving(states, matrix, held, 0, early)
    for i in range(1, len(states)):
        carried = carried + _leaving(states, matrix, held, i, early)
    store(table, there, carried)
    for lane in range(lanes(states)):
        lifts[there * lanes(states) + lane] = 0.0
    return carried


@inlined
def _leaving(states: Sized, matrix: Floats, held: Floats, i: int, early: bool) -> Row:
    moves = load(states, matrix, i)
    return (moves * spread(states, held, 1, i) if early else moves) * spread(states, held, 0, i)


@helper
def _log_total(row: Floats, weight: Floats, log_weight: Floats, last: Floats) -> float:
    whole = 0.0
    for i in range(len(row)):
        whole += plain(row[i]) * weight[i] * plain(last[i])
    if whole > TRUSTED:
        return math.log(whole)
    terms = -math.inf
    for i in range(len(row)):
        if last[i] != 0.0:
            arriving = log_of(row[i]) + log_weight_of(log_weight[i])
            terms = log_add(terms, arriving + log_of(last[i]))
    return terms
