"""ξ summed over runs of steps, for pictures of sequences too long to hold ξ for."""

from functools import partial
from itertools import pairwise

import numpy as np

from hmmviz.arrays import Floats, Ints, log
from hmmviz.inference.forward_backward import Posterior
from hmmviz.kernels.gather import gather
from hmmviz.kernels.threads import run_all, worth_splitting


def pair_sums(posterior: Posterior, edges: Ints) -> Floats:
    """For each run between neighbouring edges, Σ ξₜ over its steps: runs × N × N."""
    sweeps, obs, n = posterior.sweeps, posterior.observations, posterior.model.n_states
    matrix, evidence = sweeps.batch.transition, sweeps.evidence
    inputs = (
        matrix, log(matrix), evidence.weights, evidence.log_weights, obs.codes, obs.bounds,
        sweeps.forward.table, sweeps.backward.table, sweeps.backward.lifts,
    )  # fmt: skip

    def within(low: int, high: int) -> Floats:
        sums = np.zeros((len(edges) - 1, 1, n, n))
        occupancy, unused = np.zeros(evidence.weights.shape), np.zeros((1, n))
        for run, (begin, stop) in zip(sums, pairwise(edges.clip(low, high).tolist()), strict=True):
            if begin < stop:
                outputs = occupancy, unused, run, unused
                gather(n, *inputs, begin + 1, stop + 1, False, True, *outputs, steps=obs.steps)
        return sums[:, 0]

    first, last = int(edges[0]), int(edges[-1])
    if not worth_splitting(n, last - first):
        return within(first, last)
    middle = (first + last) // 2
    return np.add(*run_all([partial(within, first, middle), partial(within, middle, last)]))
