"""Starting points for Baum-Welch."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from hmmviz.arrays import Bools, Floats, normalised
from hmmviz.errors import HMMError
from hmmviz.inference.sampling import Seed
from hmmviz.model import FAMILIES, HMM, Categorical, Emission, Observations
from hmmviz.model.emissions.numeric import Numeric
from hmmviz.model.freedom import Fixed, Freedom
from hmmviz.model.rows import reestimated

STRUCTURES = ("full", "sticky", "left-to-right", "mixture")


def family_named(family: str) -> type[Emission]:
    if family not in FAMILIES:
        raise HMMError(f"The family is one of {', '.join(FAMILIES)}, not “{family}”.")
    return FAMILIES[family]


def random_start(pooled: Emission, obs: Observations, n: int, structure: str, seed: Seed) -> HMM:
    return random_starts(pooled, obs, n, structure, [np.random.default_rng(seed)])[0]


def random_starts(
    pooled: Emission, obs: Observations, n: int, structure: str, rngs: Sequence[Generator]
) -> list[HMM]:
    """One for each generator, with its states spread over the data."""
    chains = [_chain(n, rng) for rng in rngs]
    stack = pooled.take([0] * n * len(rngs))
    order = np.arange(stack.n_states).reshape(-1, n)
    if structure == "left-to-right":
        stack = _refitted(stack, obs, np.array([_stretches(obs, n, rng) for rng in rngs]))
    else:
        if isinstance(pooled, Numeric):
            stack = _refitted(stack, obs, _clusters(pooled, obs, n, rngs))
        else:
            shape = n, pooled.table.size
            noise = np.concatenate([rng.gamma(rng.choice([2.0, 6.0]), size=shape) for rng in rngs])
            stack = stack.with_table(normalised(stack.table * noise))
        order = order[:, :1] + np.argsort(stack.centres[order], kind="stable")
    start = np.full(n, 1 / n)
    models = [HMM(start, chain, stack.take(own)) for chain, own in zip(chains, order, strict=True)]
    if structure == "full":
        return models
    stay = 1 - min(0.5, n / obs.lengths.mean())
    return [with_structure(model, structure, stay) for model in models]


def _chain(n: int, rng: Generator) -> Floats:
    """Sometimes sticky and sometimes not."""
    stay = rng.uniform(0.5, 0.95) if rng.random() < 0.6 else 0.0
    return stay * np.eye(n) + (1 - stay) * rng.dirichlet(np.full(n, 3.0), size=n)


def with_structure(model: HMM, structure: str, stay: float = 0.8) -> HMM:
    """The model with its chain reshaped. `stay` is for left-to-right."""
    if structure not in STRUCTURES:
        raise HMMError(f"The structure is one of {', '.join(STRUCTURES)}, not “{structure}”.")
    if structure == "mixture":
        return model.replace(mixture=True, end=None)
    n, start = model.n_states, model.start
    going_on = model.transition.sum(axis=1, keepdims=True)
    rows = normalised(np.where(going_on > 0, model.transition, 1.0))
    if structure == "left-to-right":
        start, rows = np.eye(n)[0], normalised(stay * np.eye(n) + (1 - stay) * np.eye(n, k=1))
    elif structure == "sticky":
        rows = 0.9 * np.eye(n) + 0.1 / n
    elif not (rows.all() and start.all()):
        start, rows = 0.9 * start + 0.1 / n, 0.9 * rows + 0.1 / n
    return model.replace(start=start, transition=rows * going_on, mixture=False)


def perturbed(model: HMM, seed: Seed = None, strength: float = 0.5, fixed: Fixed = ()) -> HMM:
    """The model moved part of the way to a random one. Zeros and fixed cells stay."""
    rng, free = np.random.default_rng(seed), Freedom.of(model, fixed)

    def shaken(rows: Floats, cells: Bools) -> Floats:
        random = reestimated(rows, rng.gamma(2.0, size=rows.shape), cells, 0)
        return (1 - strength) * rows + strength * random

    result = model.with_table("start", shaken(model.table("start"), free.start))
    if not model.mixture:
        result = result.with_table("transition", shaken(model.outgoing, free.transition))
    emission = model.emission
    if isinstance(emission, Categorical):
        return result.with_table("emission", shaken(emission.table, free.emission))
    assert isinstance(emission, Numeric)
    table, (means, deviations) = emission.table.copy(), emission.moments
    moved = means + 2 * strength * deviations * rng.standard_normal(means.shape)
    table[:, : emission.width] = np.abs(moved) if emission.family == "poisson" else moved
    return result.with_table("emission", np.where(free.emission, table, emission.table))


def _refitted(emission: Emission, obs: Observations, weights: Floats) -> Emission:
    """`weights` is R×N×K, for a stack of R starts."""
    # Every state keeps a little of all the data, so none starts with a zero or a tiny variance.
    weights += 0.02 * obs.counts / weights.shape[1]
    return emission.refitted(emission.read(obs), weights, emission.learnable(), 0)


def _clusters(pooled: Numeric, obs: Observations, n: int, rngs: Sequence[Generator]) -> Floats:
    """Give each value to the nearest of N centres, drawn at random or far apart (k-means++)."""
    means, deviations = pooled.moments
    points = np.nan_to_num((obs.numbers - means) / np.where(deviations > 0, deviations, 1))
    powers, counts = [(0.0, 0.5, 1.0)[rng.integers(3)] for rng in rngs], obs.float_counts
    nearest = np.full((len(rngs), len(counts)), np.inf)
    owner = np.zeros(nearest.shape, dtype=np.int16)
    for state in range(n):
        centres = [
            _drawn(counts * (apart**power * (apart > 0) + 1e-12) if state else counts, rng)
            for apart, power, rng in zip(nearest, powers, rngs, strict=True)
        ]
        distances = sum((column - column[centres, None]) ** 2 for column in points.T)
        np.putmask(owner, distances < nearest, state)
        nearest = np.minimum(nearest, distances)
    return (owner[:, None] == np.arange(n)[:, None]) * counts


def _drawn(chances: Floats, rng: Generator) -> int:
    reach = chances.cumsum()
    return int(reach.searchsorted(rng.random() * reach[-1], "right"))


def _stretches(obs: Observations, n: int, rng: Generator) -> Floats:
    """Cut every sequence into N stretches at about the same places, one for each state."""
    along = np.arange(obs.steps) - np.repeat(obs.bounds[:-1], obs.lengths)
    cuts = rng.dirichlet(np.full(n, 4.0)).cumsum()[:-1]
    weights = np.zeros((n, len(obs.values)))
    np.add.at(
        weights, (np.searchsorted(cuts, along / np.repeat(obs.lengths, obs.lengths)), obs.codes), 1
    )
    return weights
