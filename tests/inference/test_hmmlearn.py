"""Long sequences against hmmlearn's log mode, with its priors switched off."""

import numpy as np
import pytest
from hmmlearn import hmm
from numpy.testing import assert_allclose

import hmmviz as hv
from tests.support import FAMILIES, random_model


def twin(model):
    emission = model.emission
    options = {"n_components": model.n_states, "init_params": "", "n_iter": 3, "tol": -np.inf}
    if emission.family == "categorical":
        other = hmm.CategoricalHMM(**options)
        other.emissionprob_ = emission.probabilities.copy()
    elif emission.family == "poisson":
        other = hmm.PoissonHMM(**options)
        other.lambdas_ = emission.table.copy()
    else:
        kind = "full" if emission.is_full else "diag"
        other = hmm.GaussianHMM(covariance_type=kind, covars_prior=0, **options)
        other.means_ = emission.moments[0].copy()
        other.covars_ = emission.covariances if emission.is_full else emission.moments[1] ** 2
    other.startprob_, other.transmat_ = model.start.copy(), model.transition.copy()
    return other


@pytest.mark.parametrize("family", FAMILIES)
def test_scores_paths_and_training_agree(family):
    model = random_model(np.random.default_rng(1), family, 7)  # compiled as 4 + 2 + 1 lanes
    steps = hv.sample(model, 12_000, seed=0).observations.sequences[0].astype(float)
    table = steps.reshape(len(steps), -1).astype(float if family in FAMILIES[2:] else int)
    other = twin(model)
    assert hv.log_likelihood(model, table) == pytest.approx(other.score(table), rel=1e-11)
    assert_allclose(hv.forward_backward(model, table).gamma, other.predict_proba(table), atol=1e-8)
    assert hv.viterbi(model, table).log_probability == pytest.approx(other.decode(table)[0])

    other.fit(table, [7000, 1, 4999])
    run = hv.baum_welch(model, np.split(table, [7000, 7001]), max_iter=3, tol=0)
    assert_allclose(run.model.transition, other.transmat_, atol=1e-7)
    assert run.log_likelihood == pytest.approx(other.score(table, [7000, 1, 4999]), rel=1e-9)
