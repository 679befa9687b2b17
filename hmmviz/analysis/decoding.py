"""Viterbi paths, and how often they name the true state."""

from typing import NamedTuple

import numpy as np

from hmmviz.arrays import Ints
from hmmviz.errors import HMMError, ImpossibleSequenceError
from hmmviz.inference import viterbi
from hmmviz.inference.evidence import Evidence
from hmmviz.inference.impossible import impossibility
from hmmviz.learning.labelled import state_indices
from hmmviz.limits import check_limit
from hmmviz.model import HMM, Observations, ObservationsLike, as_observations


class Confusion(NamedTuple):
    labels: tuple[str, ...]  # the true states, in the order of the states that stand for them
    states: tuple[str, ...]
    counts: Ints  # labels × states; steps with no label are left out
    accuracy: float
    partners: Ints  # for each label, the state that counts as right, or −1


def decode_all(model: HMM, obs: ObservationsLike) -> Ints:
    """The Viterbi path of each sequence, end to end."""
    data = model.observe(obs)
    model.emission.read(data)  # so that a refusal names the right sequence
    try:
        return np.concatenate([viterbi(model, data.sequence(s)).path for s in range(len(data))])
    except ImpossibleSequenceError:
        raise impossibility(model, Evidence.of(model, data)) from None


def confusion(model: HMM, obs: ObservationsLike) -> Confusion:
    """The observations' true states against their Viterbi paths."""
    data = model.observe(obs)
    if data.true_states is None:
        raise HMMError("These observations have no true states to compare with.")
    return _tabulate(model, data.true_states, decode_all(model, data))


def path_accuracy(model: HMM, true_states: ObservationsLike, path: Ints) -> float:
    """The share of labelled steps at which the path is right."""
    return _tabulate(model, true_states, np.asarray(path)).accuracy


def true_path(model: HMM, truth: Observations, path: Ints) -> Ints:
    """Each true state as the model's state that stands for it, or −1 if there is none."""
    if not truth.alphabet:
        return np.full(truth.steps, -1)
    if _are_named(truth.alphabet, model.states):
        return state_indices(truth, model.states)
    table = _tabulate(model, truth, path)
    return np.append(table.partners, -1)[state_indices(truth, table.labels)]


def _tabulate(model: HMM, true_states: ObservationsLike, path: Ints) -> Confusion:
    truth, n = as_observations(true_states), model.n_states
    if truth.steps != len(path):
        raise HMMError(f"There are {truth.steps:,} true states for {len(path):,} steps.")
    if not (labels := truth.alphabet):
        raise HMMError("Every true state is missing, so there is nothing to compare with.")
    check_limit("states × symbols", len(labels) * n)
    rows = state_indices(truth, labels)
    cells = (rows * n + path)[rows >= 0]
    counts = np.bincount(cells, minlength=len(labels) * n).reshape(-1, n)
    partners = _partners(labels, model.states, counts)
    right = counts[np.arange(len(labels)), partners][partners >= 0].sum()
    order = np.argsort(np.where(partners < 0, n, partners), kind="stable")
    names, accuracy = tuple(labels[k] for k in order), float(right / counts.sum())
    return Confusion(names, model.states, counts[order], accuracy, partners[order])


def _are_named(labels: tuple[str, ...], states: tuple[str, ...]) -> bool:
    """A fit merely numbers its states, which says nothing of the labels."""
    return set(labels) <= set(states) and states != tuple(map(str, range(len(states))))


def _partners(labels: tuple[str, ...], states: tuple[str, ...], counts: Ints) -> Ints:
    if _are_named(labels, states):
        return np.array([states.index(name) for name in labels])
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(counts, maximize=True)
    partners = np.full(len(labels), -1)
    partners[rows] = columns
    return partners
