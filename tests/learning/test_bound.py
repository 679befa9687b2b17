import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import log_softmax

import hmmviz as hv
from hmmviz.learning.starts import perturbed
from tests.support import FAMILIES, all_paths, coin_model, random_case, seeds

families = st.sampled_from(FAMILIES)


def divergence(current, candidate, steps):
    here, there = (log_softmax(all_paths(model, steps)[1]) for model in (current, candidate))
    possible = here > -np.inf
    return np.exp(here[possible]) @ (here[possible] - there[possible])


@settings(max_examples=80)
@given(seeds, families)
def test_the_bound_touches_and_its_gap_is_the_divergence(seed, family):
    model, sequences = random_case(seed, family, [4, 1, 3])
    touching = hv.em_bound(model, model, sequences)
    assert touching.bound == pytest.approx(hv.log_likelihood(model, sequences))
    candidate = perturbed(model, seed)
    bound = hv.em_bound(model, candidate, sequences)
    gap = sum(divergence(model, candidate, steps) for steps in sequences)
    assert bound.log_likelihood - bound.bound == pytest.approx(gap, abs=1e-8)
    assert bound.gap == pytest.approx(gap, abs=1e-8)


@settings(max_examples=80)
@given(seeds, families)
def test_an_iteration_climbs_the_bound(seed, family):
    model, sequences = random_case(seed, family, [14, 1, 9])
    run = hv.baum_welch(model, sequences, max_iter=1)
    bound = hv.em_bound(model, run.model, sequences).bound
    assert run.log_likelihoods[0] - 1e-5 <= bound <= run.log_likelihoods[1] + 1e-5


def test_a_count_whose_share_underflows_does_not_sink_the_bound():
    model = coin_model(start=[1, 0], transition=[[1, 1e-323], [0, 1]])
    obs = "0" * 60 + "?"
    after = hv.baum_welch(model, obs, max_iter=1).model
    assert after.transition[0, 1] == 0
    assert hv.em_bound(model, after, obs).bound >= hv.log_likelihood(model, obs)


def test_a_candidate_that_rules_out_a_likely_path():
    bound = hv.em_bound(coin_model(), coin_model(start=[1, 0]), "010")
    assert (bound.bound, bound.gap) == (-np.inf, np.inf)
    assert np.isfinite(bound.log_likelihood)
