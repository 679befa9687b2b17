"""Gaussian columns that are correlated, some of which may be missing at a step."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from hmmviz.arrays import Bools, Floats, Ints, magnitude
from hmmviz.kernels.densities import LOG_TWO_PI
from hmmviz.kernels.measurements import LEAST_WEIGHT
from hmmviz.model.emissions.floors import floored, may_reach_floor, variance_floors


@np.errstate(over="ignore")
def full_logs(data: Floats, means: Floats, covariances: Floats) -> Floats:
    logs = np.zeros((len(means), len(data)))
    for steps, seen in _patterns(data):
        values = np.ascontiguousarray(data[steps][:, seen].T)
        roots = np.linalg.cholesky(covariances[:, seen][:, :, seen])
        for state, (root, whiten) in enumerate(zip(roots, np.linalg.inv(roots), strict=True)):
            scores = whiten @ (values - means[state, seen, None])
            constant = np.log(root.diagonal()).sum() + 0.5 * len(root) * LOG_TWO_PI
            logs[state, steps] = -0.5 * np.einsum("dk,dk->k", scores, scores) - constant
    return logs


def refit_full(
    data: Floats, weights: Floats, free: Bools, means: Floats, covariances: Floats
) -> tuple[Floats, Floats]:
    """A locked cell holds its state's whole mean, or whole covariance."""
    means, covariances, width = means.copy(), covariances.copy(), data.shape[1]
    columns = np.ascontiguousarray(data.T)
    weights = weights.reshape(-1, len(data)) * ~np.isnan(columns).all(axis=0)
    patterns, largest = list(_patterns(data)), magnitude(data)
    floors = cache(lambda: variance_floors(data, weights, is_full=True))
    for state in np.flatnonzero(weights.sum(axis=1) > LEAST_WEIGHT):
        shares = weights[state] / weights[state].sum()
        values, doubt = _imputed(columns, patterns, means[state], covariances[state], shares)
        if free[state, :width].all():
            means[state] = values @ shares
        if free[state, width:].all():
            values -= means[state, :, None]
            spread = (values * shares) @ values.T + doubt
            sizes = np.linalg.eigvalsh(spread)
            if sizes[0] < 1e-12 * sizes[-1] or may_reach_floor(sizes, largest):
                spread = floored(spread, covariances[state], floors())
            covariances[state] = (spread + spread.T) / 2
    return means, covariances


def _patterns(data: Floats) -> Iterator[tuple[Ints | slice, Bools]]:
    """The steps that have the same columns present, and those columns."""
    present = ~np.isnan(data)
    if present.all():
        yield slice(None), present[0]
        return
    patterns, which = np.unique(present, axis=0, return_inverse=True)
    for index, seen in enumerate(patterns):
        if seen.any():
            yield np.flatnonzero(which == index), seen


def _imputed(
    columns: Floats,
    patterns: list[tuple[Ints | slice, Bools]],
    mean: Floats,
    covariance: Floats,
    shares: Floats,
) -> tuple[Floats, Floats]:
    """D×K values with gaps filled by their conditional means, and the variance that this omits."""
    values, doubt = np.where(np.isnan(columns), mean[:, None], columns), np.zeros_like(covariance)
    for steps, seen in patterns:
        if not seen.all():
            cross = covariance[np.ix_(seen, ~seen)]
            slopes = np.linalg.solve(covariance[np.ix_(seen, seen)], cross).T
            gaps = np.ix_(np.flatnonzero(~seen), np.arange(len(shares))[steps])
            values[gaps] += slopes @ (columns[:, steps][seen] - mean[seen, None])
            hidden = np.ix_(~seen, ~seen)
            doubt[hidden] += shares[steps].sum() * (covariance[hidden] - slopes @ cross)
    return values, doubt
