"""ξ summed over runs of steps, for pictures of sequences too long to hold ξ for."""

from itertools import pairwise

import numpy as np

from hmmviz.arrays import Floats, Ints, log
from hmmviz.inference.forward_backward import Posterior
from hmmviz.kernels.gather import gather


def pair_sums(posterior: Posterior, edges: Ints) -> Floats:
    """For each run between neighbouring edges, Σ ξₜ over its steps: runs × N × N."""
    sweeps, obs, n = posterior.sweeps, posterior.observations, posterior.model.n_states
    matrix, evidence = sweeps.batch.transition, sweeps.evidence
    inputs = (
        matrix, log(matrix), evidence.weights, evidence.log_weights, obs.codes, obs.bounds,
        sweeps.forward.table, sweeps.backward.table, sweeps.backward.lifts,
    )  # fmt: skip
    sums = np.zeros((len(edges) - 1, 1, n, n))
    occupancy, unused = np.zeros(evidence.weights.shape), np.zeros((1, n))
    for run, (begin, stop) in zip(sums, pairwise(edges.tolist()), strict=True):
        outputs = occupancy, unused, run, unused
        gather(n, *inputs, begin + 1, stop + 1, False, True, *outputs, steps=obs.steps)
    return sums[:, 0]
