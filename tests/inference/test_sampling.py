import numpy as np
import pytest
from numpy.testing import assert_allclose

import hmmviz as hv
from hmmviz.inference.sampling import sample_sequences
from tests.support import FAMILIES, coin_model, random_model


@pytest.mark.parametrize("family", FAMILIES)
def test_counting_a_sample_recovers_the_model(family):
    model = random_model(np.random.default_rng(1), family, 2)
    drawn = hv.sample(model, 60_000, seed=0).observations
    form = "full" if family == "full" else "diagonal"
    counted = hv.fit_labelled(drawn, family=model.emission.family, covariance=form)
    assert_allclose(counted.transition, model.transition, atol=0.02)
    assert_allclose(counted.emission.table, model.emission.table, atol=0.05, rtol=0.05)


def test_a_seed_repeats_and_zeros_never_happen():
    model = coin_model(start=[0, 1], transition=[[0, 1], [1, 0]])
    first, second = (hv.sample(model, 50, seed=4) for _ in range(2))
    assert first.path.tolist() == [1, 0] * 25
    assert np.array_equal(first.observations.codes, second.observations.codes)


def test_a_model_that_ends_stops_by_itself():
    model = coin_model(transition=[[0.4, 0.4], [0.4, 0.4]], end=[0.2, 0.2])
    assert sample_sequences(model, 4000, seed=0).lengths.mean() == pytest.approx(5, rel=0.1)
