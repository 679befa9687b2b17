"""The code for each emission family. Gaps are handled only where the observations have some."""

from typing import NamedTuple

import numpy as np

from hmmviz.arrays import Array
from hmmviz.model import Categorical, Emission, Gaussian, Poisson
from hmmviz.teaching.snippets.literals import EXACT, array, names

MOST_SYMBOLS = 12


class Code(NamedTuple):
    given: list[str]  # the parameters, and `obs`
    scoring: str  # makes `b`
    update: str  # makes new_… of each parameter, from `gamma`
    parameters: tuple[str, ...]
    imports: str = "import numpy as np"


def family_code(emission: Emission, data: Array, loops: bool) -> Code:
    """`data` has one entry a step."""
    if isinstance(emission, Categorical):
        return _categorical(emission, data, loops)
    if isinstance(emission, Poisson):
        return _poisson(emission, data[:, 0], loops)
    assert isinstance(emission, Gaussian)
    if emission.width == 1:
        return _gaussian(emission, data[:, 0], loops)
    return _full(emission, data) if emission.is_full else _diagonal(emission, data, loops)


def _categorical(emission: Categorical, data: Array, loops: bool) -> Code:
    kept, given = np.arange(len(emission.symbols)), []
    gaps = bool((data < 0).any())
    if len(kept) > MOST_SYMBOLS:
        given = [f"# Of the {len(kept):,} symbols, only those that occur are kept."]
        kept = np.union1d(data[data >= 0], np.zeros(int((data < 0).all()), dtype=int))
    obs = array("obs", np.where(data < 0, -1, np.searchsorted(kept, data)))
    given += [
        names("symbols", (emission.symbols[k] for k in kept)),
        array("B", emission.probabilities[:, kept]) + "  # row = state, column = symbol",
        obs + "  # columns of B" + "; -1 is missing" * gaps,
    ]
    scoring = "b = B[:, obs].T" + "\nb[obs < 0] = 1  # a missing step says nothing" * gaps
    seen = "obs >= 0" if gaps else ":"
    update = (
        "new_B = np.zeros(B.shape)\nfor i in range(N):\n    for k in range(len(symbols)):\n"
        f"        new_B[i, k] = gamma[obs == k, i].sum() / gamma[{seen}, i].sum()"
        if loops
        else "counts = gamma.T @ (obs[:, None] == np.arange(len(symbols)))\n"
        "new_B = counts / counts.sum(axis=1, keepdims=True)"
    )
    return Code(given, scoring, update, ("B",))


def _averages(data: Array, loops: bool, mean: str, variance: str = "") -> str:
    """Averages of one column, weighted by γ."""
    x, weights, lines = "obs", "gamma", []
    if np.isnan(data).any():
        x, weights = "x", "weights"
        lines = ["x, weights = obs[~np.isnan(obs)], gamma[~np.isnan(obs)]"]
    if loops:
        lines += [f"new_{name} = np.zeros(N)" for name in (mean, variance) if name]
        own = f"{weights}[:, i]"
        lines += ["for i in range(N):", f"    new_{mean}[i] = {own} @ {x} / {own}.sum()"]
        spread = f"    new_{variance}[i] = {own} @ ({x} - new_{mean}[i]) ** 2 / {own}.sum()"
    else:
        total = f"{weights}.sum(axis=0)"
        lines += [f"new_{mean} = {x} @ {weights} / {total}"]
        squares = f"({x}[:, None] - new_{mean}) ** 2"
        spread = f"new_{variance} = np.sum({weights} * {squares}, axis=0) / {total}"
    return "\n".join(lines + [spread] * bool(variance))


def _skip_gaps(data: Array) -> str:
    return "\nb[np.isnan(obs)] = 1  # a missing value says nothing" * bool(np.isnan(data).any())


def _poisson(emission: Poisson, data: Array, loops: bool) -> Code:
    return Code(
        [array("rates", emission.rates, EXACT), array("obs", data, EXACT)],
        "b = poisson.pmf(obs[:, None], rates)" + _skip_gaps(data),
        _averages(data, loops, "rates"),
        ("rates",),
        "import numpy as np\nfrom scipy.stats import poisson",
    )


_DENSITY = "b = np.exp(-((obs[:, None] - means) ** 2) / (2 * variances))\n"
_DENSITY += "b /= np.sqrt(2 * np.pi * variances)"


def _normal(means: Array, spread: Array, data: Array, name: str = "variances") -> list[str]:
    return [array("means", means, EXACT), array(name, spread, EXACT), array("obs", data, EXACT)]


def _gaussian(emission: Gaussian, data: Array, loops: bool) -> Code:
    return Code(
        _normal(emission.means.ravel(), emission.covariances.ravel(), data),
        _DENSITY + _skip_gaps(data),
        _averages(data, loops, "means", "variances"),
        ("means", "variances"),
    )


def _diagonal(emission: Gaussian, data: Array, loops: bool) -> Code:
    update = (
        """\
new_means, new_variances = np.zeros(means.shape), np.zeros(means.shape)
for d in range(obs.shape[1]):
    seen = ~np.isnan(obs[:, d])
    for i in range(N):
        x, weights = obs[seen, d], gamma[seen, i]
        new_means[i, d] = weights @ x / weights.sum()
        new_variances[i, d] = weights @ (x - new_means[i, d]) ** 2 / weights.sum()"""
        if loops
        else """\
totals = gamma.T @ ~np.isnan(obs)
new_means = gamma.T @ np.nan_to_num(obs) / totals
new_variances = np.nansum(gamma[:, :, None] * (obs[:, None] - new_means) ** 2, axis=0) / totals"""
    )
    scoring = _DENSITY + "\nb = np.nanprod(b, axis=2)  # over the columns that are not missing"
    given = _normal(emission.means, emission.covariances, data)
    return Code(given, scoring, update, ("means", "variances"))


def _full(emission: Gaussian, data: Array) -> Code:
    """Covariance matrices go state by state in both forms."""
    scoring = """\
b = np.ones((T, N))
for t, j in np.ndindex(T, N):
    seen = ~np.isnan(obs[t])
    away, spread = (obs[t] - means[j])[seen], covariances[j][np.ix_(seen, seen)]
    b[t, j] = np.exp(-away @ np.linalg.solve(spread, away) / 2)
    b[t, j] /= np.sqrt(np.linalg.det(2 * np.pi * spread))"""
    whole = """\
new_means, new_covariances = np.zeros(means.shape), np.zeros(covariances.shape)
for i in range(N):
    shares = gamma[:, i] / gamma[:, i].sum()
    new_means[i] = shares @ obs
    new_covariances[i] = (obs - new_means[i]).T * shares @ (obs - new_means[i])"""
    with_gaps = """\
new_means, new_covariances = np.zeros(means.shape), np.zeros(covariances.shape)
for i in range(N):
    shares = gamma[:, i] * ~np.isnan(obs).all(axis=1)
    shares /= shares.sum()
    x, C = obs.copy(), covariances[i]
    for t in range(T):  # fill each gap with its conditional mean, and count the doubt left
        seen = ~np.isnan(obs[t])
        slopes = C[:, seen] @ np.linalg.inv(C[np.ix_(seen, seen)])
        x[t] = means[i] + slopes @ (obs[t] - means[i])[seen]
        new_covariances[i] += shares[t] * (C - slopes @ C[seen])
    new_means[i] = shares @ x
    new_covariances[i] += (x - new_means[i]).T * shares @ (x - new_means[i])"""
    given = _normal(emission.means, emission.covariances, data, "covariances")
    update = with_gaps if np.isnan(data).any() else whole
    return Code(given, scoring, update, ("means", "covariances"))
