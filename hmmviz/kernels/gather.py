"""Combine a forward and a backward sweep into γ, and into sums of ξ without storing ξ."""

from collections.abc import Sized

from hmmviz.arrays import Floats
from hmmviz.kernels.careful_steps import take_careful_step
from hmmviz.kernels.dispatch import inlined, side_by_side
from hmmviz.kernels.plain_blocks import (
    BLOCK,
    is_plain,
    lowest_doubtful,
    record,
    take_plain_block,
)
from hmmviz.kernels.rows import add_to, likely, load, scratch, spread, store
from hmmviz.kernels.tiny_shares import BOOST, gamma_in_logs
from hmmviz.kernels.types import In3, In4, Indices, Out2, Out3

BLOCK_AND_ONE = BLOCK + 1  # `scratch` takes only a constant


@side_by_side
def gather(
    states: Sized,
    matrices: In3,
    log_matrices: In3,
    weights: In3,
    log_weights: In3,
    rows: Indices,
    bounds: Indices,
    tables: In4,
    lifts: In3,
    begin: int,
    stop: int,
    by_step: bool,
    with_pairs: bool,
    occupancy: Out3,
    starts: Out2,
    pairs: Out3,
    ends: Out2,
) -> None:
    """Add up γ and ξ over the steps from `begin` to `stop`, each with the pair that leads to it.

    γₜ is written to row t of `occupancy` if `by_step`, and otherwise added to its symbol's row.
    `pairs` is added to only `with_pairs`.
    """
    # ξ is left × A × right / BOOST. Row k of left is of the step before row k of right.
    left, right = scratch(states, BLOCK_AND_ONE), scratch(states, BLOCK)
    gammas = scratch(states, 2)  # of the step before, and of this one
    block, nothing = (left, right, gammas), load(states, starts, 0) * 0.0
    for model in range(len(matrices)):
        weight, log_weight, occupied = weights[model], log_weights[model], occupancy[model]
        passes = tables[0, model], tables[1, model], lifts[1, model], weight, log_weight, rows
        lowest = lowest_doubtful(states, log_matrices[model], log_weight, stop - begin)
        sequence, had_doubt = 0, True
        while bounds[sequence + 1] <= begin < stop:
            sequence += 1
        store(left, 0, nothing)
        if begin > 0:
            gamma_in_logs(states, passes, begin - 1, gammas[1])

        for first in range(begin, stop, BLOCK):
            may_be_plain = first + BLOCK <= stop and not had_doubt
            if likely(may_be_plain and is_plain(states, passes, lifts[0, model], first, lowest)):
                take_plain_block(states, passes, block, first, occupied, by_step, with_pairs)
            else:
                for t in range(first, min(first + BLOCK, stop)):
                    begins = t == bounds[sequence]
                    had_doubt = take_careful_step(
                        states, passes, block, t, t - first, with_pairs and not begins, had_doubt,
                        log_matrices[model], pairs[model],
                    )  # fmt: skip
                    gamma = load(states, gammas, 1)
                    record(states, occupied, rows, t, gamma, by_step)
                    if begins:
                        add_to(states, starts, model, gamma)
                    if t + 1 == bounds[sequence + 1]:
                        add_to(states, ends, model, gamma)
                        sequence += 1
                for unused in range(stop - first, BLOCK):
                    store(left, unused, nothing)
                    store(right, unused, nothing)
            if with_pairs:
                _add_pairs(states, left, matrices[model], right, pairs[model])
                store(left, 0, load(states, left, BLOCK))


@inlined
def _add_pairs(states: Sized, left: Floats, matrix: Floats, right: Floats, pairs: Floats) -> None:
    for i in range(len(states)):
        products = load(states, right, 0) * spread(states, left, 0, i)
        for k in range(1, BLOCK):
            products = products + load(states, right, k) * spread(states, left, k, i)
        add_to(states, pairs, i, products * (1 / BOOST) * load(states, matrix, i))
