"""To and from hmmlearn, which need not be installed."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from hmmviz.errors import HMMError
from hmmviz.io.models.variables import assemble
from hmmviz.model import HMM, Categorical, Gaussian, Poisson

_PARAMETERS = {
    "CategoricalHMM": ("emissionprob_",),
    "PoissonHMM": ("lambdas_",),
    "GaussianHMM": ("means_", "_covars_", "covariance_type"),  # covars_ fails before a first use
}


def from_hmmlearn(
    estimator: Any,
    states: Iterable[object] | None = None,
    symbols: Iterable[object] | None = None,
) -> HMM:
    """The model of a fitted estimator. Without names, states and symbols count from 0."""
    kind = next((c.__name__ for c in type(estimator).__mro__ if c.__name__ in _PARAMETERS), None)
    if kind is None:
        raise HMMError(
            f"Cannot convert a {type(estimator).__name__}. "
            "hmmviz takes hmmlearn's CategoricalHMM, PoissonHMM and GaussianHMM."
        )
    if symbols is not None and kind != "CategoricalHMM":
        raise HMMError(f"A {kind} emits numbers, so it has no symbols to name.")
    variables = {}
    for name in ("startprob_", "transmat_", *_PARAMETERS[kind]):
        if not hasattr(estimator, name):
            raise HMMError(f"This {kind} has no {name.lstrip('_')} yet. Fit it first.")
        variables[name] = getattr(estimator, name)
    names = {"states": states, "symbols": symbols}
    return assemble(variables | {key: list(x) for key, x in names.items() if x is not None})


def to_hmmlearn(model: HMM) -> Any:
    """An estimator with the same likelihood, whose symbol k is `model.emission.symbols[k]`.

    Its `fit` goes on from these parameters, and does not keep a mixture's rows tied.
    """
    if model.end is not None:
        raise HMMError("hmmlearn has no end probabilities. Remove the end state first.")
    try:
        from hmmlearn import hmm
    except ImportError:
        raise HMMError("This needs hmmlearn. Install it with: pip install hmmlearn") from None

    emission, n = model.emission, model.n_states
    if isinstance(emission, Categorical):
        estimator = hmm.CategoricalHMM(n, n_features=len(emission.symbols), init_params="")
        estimator.emissionprob_ = np.array(emission.probabilities)
    elif isinstance(emission, Poisson):
        estimator = hmm.PoissonHMM(n, init_params="")
        estimator.n_features, estimator.lambdas_ = 1, np.array(emission.table)
    elif isinstance(emission, Gaussian):
        estimator = hmm.GaussianHMM(n, "full" if emission.is_full else "diag", init_params="")
        estimator.n_features, estimator.means_ = emission.width, np.array(emission.moments[0])
        spread = np.array(emission.covariances)
        estimator.covars_ = spread if emission.is_full else spread.reshape(n, -1)
    else:
        raise HMMError(f"hmmlearn has no {emission.family} emissions.")
    estimator.startprob_, estimator.transmat_ = np.array(model.start), np.array(model.transition)
    return estimator
