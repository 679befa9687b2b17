"""Models trained in lanes must each get what they would alone, whatever the others meet."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import hmmviz as hv
from hmmviz.kernels.dispatch import LANES
from hmmviz.learning.baum_welch import train_together
from hmmviz.learning.em_step import EM
from hmmviz.model.batch import Batch, lanes_for
from tests.support import FAMILIES, high_precision, random_model, random_rows, random_steps, seeds

RARE = (1e-300, 1e-200, 1e-100, 1e-40)


@settings(max_examples=12)
@given(seeds, st.sampled_from(FAMILIES), st.booleans())
def test_each_lane_matches_high_precision(every_way, seed, family, end):
    rng = np.random.default_rng(seed)
    models = [random_model(rng, family, 3, RARE * (k % 3 > 0), end) for k in range(5)]
    steps = random_steps(rng, models[0], 14) * (40 if family == "gaussian" else 1)
    batch = Batch.of(models).take(list(range(5)), LANES)
    sweeps = EM(models[0], models[0].observe(steps)).expect(batch)
    counts = sweeps.counts()
    for k, model in enumerate(models):
        exact, (group, lane) = high_precision(model, steps), divmod(k, LANES)
        assert sweeps.log_likelihoods()[k] == pytest.approx(exact.log_likelihood, rel=1e-12)
        assert_allclose(sweeps.gamma()[group, :, lane::LANES], exact.gamma, 1e-9, 1e-300)
        assert_allclose(counts.start[group, lane::LANES], exact.gamma[0], 1e-9, 1e-300)
        moves = counts.outgoing[group, :, lane::LANES]
        assert_allclose(moves[:, :3], exact.xi.sum(axis=0), 1e-9, 1e-300)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("shape", ["plain", "end", "mixture", "left-to-right"])
def test_training_in_lanes_is_training_each_alone(family, shape):
    rng = np.random.default_rng(0)
    models = [
        random_model(rng, family, 3, (), shape == "end", shape == "mixture") for _ in range(7)
    ]
    if shape == "left-to-right":
        chain = [[0.99, 0.01, 0], [0, 0.99, 0.01], [0, 0, 1]]
        models = [model.replace(start=[1, 0, 0], transition=chain) for model in models]
    obs = models[0].observe([random_steps(rng, models[0], length) for length in (900, 1, 300)])
    assert lanes_for(3, obs.steps, len(models)) == LANES
    fixed, pseudocount = [("emission", 1, 0)], 0.5 * (shape != "left-to-right")
    runs = train_together(EM(models[0], obs, fixed, pseudocount), models, 12, 1.0, 5, None)
    for model, run in zip(models, runs, strict=True):
        alone = hv.baum_welch(model, obs, 12, 1.0, fixed, pseudocount)
        assert run.collapsed == alone.collapsed
        if alone.collapsed:  # so thin a covariance magnifies rounding
            continue
        assert_allclose(run.objectives, alone.objectives, rtol=1e-11)
        assert run.models[0] == model
        for name in ("start", "transition", "emission"):
            assert_allclose(run.model.table(name), alone.model.table(name), 1e-8, 1e-300)


def test_many_symbols_in_lanes_train_as_hmmlearn_does():
    rng = np.random.default_rng(0)
    tables = [random_rows(rng, 3, 300, [0.0]) for _ in range(5)]
    models = [hv.HMM([0.2, 0.3, 0.5], random_rows(rng, 3, 3), hv.Categorical(b)) for b in tables]
    steps = rng.choice(np.flatnonzero(np.min(np.max(tables, axis=1), axis=0) > 0), 1200)
    like = models[0].replace(emission=hv.Categorical(np.full((3, 300), 1 / 300)))
    runs = train_together(EM(like, like.observe(steps)), models, 4, 0, 1, None)
    for model, run in zip(models, runs, strict=True):
        peer = hv.to_hmmlearn(model).set_params(n_iter=4, init_params="", implementation="log")
        peer.fit(steps[:, None])
        assert_allclose(run.log_likelihoods[:-1], peer.monitor_.history, rtol=1e-11)
        assert_allclose(run.model.emission.table, peer.emissionprob_, 1e-8)
