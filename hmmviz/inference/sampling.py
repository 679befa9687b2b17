"""Draw a path and its observations from a model."""

from dataclasses import dataclass, replace

import numpy as np

from hmmviz.arrays import Ints, frozen
from hmmviz.kernels.walk import walk
from hmmviz.limits import check_count, check_limit
from hmmviz.model import HMM, Observations

Seed = int | np.random.Generator | None


@dataclass(frozen=True, eq=False)
class Sample:
    observations: Observations  # with the path as its true states
    path: Ints


def sample(model: HMM, length: int, seed: Seed = None) -> Sample:
    """One sequence. With end probabilities it stops by itself, and `length` is a cap."""
    check_count("steps", length, least=1)
    n, rng = model.n_states, np.random.default_rng(seed)
    check_limit("steps × states", length * n)
    rows = np.zeros((n + 1, n + 1))
    rows[:n, : model.outgoing.shape[1]], rows[n, :n] = model.outgoing, model.start
    cumulative = rows.cumsum(axis=1)
    path = np.empty(length, dtype=np.int32)
    steps = walk(n, length, cumulative / cumulative[:, -1:], rng.random(length), path)
    shown = model.emission.sample(path[:steps], rng)
    truth = Observations(np.array(model.states, dtype=object), path[:steps], shown.bounds)
    return Sample(replace(shown, true_states=truth), frozen(path[:steps]))


def sample_sequences(model: HMM, steps: int, seed: Seed = None) -> Observations:
    """About this many steps: one sequence, or as many whole ones as a model that ends needs."""
    rng = np.random.default_rng(seed)
    if model.end is None:
        return sample(model, steps, rng).observations
    drawn: list[Sample] = []
    total = 0
    while total < steps:
        drawn.append(sample(model, min(4 * steps, 10_000), rng))
        total += len(drawn[-1].path)
    lengths = [len(one.path) for one in drawn]
    names = np.array(model.states, dtype=object)[np.concatenate([one.path for one in drawn])]
    values = np.concatenate([one.observations.sequences[0] for one in drawn])
    return Observations.of(values, lengths, true_states=Observations.of(names, lengths))
