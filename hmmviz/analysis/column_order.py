"""Measurements whose columns are not in the model's order."""

import math
from itertools import permutations

import numpy as np

from hmmviz.analysis.findings import Finding, Fix
from hmmviz.analysis.measures import Measures
from hmmviz.arrays import Floats
from hmmviz.model import Gaussian, Observations
from hmmviz.model.names import listed

FEW_COLUMNS = 3  # every order of so many is tried
MOST_ROWS, MOST_CELLS = 300, 4_000_000  # to guess an order from
LEAST_GAIN = 0.25  # in log-likelihood a step
INERTIA = 5.0  # in log-likelihood: columns that are alike stay where they are
FARTHEST = 1e3  # deviations; the square of any distance must be a float


def swapped_columns(measures: Measures, false_alarms: float) -> Finding | None:
    """One order is guessed from a few rows, and then judged on all of them."""
    model, obs = measures.model, measures.data
    if not isinstance(emission := model.emission, Gaussian) or obs.width == 1:
        return None
    order = _likeliest_order(emission, obs.numbers[obs.codes[_sampled(measures)]])
    if order == sorted(order):
        return None
    cure = model.replace(emission=_reordered(emission, np.argsort(order).tolist()))
    cured = Measures(cure, obs)
    gain = cured.sequence_scores.log_likelihoods.sum() - measures.posterior.log_likelihood
    # On the model's own data, each order is k times likelier with a chance of at most 1 / k.
    by_chance = math.lgamma(obs.width + 1) - math.log(false_alarms)
    if gain < max(by_chance, LEAST_GAIN * measures.observed.sum()):
        return None
    if np.nanmedian(cured.surprise.values) > cured.surprise.expected + obs.width:
        return None  # less bad, but still no fit
    fix = Fix("Reorder the model's columns", cure)
    return Finding("swapped-columns", "error", _message(obs, order), "emissions", fix=fix)


def _sampled(measures: Measures) -> list[int]:
    steps = np.flatnonzero(measures.observed)
    most = min(MOST_ROWS, 1 + MOST_CELLS // (measures.model.n_states * measures.data.width**2))
    return np.random.default_rng(0).choice(steps, min(most, len(steps)), replace=False).tolist()


def _likeliest_order(emission: Gaussian, rows: Floats) -> list[int]:
    """For each of the model's columns, the data's. Rows are scored without their order in time."""
    if emission.width > FEW_COLUMNS:
        return _assigned(emission, rows)

    def score(order: list[int]) -> float:
        return float(np.logaddexp.reduce(emission.log_likelihoods(rows[:, order])).sum())

    return max(map(list, permutations(range(emission.width))), key=score)


def _assigned(emission: Gaussian, rows: Floats) -> list[int]:
    """With each column scored by itself, the best order is an assignment problem."""
    from scipy.optimize import linear_sum_assignment

    means, deviations = emission.moments
    scores = INERTIA * np.eye(emission.width)
    for column, values in enumerate(rows.T):
        away = np.abs(values[~np.isnan(values), None, None] - means) / deviations
        logs = -0.5 * np.minimum(away, FARTHEST) ** 2 - np.log(deviations)
        scores[:, column] += np.logaddexp.reduce(logs, axis=1).sum(axis=0)
    return linear_sum_assignment(scores, maximize=True)[1].tolist()


def _reordered(emission: Gaussian, order: list[int]) -> Gaussian:
    spread = emission.covariances[:, order]
    return Gaussian(emission.means[:, order], spread[:, :, order] if emission.is_full else spread)


def _message(obs: Observations, order: list[int]) -> str:
    names = obs.columns or [f"column {k + 1}" for k in range(obs.width)]
    moved = [names[k] for k in range(obs.width) if order[k] != k]
    return (
        f"The columns look swapped: {listed(moved, 6)} fit this model far better "
        f"in the order {listed([names[k] for k in order if names[k] in moved], 6)}. "
        "Reorder the data's columns, or the model's."
    )
