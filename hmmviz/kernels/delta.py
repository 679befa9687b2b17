"""The max-product recursion, in logs.

A step mostly waits for the row before. So several runs of steps go in turns, all but the first
from a row of zeros. Best paths nearly always merge within a few steps, and from there a run's rows
differ from the true ones by a constant. The true recursion is followed into each run only that far.
"""

import math
from collections.abc import Sized

from hmmviz.arrays import Floats, Ints
from hmmviz.kernels.best_path import RUNS, TIE, winner
from hmmviz.kernels.dispatch import Kernel, inlined
from hmmviz.kernels.rows import (
    VERY_FEW,
    Row,
    bits_below,
    entry,
    greatest,
    larger,
    load,
    scratch,
    smaller,
    spread,
    store,
)
from hmmviz.kernels.types import In1, In2, Indices, Out2, OutIndices

MOST_IN_RUNS = 8  # states; with more, a step has enough to do without waiting
FEWEST_IN_RUNS = 200  # steps
SAME = TIE / 20  # rows this close count as equal; too little to break a tie, over all the runs

Steps = tuple[Floats, Floats, Floats, Ints]  # log A, log weights, their peaks, each step's row


@Kernel
def fill_delta(
    states: Sized,
    log_start: In1,
    log_matrix: In2,
    log_end: In1,
    log_weight: In2,
    peaks: In1,
    rows: Indices,
    goes_on: bool,
    delta: Out2,
    path: OutIndices,
) -> float:
    """Fill δ, without the weights' peaks, and the path's last state. Returns the peaks' sum.

    If it `goes_on` from earlier steps, `log_start` is δ's first row, whose peak is theirs.
    """
    best, taken_out = load(states, log_start, 0), 0.0
    if not goes_on:
        best, taken_out = best + load(states, log_weight, rows[0]), peaks[rows[0]]
    store(delta, 0, best)
    steps, length = (log_matrix, log_weight, peaks, rows), 0
    if len(states) <= MOST_IN_RUNS and len(rows) >= FEWEST_IN_RUNS:
        length = (len(rows) - 1) // RUNS
        taken_out += _fill_runs(states, steps, delta, length)
        for run in range(1, RUNS):
            _correct(states, steps, delta, run * length, (run + 1) * length)
    best = load(states, delta, RUNS * length)
    for t in range(RUNS * length + 1, len(rows)):
        best = _following(states, steps, t, best)
        store(delta, t, best)
        taken_out += entry(peaks, entry(rows, t))
    path[-1] = winner(best + load(states, log_end, 0))
    return taken_out


@inlined
def _advance(states: Sized, steps: Steps, t: int, table: Floats, before: int, early: bool) -> Row:
    """Row t of δ, from the one before, which is that row of the table."""
    log_matrix, log_weight, _, rows = steps
    emitted, move = load(states, log_weight, entry(rows, t)), load(states, log_matrix, 0)
    best = (move + emitted if early else move) + spread(states, table, before, 0)
    for i in range(1, len(states)):
        move = load(states, log_matrix, i)
        best = larger((move + emitted if early else move) + spread(states, table, before, i), best)
    return best if early else best + emitted


@inlined
def _following(states: Sized, steps: Steps, t: int, before: Row) -> Row:
    """Likewise from a row in registers, for steps that wait for one another."""
    held = scratch(states, 1)
    store(held, 0, before)
    return _advance(states, steps, t, held, 0, len(states) <= VERY_FEW)


@inlined
def _fill_runs(states: Sized, steps: Steps, delta: Floats, length: int) -> float:
    """Returns their peaks' sum."""
    log_matrix, log_weight, peaks, rows = steps
    held, taken_out = scratch(states, states), 0.0
    with_held = held, log_weight, peaks, rows
    for i in range(len(states)):  # a copy that no store to δ can touch, and so stays in registers
        store(held, i, load(states, log_matrix, i))
    for run in range(1, RUNS):
        delta[run * length] = 0.0
    for k in range(length):
        for run in range(RUNS):
            t = run * length + k + 1
            store(delta, t, _advance(states, with_held, t, delta, t - 1, False))
            taken_out += entry(peaks, entry(rows, t))
    return taken_out


@inlined
def _correct(states: Sized, steps: Steps, delta: Floats, known: int, last: int) -> None:
    """Make true the rows after the `known` one, up to the `last`."""
    best = load(states, delta, known)
    for t in range(known + 1, last + 1):
        best = _following(states, steps, t, best)
        guessed = load(states, delta, t)
        store(delta, t, best)
        if greatest(best) > -math.inf:
            shift = greatest(best) - greatest(guessed)
            if _are_same(guessed + shift, best):
                for k in range(t + 1, last + 1):
                    store(delta, k, load(states, delta, k) + shift)
                return


@inlined
def _are_same(row: Row, other: Row) -> bool:
    return not bits_below(smaller(row, other), larger(row, other) * (1.0 + SAME))
