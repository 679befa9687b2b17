"""ξ summed over runs of steps, for pictures of sequences too long to hold ξ for."""

from functools import partial
from itertools import pairwise

import numpy as np

from hmmviz.arrays import Floats, Ints
from hmmviz.inference.forward_backward import Posterior
from hmmviz.kernels.threads import run_all, worth_splitting


def pair_sums(posterior: Posterior, edges: Ints) -> Floats:
    """For each run between neighbouring edges, Σ ξₜ over its steps: runs × N × N."""
    sweeps, n = posterior.sweeps, posterior.model.n_states

    def within(low: int, high: int) -> Floats:
        sums, unused = np.zeros((len(edges) - 1, n, n)), np.zeros(sweeps.evidence.weights.shape)
        for run, (begin, stop) in zip(sums, pairwise(edges.clip(low, high).tolist()), strict=True):
            if begin < stop:
                run += sweeps.add_up(begin + 1, stop + 1, unused, False, True).outgoing[0, :, :n]
        return sums

    first, last = int(edges[0]), int(edges[-1])
    if not worth_splitting(n, last - first):
        return within(first, last)
    middle = (first + last) // 2
    return np.add(*run_all([partial(within, first, middle), partial(within, middle, last)]))
