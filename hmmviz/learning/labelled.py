"""With the states known, learning is counting."""

from dataclasses import replace

import numpy as np

from hmmviz.arrays import Ints, normalised
from hmmviz.errors import HMMError
from hmmviz.inference.sweeps import Counts
from hmmviz.learning.em_step import EM
from hmmviz.learning.restarts import observations_for
from hmmviz.learning.starts import family_named
from hmmviz.limits import check_limit
from hmmviz.model import HMM, Categorical, Observations, ObservationsLike, as_observations
from hmmviz.model.batch import Batch


def fit_labelled(
    obs: ObservationsLike,
    labels: ObservationsLike | None = None,
    pseudocount: float = 0,
    *,
    family: str = "categorical",
    covariance: str = "diagonal",
    unknown: str | None = None,
) -> HMM:
    """The model that counts starts, transitions and emissions, each plus `pseudocount`.

    `labels` default to the observations' true states. A state with nothing to count gets a flat
    row. The model refuses symbols that it has not seen, unless they are first renamed to
    `unknown` (see `with_unknown`): each state gives that symbol the count of the symbols that
    occur only once in the data, which is Good and Turing's estimate of how often a new one comes.
    """
    observations = observations_for(family, obs)
    truth = observations.true_states if labels is None else as_observations(labels)
    if truth is None:
        raise HMMError("These observations have no true states. Give the labels too.")
    if not np.array_equal(truth.bounds, observations.bounds):
        raise HMMError("Each sequence needs exactly one label for each of its observations.")
    states, n = truth.alphabet, len(truth.alphabet)
    path = state_indices(truth, states)
    if (path < 0).any():
        raise HMMError(f"The label at {truth.place(int(path.argmin()))} is missing.")
    check_limit("states", n)
    check_limit("steps × states", n * len(observations.values))
    pooled = family_named(family).pooled(observations, covariance)
    counts = _count(observations, path, n)
    if isinstance(pooled, Categorical):
        if unknown is not None:
            observations, counts = _with_singletons_as(unknown, observations, counts)
        symbols = list(dict.fromkeys([*pooled.symbols, *([unknown] if unknown else [])]))
        pooled = Categorical(normalised(np.ones((1, len(symbols)))), symbols)
    flat = HMM(np.full(n, 1 / n), np.full((n, n), 1 / n), pooled.take([0] * n), states)
    return (
        EM(flat, observations, pseudocount=pseudocount).maximise(Batch.of([flat]), counts).model()
    )


def with_unknown(obs: Observations, model: HMM, unknown: str) -> Observations:
    """The observations with every symbol that the model lacks renamed to `unknown`."""
    known = set(model.emission.headings)
    return obs.renamed({name: unknown for name in obs.alphabet if name not in known})


def state_indices(truth: Observations, states: tuple[str, ...]) -> Ints:
    """Each step's label as an index into `states`, or −1 if it is not one of them."""
    index: dict[str | None, int] = {name: i for i, name in enumerate(states)}
    return np.array([index.get(name, -1) for name in truth.labels], np.int32).take(truth.codes)


def _count(obs: Observations, path: Ints, n: int) -> Counts:
    counts = Counts(np.zeros((1, n)), np.zeros((1, n, n)), np.zeros((1, len(obs.values), n)))
    followed = np.delete(np.arange(obs.steps), obs.bounds[1:] - 1)
    np.add.at(counts.start[0], path[obs.bounds[:-1]], 1)
    np.add.at(counts.outgoing[0], (path[followed], path[followed + 1]), 1)
    np.add.at(counts.occupancy[0], (obs.codes, path), 1)
    return counts


def _with_singletons_as(
    name: str, obs: Observations, counts: Counts
) -> tuple[Observations, Counts]:
    singletons = counts.occupancy[:, obs.counts == 1].sum(axis=1, keepdims=True)
    return (
        replace(obs, values=np.array([*obs.labels, name], dtype=object)),
        counts._replace(occupancy=np.concatenate([counts.occupancy, singletons], axis=1)),
    )
