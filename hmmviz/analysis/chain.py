"""The Markov chain on its own."""

from collections.abc import Sequence

import numpy as np

from hmmviz.arrays import Bools, Floats, Ints, normalised
from hmmviz.model import HMM

SQUARINGS = 1100  # 2¹¹⁰⁰ steps are enough for the least probable transition to happen


def stationary(model: HMM) -> Floats:
    """The long-run share of steps in each state, from π. A model that ends starts again."""
    chain = model.transition + (0 if model.end is None else np.outer(model.end, model.start))
    power = (chain + np.eye(model.n_states)) / 2  # pausing breaks cycles and keeps the shares
    for _ in range(SQUARINGS):
        previous, power = power, normalised(power @ power)
        if (np.abs(power - previous) <= 1e-12 * power).all():
            break
    return model.start @ power


def dwell_times(model: HMM) -> Floats:
    """The expected length of a visit to each state: 1 / (1 − aᵢᵢ), or ∞ if it is never left."""
    leaving = (model.outgoing * (1 - np.eye(*model.outgoing.shape))).sum(axis=1)
    with np.errstate(divide="ignore", over="ignore"):
        return 1 / leaving


def reached_from(origins: Bools, edges: Bools) -> Bools:
    reached = newest = origins
    while newest.any():
        newest = edges[newest].any(axis=0) & ~reached
        reached = reached | newest
    return reached


def impossible_steps(model: HMM, path: Sequence[int] | Ints) -> Ints:
    """The steps at which one sequence's path starts, arrives or ends with probability 0."""
    if model.start.all() and model.outgoing.all():
        return np.empty(0, dtype=int)
    states = np.asarray(path)
    ruled_out = np.append(model.start[states[0]], model.transition[states[:-1], states[1:]]) == 0
    ruled_out[-1] |= model.closing[states[-1]] == 0
    return np.flatnonzero(ruled_out)
