"""Viterbi on sequences long enough to be taken in runs, against whole-number arithmetic."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import hmmviz as hv
from hmmviz.arrays import log
from tests.support import seeds

ROWS = [[0.5, 0.25, 0.25], [0.5, 0.5, 0], [1, 0, 0]]


def exactly(model, steps):
    """log₂ δ, the best path with ties going to the lowest state, and how many paths tie."""
    start, moves, shows = (
        np.round(log(table) / np.log(2))
        for table in (model.start, model.transition, model.emission.table)
    )
    delta, ways = [start + shows[:, steps[0]]], np.ones(model.n_states, object)
    for symbol in steps[1:]:
        arriving = delta[-1][:, None] + moves
        delta.append(arriving.max(axis=0) + shows[:, symbol])
        ways = ways @ (arriving == arriving.max(axis=0))
    path = [delta[-1].argmax()]
    for row in reversed(delta[:-1]):
        path.append((row + moves[:, path[-1]]).argmax())
    return np.array(delta), path[::-1], ways @ (delta[-1] == delta[-1].max())


def assert_exact(model, steps):
    delta, path, ties = exactly(model, steps)
    best = hv.viterbi(model, steps)
    assert best.path.tolist() == path
    assert best.ties == pytest.approx(min(ties, 1e300), rel=1e-12)
    assert_allclose(best.log_delta, delta * np.log(2), rtol=1e-12, atol=1e-12)
    assert best.log_probability == pytest.approx(delta[-1].max() * np.log(2), rel=1e-12, abs=1e-12)


@settings(max_examples=20)
@given(seeds, st.integers(195, 420), st.integers(1, len(ROWS)))
def test_powers_of_two_that_tie_and_rule_out(every_way, seed, length, kinds):
    rng = np.random.default_rng(seed)
    rows = rng.permuted(rng.choice(ROWS[:kinds], 7), axis=1)
    model = hv.HMM(rows[0], rows[1:4], hv.Categorical(rows[4:]))
    assert_exact(model, hv.sample(model, length, seed).observations.codes)


@pytest.mark.parametrize("transition", [np.eye(2), np.eye(2)[::-1], [[0.5, 0.5], [0, 1]]])
def test_paths_that_never_merge(every_way, transition):
    shows = hv.Categorical([[0.5, 0.25, 0.25], [0.25, 0.5, 0.25]])
    steps = np.random.default_rng(0).integers(0, 3, 300)
    assert_exact(hv.HMM([0.5, 0.5], transition, shows), steps)


@pytest.mark.parametrize("step", [0, 37, 38, 150, 299])
def test_an_impossible_step_in_any_run(every_way, step):
    model = hv.HMM([1, 0], np.eye(2), hv.Categorical([[1, 0], [0.5, 0.5]]))
    with pytest.raises(hv.ImpossibleSequenceError) as caught:
        hv.viterbi(model, (np.arange(300) == step).astype(int))
    assert caught.value.step == step
