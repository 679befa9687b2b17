"""Random models, and answers that owe nothing to the engine."""

from itertools import product
from types import SimpleNamespace

import mpmath
import numpy as np
from hypothesis import strategies as st
from scipy import stats

import hmmviz as hv

FAMILIES = ("categorical", "poisson", "gaussian", "diagonal", "full")
seeds = st.integers(0, 2**32)


def coin_model(**changes):
    emission = hv.Categorical([[0.9, 0.1], [0.2, 0.8]])
    return hv.HMM([0.6, 0.4], [[0.7, 0.3], [0.4, 0.6]], emission).replace(**changes)


def preset(key):
    from hmmviz.teaching.presets import PRESETS

    workspace = PRESETS[key].workspace
    return workspace.model, workspace.observations


def assert_printed(values, figures):
    """Compare with figures as a book prints them, to their last digit."""
    for value, figure in zip(np.ravel(values), figures.split(), strict=True):
        assert abs(value - float(figure)) <= 0.51 * 10.0 ** -len(figure.partition(".")[2]), figure


def random_rows(rng, rows, columns, rare=()):
    """Distributions in which some cells take one of the `rare` values."""
    table = rng.dirichlet(np.ones(columns), size=rows)
    if rare:
        chosen = rng.random(table.shape) < 0.4
        chosen[np.arange(rows), table.argmax(axis=1)] = False
        table[chosen] = rng.choice(rare, chosen.sum())
    return table / table.sum(axis=1, keepdims=True)


def random_emission(rng, family, n, rare=()):
    if family == "categorical":
        return hv.Categorical(random_rows(rng, n, 3, rare))
    if family == "poisson":
        return hv.Poisson(rng.uniform(0.5, 20, n))
    if family == "full":
        roots = rng.normal(size=(n, 2, 2))
        return hv.Gaussian(rng.normal(0, 3, (n, 2)), roots @ roots.mT + 0.3 * np.eye(2))
    shape = n if family == "gaussian" else (n, 2)
    return hv.Gaussian(rng.normal(0, 3, shape), rng.uniform(0.3, 2, shape))


def random_model(rng, family, n, rare=(), end=False, mixture=False):
    rows = random_rows(rng, n, n + end, rare)
    return hv.HMM(
        random_rows(rng, 1, n, rare)[0],
        None if mixture else rows[:, :n],
        random_emission(rng, family, n, rare),
        end=rows[:, n] if end else None,
        mixture=mixture,
    )


def random_steps(rng, model, length, missing=0.15):
    """T×D values that take no account of the chain, so they may well be impossible."""
    emission = model.emission
    if emission.family == "categorical":
        values = rng.integers(0, 3, (length, 1))
    elif emission.family == "poisson":
        values = rng.poisson(rng.uniform(0.5, 20, (length, 1)))
    else:
        values = rng.normal(0, 3, (length, emission.width))
    return np.where(rng.random(values.shape) < missing, np.nan, values)


def random_case(seed, family, lengths, rare=(0.0,), shape=None):
    """A model of one to three states, and sequences that it can produce."""
    rng = np.random.default_rng(seed)
    while True:
        kind = shape or rng.choice(["plain", "end", "mixture"])
        n = rng.choice([1, 2, 2, 3, 3])
        model = random_model(rng, family, n, rare, kind == "end", kind == "mixture")
        sequences = [random_steps(rng, model, length) for length in lengths]
        if hv.log_likelihood(model, sequences) > -np.inf:
            return model, sequences


def log_emissions(model, steps):
    """T×N, from scipy's distributions."""
    emission, logs = model.emission, np.zeros((len(steps), model.n_states))
    for (t, value), i in product(enumerate(steps), range(model.n_states)):
        if not (seen := ~np.isnan(value)).any():
            continue
        if emission.family == "categorical":
            logs[t, i] = _log(emission.probabilities[i, int(value[0])])
        elif emission.family == "poisson":
            logs[t, i] = stats.poisson._logpmf(value[0], emission.rates[i])
        else:
            away = (value - emission.means[i])[seen]
            spread = emission.matrices[i][np.ix_(seen, seen)]
            size = np.linalg.slogdet(2 * np.pi * spread).logabsdet
            logs[t, i] = -0.5 * (away @ np.linalg.solve(spread, away) + size)
    return logs


def all_paths(model, steps):
    """Every path, and log P(O, path) of each."""
    paths = np.array(list(product(range(model.n_states), repeat=len(steps))))
    return paths, (
        _log(model.start)[paths[:, 0]]
        + _log(model.transition)[paths[:, :-1], paths[:, 1:]].sum(axis=1)
        + log_emissions(model, steps)[np.arange(len(steps)), paths].sum(axis=1)
        + _log(model.closing)[paths[:, -1]]
    )


def high_precision(model, steps):
    """The textbook recursions, unscaled, in floats whose exponents have no limit."""
    with mpmath.workdps(40):
        exact, exp = np.frompyfunc(mpmath.mpf, 1, 1), np.frompyfunc(mpmath.exp, 1, 1)
        log = np.frompyfunc(mpmath.log, 1, 1)
        a, b = exact(model.transition), exp(exact(log_emissions(model, steps)))
        alpha, beta = [exact(model.start) * b[0]], [exact(model.closing)]
        for t in range(1, len(steps)):
            alpha.append(alpha[-1] @ a * b[t])
            beta.append(a @ (b[-t] * beta[-1]))
        alpha, beta = np.array(alpha), np.array(beta[::-1])
        total = alpha[-1] @ beta[-1]
        xi = alpha[:-1, :, None] * a * (b * beta)[1:, None] / total
        return SimpleNamespace(
            log_likelihood=float(log(total)),
            log_alpha=log(alpha).astype(float),
            log_beta=log(beta).astype(float),
            gamma=_floats(alpha * beta / total),
            xi=_floats(xi),
        )


def _floats(values):
    with np.errstate(all="ignore"):
        return values.astype(float)


def _log(values):
    with np.errstate(divide="ignore"):
        return np.log(values)
