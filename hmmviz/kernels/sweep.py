"""The sum-product recursion. Backward is forward with A transposed and time reversed.

Row t of the table is what is known of step t before its own observation: forwards
P(o₀…oₜ₋₁, qₜ = j), backwards β. It holds wide numbers, up to a factor for each row.
"""

import math
from collections.abc import Sized

from hmmviz.arrays import Floats, Ints
from hmmviz.kernels.dispatch import Kernel, helper, inlined
from hmmviz.kernels.rows import (
    VERY_FEW,
    Row,
    all_above,
    entry,
    larger,
    likely,
    load,
    scratch,
    store,
    total,
)
from hmmviz.kernels.types import In2, In3, Indices, Out2, Out3, Out4
from hmmviz.kernels.wide import from_log, from_probability, log_add, log_of

LOW = 1e-60  # a row with an entry below this gets a second look
FADED = 1e-30  # a row with every entry below this is lifted back to about 1
TRUSTED = 1e-180  # a sum above this lost nothing to underflow, or to deep terms read as 0

Way = tuple[int, Floats, Floats, Floats, Floats]  # direction, matrix, its logs, table, lifts
Seen = tuple[Floats, Floats, Ints, int]  # weights, their logs, each step's row, a mask for steps


@Kernel
def sweep(
    states: Sized,
    start: In2,
    closing: In2,
    matrices: In3,
    transposes: In3,
    log_matrices: In3,
    weights: In3,
    log_weights: In3,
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
    has work to do while a step waits for the one before.
    """
    wrap = 1 if tables.shape[2] == 2 else 2**31 - 1
    for model in range(len(start)):
        weight, log_weight, log_matrix = weights[model], log_weights[model], log_matrices[model]
        seen = weight, log_weight, rows, wrap
        ahead = 1, matrices[model], log_matrix, tables[0, model], lifts[0, model]
        back = -1, transposes[model], log_matrix.T, tables[-1, model], lifts[-1, model]
        for sequence in range(len(bounds) - 1):
            first, last = bounds[sequence], bounds[sequence + 1] - 1
            alpha = beta = load(states, start, model)
            if forwards:
                alpha = _begin(states, ahead, first & wrap, start[model])
            if backwards:
                beta = _begin(states, back, last & wrap, closing[model])
            lifted = 0.0
            for k in range(last - first):
                if forwards:
                    alpha, lift = _advance(states, ahead, seen, first + k, alpha)
                    lifted += lift
                if backwards:
                    beta, _ = _advance(states, back, seen, last - k, beta)
            if forwards:
                row = rows[last]
                whole = total(alpha * load(states, weight, row) * load(states, closing, model))
                totals[model, sequence] = -lifted + (
                    math.log(whole)
                    if whole > TRUSTED
                    else _in_logs(tables[0, model, last & wrap], log_weight[row], closing[model])
                )


@helper
def _begin(states: Sized, way: Way, here: int, first: Floats) -> Row:
    _, _, _, table, lifts = way
    for i in range(len(states)):
        table[here, i] = from_probability(first[i])
    lifts[here] = 0.0
    return larger(load(states, table, here), 0.0)


@inlined
def _advance(states: Sized, way: Way, seen: Seen, t: int, carried: Row) -> tuple[Row, float]:
    """Take in step t's observation and move on. Returns the new row, and its lift."""
    direction, matrix, log_matrix, table, lifts = way
    weight, log_weight, rows, wrap = seen
    row, there, lift = entry(rows, t), (t + direction) & wrap, 0.0
    early, emitted, held = len(states) <= VERY_FEW, load(states, weight, row), scratch(states, 2)
    store(held, 0, carried if early else carried * emitted)
    store(held, 1, emitted)
    carried = load(states, matrix, 0) * (held[1, 0] if early else 1.0) * held[0, 0]
    for i in range(1, len(states)):
        carried = carried + load(states, matrix, i) * (held[1, i] if early else 1.0) * held[0, i]
    store(table, there, carried)
    if not likely(all_above(carried, LOW)):
        lift = _repair(table[t & wrap], log_weight[row], log_matrix, table[there])
        carried = larger(load(states, table, there), 0.0)
    lifts[there] = lift
    return carried, lift


@helper
def _repair(before: Floats, log_weight: Floats, log_matrix: Floats, after: Floats) -> float:
    """Redo in logs the sums too small to trust, and lift the row if it has faded."""
    top = -math.inf
    for j in range(len(after)):
        if after[j] < TRUSTED:
            terms = -math.inf
            for i in range(len(after)):
                if log_matrix[i, j] > -math.inf and log_weight[i] > -math.inf:
                    terms = log_add(terms, log_of(before[i]) + log_weight[i] + log_matrix[i, j])
            after[j] = from_log(terms)
        top = max(top, after[j])  # wide numbers are in the same order as their values
    if top > FADED or top == -math.inf:
        return 0.0
    lift = -log_of(top)
    factor = math.exp(lift) if top > 0.0 else 0.0
    for j in range(len(after)):
        after[j] = after[j] * factor if after[j] > 0.0 else from_log(after[j] + lift)
    return lift


@helper
def _in_logs(row: Floats, log_weight: Floats, last: Floats) -> float:
    terms = -math.inf
    for i in range(len(row)):
        if last[i] > 0.0:
            terms = log_add(terms, log_of(row[i]) + log_weight[i] + math.log(last[i]))
    return terms
