"""Combine a forward and a backward sweep into γ, and into sums of ξ without storing ξ."""

from collections.abc import Sized

from hmmviz.kernels.blocks import BLOCK, BLOCK_AND_ONE, add_pairs, block_steps, products, record
from hmmviz.kernels.careful_steps import take_careful_step
from hmmviz.kernels.dispatch import side_by_side
from hmmviz.kernels.plain_runs import lowest_doubtful, plain_until, take_plain_run
from hmmviz.kernels.rows import add_to, load, scratch, store
from hmmviz.kernels.tiny_shares import gamma_in_logs
from hmmviz.kernels.types import In3, In4, Indices, Out2, Out3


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
    left, right, gammas = scratch(states, BLOCK_AND_ONE), scratch(states, BLOCK), scratch(states, 2)
    block, steps = (left, right, gammas), block_steps(states)
    nothing = load(states, starts, 0) * 0.0
    for model in range(len(matrices)):
        matrix, weight, log_weight = matrices[model], weights[model], log_weights[model]
        passes = tables[0, model], tables[1, model], lifts[1, model], weight, log_weight, rows
        sums = occupancy[model], by_step, pairs[model], with_pairs
        lowest = lowest_doubtful(states, log_matrices[model], log_weight, stop - begin)
        first, sequence, had_doubt = begin, 0, True
        while bounds[sequence + 1] <= begin < stop:
            sequence += 1
        store(left, 0, nothing)
        if begin > 0:
            gamma_in_logs(states, passes, begin - 1, gammas[1])

        while first < stop:
            if not had_doubt:
                until = plain_until(states, passes, lifts[0, model], first, stop, lowest)
                first = take_plain_run(states, passes, matrix, block, sums, first, until)
            for t in range(first, min(first + steps, stop)):
                begins = t == bounds[sequence]
                had_doubt = take_careful_step(
                    states, passes, block, t, t - first, with_pairs and not begins, had_doubt,
                    log_matrices[model], pairs[model],
                )  # fmt: skip
                gamma = load(states, gammas, 1)
                record(states, sums, rows, t, gamma)
                if begins:
                    add_to(states, starts, model, gamma)
                if t + 1 == bounds[sequence + 1]:
                    add_to(states, ends, model, gamma)
                    sequence += 1
            for unused in range(stop - first, steps):
                store(left, unused, nothing)
                store(right, unused, nothing)
            for i in range(len(states) if with_pairs else 0):
                add_pairs(states, pairs[model], matrix, i, products(states, left, right, i))
            store(left, 0, load(states, left, steps))
            first += steps
