import numpy as np
import pytest
from numpy.testing import assert_allclose

import hmmviz as hv
from hmmviz.learning.climb import climb, landscape, trajectory
from hmmviz.learning.dials import Dials
from hmmviz.learning.em_step import EM
from tests.support import FAMILIES, preset, random_model, random_steps


@pytest.mark.parametrize("family", FAMILIES)
def test_the_top_drawn_is_the_step_taken(family):
    rng = np.random.default_rng(1)
    model = random_model(rng, family, 3, end=family == "poisson")
    obs = model.observe(
        [random_steps(rng, model, 12, missing=0.15 * (family != "full")) for _ in range(2)]
    )
    fixed = [("transition", 0, 2)]
    dials, em = Dials(model, obs, fixed), EM(model, obs, fixed)
    for cell in [None, *dials.cells[::3]]:
        for rung in climb(dials, cell, em)[:2]:
            assert (rung.bounds <= rung.likelihoods + 1e-8).all()
            assert rung.bounds.max() <= rung.step.bound + 1e-8
            assert rung.after.transition[0, 2] == model.transition[0, 2]
            assert_allclose(rung.likelihoods[40], hv.log_likelihood(rung.model_at(rung.x[40]), obs))


def test_the_landscape_and_its_trajectory_on_two_coins():
    dials = Dials(*preset("two_coins"), ["start", "transition"])
    x, y, heights = landscape(dials, dials.cells)
    assert_allclose(
        heights[20, 70], hv.log_likelihood(dials.at(dials.cells, [x[70], y[20]]), dials.obs)
    )
    trail, _ = trajectory(dials, dials.cells, [0.6, 0.5])
    assert_allclose(trail[1:3], [[0.7130, 0.5813], [0.7453, 0.5693]], atol=5e-5)  # Do and Batzoglou
