"""Draw a path and its observations from a model."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from hmmviz.arrays import Ints, frozen
from hmmviz.kernels.walk import walk
from hmmviz.limits import check_count, check_limit
from hmmviz.model import HMM, Observations

LONGEST_OVERRUN = 1000  # steps past twice what was asked for, at which a last sequence is cut

Seed = int | np.random.Generator | None


@dataclass(frozen=True, eq=False)
class Sample:
    observations: Observations  # with the path as its true states
    path: Ints


def sample(model: HMM, length: int, seed: Seed = None) -> Sample:
    """One sequence. With end probabilities it stops by itself, and `length` is a cap."""
    rng = np.random.default_rng(seed)
    path = _walk(model, length, rng, restart=False).copy()
    return Sample(_shown(model, path, [len(path)], rng), frozen(path))


def sample_sequences(model: HMM, steps: int, seed: Seed = None) -> Observations:
    """About this many steps: one sequence, or as many whole ones as a model that ends needs."""
    rng = np.random.default_rng(seed)
    if model.end is None:
        return sample(model, steps, rng).observations
    check_count("steps", steps, least=1)
    marked = _walk(model, 2 * steps + LONGEST_OVERRUN, rng, restart=True)
    is_end = marked == model.n_states
    path, ends = marked[~is_end], np.flatnonzero(is_end) - np.arange(is_end.sum())
    ends = np.append(ends, len(path))
    ends = ends[: np.searchsorted(ends, steps) + 1]
    return _shown(model, path[: ends[-1]].copy(), ends, rng)


def _walk(model: HMM, length: int, rng: np.random.Generator, restart: bool) -> Ints:
    check_count("steps", length, least=1)
    n = model.n_states
    check_limit("steps × states", length * n)
    rows = np.zeros((n + 1, n + 1))
    rows[:n, : model.outgoing.shape[1]], rows[n, :n] = model.outgoing, model.start
    cumulative = rows.cumsum(axis=1)
    path = np.empty(length, dtype=np.int32)
    draws, shares = rng.random(length), cumulative / cumulative[:, -1:]
    return path[: int(walk(n, shares, draws, restart, path, steps=length))]


def _shown(model: HMM, path: Ints, ends: ArrayLike, rng: np.random.Generator) -> Observations:
    bounds = np.append(0, ends).astype(np.int32)
    truth = Observations(np.array(model.states, dtype=object), path, bounds)
    return replace(model.emission.sample(path, rng), bounds=bounds, true_states=truth)
