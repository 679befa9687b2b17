"""A model from named arrays, as hmmlearn, MATLAB, R and textbooks name them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from hmmviz.arrays import Floats
from hmmviz.errors import HMMError
from hmmviz.limits import check_limit
from hmmviz.model import HMM, Categorical, Emission, Gaussian, Poisson
from hmmviz.model.names import listed
from hmmviz.model.rows import as_floats

_MATLAB_TRANSITION = "trans tr esttr transest transhat"
_NAMES = {
    "start": "start startprob startprobs startp pi π prior init initial p0",
    "transition": f"transition transitions transmat transprobs transp a {_MATLAB_TRANSITION}",
    "emission": "emission emissions emissionprob emissionprobs emitp obsmat b "
    "emis emit e estemit este emisest emishat",
    "end": "end",
    "rates": "rates lambdas lambda",
    "means": "means mu",
    "covariances": "covariances covars variances",
    "covariance type": "covariancetype",
    "states": "states statenames",
    "symbols": "symbols",
    "mixture weights": "weights",
    "trials": "ntrials",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}


def role_of(name: str) -> str | None:
    return _ROLES.get(_plain(name))


def _plain(name: str) -> str:
    return name.rpartition(".")[2].replace("_", "").lower()


def assemble(variables: Mapping[str, Any], matlab: bool = False) -> HMM:
    """The model that the variables describe. Those with other names are ignored."""
    sources: dict[str, str] = {}
    for name in variables:
        if (role := role_of(name)) and sources.setdefault(role, name) != name:
            raise HMMError(f"Both {listed([sources[role], name])} could be the {role}. Keep one.")
    parts = {role: variables[name] for role, name in sources.items()}
    if "transition" not in parts or not parts.keys() & {"emission", "rates", "means"}:
        raise HMMError(
            "A model needs arrays named start, transition and emission (or pi, A and B, or as "
            f"hmmlearn, MATLAB or R name them). Found: {listed(list(variables)) or 'none'}."
        )
    parts["transition"] = _table(parts["transition"], "The transition matrix A")
    check_limit("states", len(parts["transition"]))
    if matlab or _plain(sources["transition"]) in _MATLAB_TRANSITION.split():
        parts = _from_matlab(parts)
    if "start" not in parts:
        raise HMMError("There is no start distribution. Add one, named start or pi.")
    return HMM(
        _vector(parts["start"], "The start distribution π"),
        parts["transition"],
        _emission(parts, len(parts["transition"])),
        _names(parts.get("states")),
        _vector(parts["end"], "The end probabilities") if "end" in parts else None,
    )


def _from_matlab(parts: dict[str, Any]) -> dict[str, Any]:
    """MATLAB counts from 1, and is in state 1 *before* the first emission."""
    parts, rows = dict(parts), parts["transition"]
    if "emission" in parts:
        table = parts["emission"] = _table(parts["emission"], "The emission matrix B")
        parts.setdefault("symbols", range(1, table.shape[1] + 1))
        if "start" not in parts and not table[0].any() and not rows[:, 0].any():
            # Its manual's way to choose a start: a silent first state that is never re-entered.
            parts |= {"start": rows[0, 1:], "transition": rows[1:, 1:], "emission": table[1:]}
    parts.setdefault("start", rows[0])
    # hmmgenerate's "states" is a sampled path, not names.
    if np.asarray(parts.get("states", 0)).dtype.kind != "U":
        parts["states"] = range(1, len(parts["transition"]) + 1)
    return parts


def _emission(parts: dict[str, Any], n: int) -> Emission:
    if "mixture weights" in parts and "means" in parts:
        raise HMMError("Each state here is a mixture of Gaussians. hmmviz has one for each state.")
    if "trials" in parts:
        raise HMMError("This model emits multinomial counts. hmmviz emits one symbol a step.")
    if "emission" in parts:
        table = _table(parts["emission"], "The emission matrix B")
        return Categorical(table, _names(parts.get("symbols")))
    if "rates" in parts:
        rates = _vector(parts["rates"], "The rates")
        if rates.shape != (n,):
            raise HMMError(f"There are {rates.size} rates for {n} states. Each state needs one.")
        return Poisson(rates)
    if "covariances" not in parts:
        raise HMMError("There are means, but no covariances. Add them, named covariances.")
    means = as_floats(parts["means"], "The means", [1, 2])
    means = means.reshape(n, 1) if means.size == n else means
    spread = as_floats(parts["covariances"], "The covariances", [1, 2, 3])
    return _gaussian(means, spread, str(parts.get("covariance type", "")))


def _gaussian(means: Floats, spread: Floats, kind: str) -> Gaussian:
    n, width = len(means), means[0].size
    check_limit("columns of measurements", width)
    if kind == "tied" and spread.ndim == 2:
        spread = np.tile(spread, (n, 1, 1))
    if spread.shape == (n * width, width, width):  # hmmlearn repeats spherical ones
        spread = spread[::width]
    if spread.size == n:
        spread = np.repeat(spread.reshape(n, 1), width, axis=1)
    if width == 1:
        return Gaussian(means.ravel(), spread.ravel())
    is_square = spread.shape == (n, width, width)
    if is_square and kind not in ("full", "tied") and not spread[:, np.eye(width) == 0].any():
        spread = spread.diagonal(axis1=1, axis2=2)
    return Gaussian(means, spread)


def _table(values: Any, what: str) -> Floats:
    return np.atleast_2d(as_floats(values, what, [0, 2]))


def _vector(values: Any, what: str) -> Floats:
    return np.atleast_1d(as_floats(values, what, [0, 1, 2]).squeeze())


def _names(values: Any) -> list[object] | None:
    if values is None:
        return None
    return list(values) if isinstance(values, list | tuple) else np.ravel(values).tolist()
