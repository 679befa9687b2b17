"""The same work in hmmviz, hmmlearn and dynamax, each through its public API, in float64."""

import logging
from collections.abc import Callable
from copy import copy
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from dynamax import hidden_markov_model as dx
from jax.scipy import stats

import hmmviz as hv

jax.config.update("jax_enable_x64", True)
logging.getLogger("hmmlearn").setLevel(logging.ERROR)

ITERATIONS = 5
WORKS = ("Baum-Welch", "Viterbi", "Likelihood", "Forward-backward")

# Each returns a number that all must agree on, and that costs next to nothing to get.
Run = Callable[[], float]


def ours(work: str, model: hv.HMM, obs: Any) -> Run:
    runs: dict[str, Run] = {
        "Baum-Welch": lambda: hv.baum_welch(model, obs, ITERATIONS, 0).log_likelihoods[-2],
        "Viterbi": lambda: hv.viterbi(model, obs).path[::97].sum(),
        "Likelihood": lambda: hv.log_likelihood(model, obs),
        "Forward-backward": lambda: hv.forward_backward(model, obs).gamma[len(obs) // 2, 0],
    }
    return runs[work]


def estimator(model: hv.HMM, mode: str, iterations: int) -> Any:
    result = hv.to_hmmlearn(model)
    result.set_params(implementation=mode, n_iter=iterations, init_params="")
    result.monitor_.n_iter, result.monitor_.tol = iterations, -np.inf
    if isinstance(model.emission, hv.Gaussian):
        result.set_params(covars_prior=0)
    return result


def hmmlearn(work: str, model: hv.HMM, obs: Any, mode: str) -> Run:
    several = isinstance(obs, list)
    steps = (np.concatenate(obs) if several else obs)[:, None]
    lengths = list(map(len, obs)) if several else None
    fixed = estimator(model, mode, ITERATIONS)

    def train() -> float:
        """On a shallow copy, so that building the estimator is not timed."""
        return copy(fixed).fit(steps, lengths).monitor_.history[-1]

    runs: dict[str, Run] = {
        "Baum-Welch": train,
        "Viterbi": lambda: fixed.decode(steps)[1][::97].sum(),
        "Likelihood": lambda: fixed.score(steps, lengths),
        "Forward-backward": lambda: fixed.predict_proba(steps)[len(steps) // 2, 0],
    }
    return runs[work]


def dynamax(work: str, model: hv.HMM, obs: Any) -> Run:
    """Its inference functions under one `jit` each, with the textbook M-step, which is faster than
    its own `fit_em` and adds no prior."""
    family, table = model.emission.family, jnp.asarray(model.emission.table)
    parameters, steps = (
        (jnp.asarray(model.start), jnp.asarray(model.transition), table),
        jnp.asarray(obs),
    )

    def logs(table: Any, x: Any) -> Any:
        if family == "categorical":
            return jnp.log(table).T[x]
        if family == "poisson":
            return stats.poisson.logpmf(x[:, None], table[:, 0])
        return stats.norm.logpdf(x[:, None], table[:, 0], jnp.sqrt(table[:, 1]))

    def infer(function: Any, parameters: Any, x: Any) -> Any:
        return function(parameters[0], parameters[1], logs(parameters[2], x))

    def iterate(x: Any, parameters: Any, _: None) -> Any:
        posterior = infer(dx.hmm_smoother, parameters, x)
        gamma, pairs = posterior.smoothed_probs, posterior.trans_probs
        shares = gamma / gamma.sum(axis=0)
        if family == "categorical":
            new = jax.ops.segment_sum(shares, x, table.shape[1]).T
        else:
            means = x @ shares
            variances = [(shares * (x[:, None] - means) ** 2).sum(axis=0)] * (family == "gaussian")
            new = jnp.column_stack([means, *variances])
        return (gamma[0], pairs / pairs.sum(axis=1, keepdims=True), new), posterior.marginal_loglik

    jitted = jax.jit(
        {
            "Baum-Welch": lambda p, x: jax.lax.scan(partial(iterate, x), p, length=ITERATIONS)[1][
                -1
            ],
            "Viterbi": lambda p, x: infer(dx.hmm_posterior_mode, p, x),
            "Likelihood": lambda p, x: infer(dx.hmm_filter, p, x).marginal_loglik,
            "Forward-backward": lambda p, x: infer(dx.hmm_smoother, p, x).smoothed_probs,
        }[work]
    )
    compiled = jitted.lower(parameters, steps).compile()

    def run() -> float:
        result = np.asarray(compiled(parameters, steps))
        return float(
            result[::97].sum()
            if result.ndim == 1
            else result[len(obs) // 2, 0]
            if result.ndim
            else result
        )

    return run
