"""The sum-product recursion. Backward is forward with A transposed and time reversed.

Row t of the table is what is known of step t before its own observation: forwards
P(o₀…oₜ₋₁, qₜ = j), backwards β. It holds wide numbers, up to a factor for each row.
"""

import math
from collections.abc import Sized

from hmmviz.arrays import Floats
from hmmviz.kernels.dispatch import Kernel, helper
from hmmviz.kernels.rows import larger, least, load, scratch, store, total
from hmmviz.kernels.types import In2, In3, Indices, Out2, Out3
from hmmviz.kernels.wide import from_log, from_probability, log_add, log_of

LOW = 1e-60  # a row with an entry below this gets a second look
FADED = 1e-30  # a row with every entry below this is lifted back to about 1
TRUSTED = 1e-180  # a sum above this lost nothing to underflow, or to deep terms read as 0


@Kernel
def sweep(
    states: Sized,
    first: In2,
    matrices: In3,
    log_matrices: In3,
    last: In2,
    weights: In3,
    log_weights: In3,
    rows: Indices,
    bounds: Indices,
    forwards: bool,
    tables: Out3,
    lifts: Out2,
    totals: Out2,
) -> None:
    """For each model and sequence, fill the table and put the log of its final sum in `totals`.

    `lifts[t]` is the log of the factor applied to row t. Tables of two rows keep only the latest.
    """
    n, joint = len(states), scratch(states, 1)
    wrap = 1 if tables.shape[1] == 2 else -1
    direction = 1 if forwards else -1
    for model in range(len(first)):
        matrix, weight, table, lift = matrices[model], weights[model], tables[model], lifts[model]
        for sequence in range(len(bounds) - 1):
            t = bounds[sequence] if forwards else bounds[sequence + 1] - 1
            for i in range(n):
                table[t & wrap, i] = from_probability(first[model, i])
            carried = larger(load(states, table, t & wrap), 0.0)
            lift[t & wrap] = lifted = 0.0
            for _ in range(bounds[sequence + 1] - bounds[sequence] - 1):
                row, here, there = rows[t], t & wrap, (t + direction) & wrap
                store(joint, 0, carried * load(states, weight, row))
                carried = load(states, matrix, 0) * joint[0, 0]
                for i in range(1, n):
                    carried = carried + load(states, matrix, i) * joint[0, i]
                store(table, there, carried)
                lift[there] = 0.0
                if least(carried) < LOW:
                    log_weight, log_matrix = log_weights[model, row], log_matrices[model]
                    lift[there] = _repair(table[here], log_weight, log_matrix, table[there])
                    lifted += lift[there]
                    carried = larger(load(states, table, there), 0.0)
                t += direction
            closing = total(carried * load(states, weight, rows[t]) * load(states, last, model))
            if closing > TRUSTED:
                closing = math.log(closing)
            else:
                closing = _close_in_logs(table[t & wrap], log_weights[model, rows[t]], last[model])
            totals[model, sequence] = closing - lifted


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
def _close_in_logs(row: Floats, log_weight: Floats, last: Floats) -> float:
    terms = -math.inf
    for i in range(len(row)):
        if last[i] > 0.0:
            terms = log_add(terms, log_of(row[i]) + log_weight[i] + math.log(last[i]))
    return terms
