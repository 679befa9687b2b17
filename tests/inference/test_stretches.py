"""Long sequences, which are taken in stretches, against the same with whole tables."""

import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import hmmviz as hv
from hmmviz.inference import stretches
from hmmviz.inference.forward_backward import posterior_with_tables
from hmmviz.inference.viterbi import viterbi_with_table
from tests.inference.test_precision import RARE
from tests.support import FAMILIES, random_case, random_model, seeds


def assert_as_with_tables(model, steps):
    obs = model.observe(steps)
    best, whole_best = hv.viterbi(model, obs), viterbi_with_table(model, obs)
    assert_array_equal(best.path, whole_best.path)
    assert best.log_probability == pytest.approx(whole_best.log_probability, rel=1e-10)
    posterior, whole = hv.forward_backward(model, obs), posterior_with_tables(model, obs)
    assert_allclose(posterior.gamma, whole.gamma, rtol=1e-8, atol=1e-300)
    assert posterior.log_likelihood == pytest.approx(whole.log_likelihood, rel=1e-12)
    assert posterior.log_likelihood == hv.log_likelihood(model, obs)


@given(seeds, st.sampled_from(FAMILIES), st.sampled_from([3, 17, 150]))
def test_any_length_of_stretch(run_kernels, monkeypatch, seed, family, length):
    run_kernels("stretches")
    monkeypatch.setattr(stretches, "SHORTEST", length)
    model, (steps,) = random_case(seed, family, [500], RARE[1:])
    assert_as_with_tables(model, steps)


@pytest.mark.parametrize("family", FAMILIES)
def test_at_full_size(family):
    model = random_model(np.random.default_rng(0), family, 3)
    assert_as_with_tables(model, hv.sample(model, 700_001, seed=0).observations)


def test_a_last_step_that_overturns_every_guess():
    model = hv.HMM([0.5, 0.5], np.eye(2), hv.Categorical([[1, 0], [0.5, 0.5]]))
    steps = np.repeat([0, 1], [stretches.LARGE // 2, 1])
    assert hv.viterbi(model, steps).path.all()
    assert hv.forward_backward(model, steps).gamma[:, 1].min() == pytest.approx(1)


@pytest.mark.filterwarnings("ignore:overflow")
def test_peaks_whose_sum_overflows_leave_gamma_as_it_is(run_kernels):
    run_kernels("stretches")
    model = hv.HMM([0.25, 0.75], np.eye(2), hv.Gaussian([0, 0], [1e-300, 1e-300]))
    assert_allclose(hv.forward_backward(model, np.full(20, 9000.5)).gamma[:, 0], 0.25)


@pytest.mark.filterwarnings("ignore:overflow")
def test_lifts_whose_sum_overflows_are_refused(run_kernels):
    run_kernels("stretches")
    model = hv.HMM([0.25, 0.75], np.eye(2), hv.Gaussian([0, 9000.5], [1e-300, 1e-300]))
    with pytest.raises(hv.ImpossibleSequenceError, match="range of floats"):
        hv.forward_backward(model, np.tile([0, 9000.5], 20))


def test_a_thread_can_go_on_after_the_main_one_has_ended():
    program = """
import threading, numpy, hmmviz as hv
model = hv.HMM([1], [[1]], hv.Categorical([[0.5, 0.5]]))
def work():
    threading.main_thread().join()
    print(round(hv.log_likelihood(model, numpy.zeros(10**6, int))))
threading.Thread(target=work).start()
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == [
        "-693147"
    ]


def test_results_can_be_pickled_before_their_tables_are_filled(run_kernels):
    run_kernels("stretches")
    model, (steps,) = random_case(0, "gaussian", [20])
    for call, table in [(hv.viterbi, "log_delta"), (hv.forward_backward, "log_alpha")]:
        result = call(model, steps)
        copied = pickle.loads(pickle.dumps(result))
        assert_array_equal(getattr(copied, table), getattr(result, table))


@pytest.mark.parametrize(
    ("call", "tables"), [(hv.log_likelihood, 0), (hv.viterbi, 0), (hv.forward_backward, 1)]
)
@pytest.mark.parametrize("rounded", [False, True])
def test_no_table_is_held_but_gamma(call, tables, rounded):
    model = random_model(np.random.default_rng(0), "gaussian", 7)
    obs = hv.sample(model, 10**6, seed=0).observations
    if rounded:  # many distinct values, some of them repeated
        obs = model.observe(np.round(obs.values * 10**5))
    call(model, obs)  # compiles
    tracemalloc.start()
    call(model, obs)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak / (8 * 7 * obs.steps) < tables + 0.5
