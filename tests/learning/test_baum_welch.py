import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import hmmviz as hv
from hmmviz.learning.baum_welch import train_together
from hmmviz.learning.em_step import EM
from hmmviz.model.freedom import count_parameters, locked_cells
from tests.support import FAMILIES, coin_model, random_case, seeds


@settings(max_examples=200)
@given(seeds, st.sampled_from(FAMILIES), st.sampled_from([0, 0, 0.5]), st.booleans())
def test_training_rises_and_keeps_zeros_and_fixed_cells(seed, family, pseudocount, locks):
    model, sequences = random_case(seed, family, [12, 1, 6], (0.0, 0.0, 1e-300))
    rng = np.random.default_rng(seed)
    fixed = [
        (matrix, *cell)
        for matrix in ("start", "transition", "emission")
        for cell in np.ndindex(model.table(matrix).shape)
        if locks and rng.random() < 0.25
    ]
    run = hv.baum_welch(model, sequences, 12, 0, fixed, pseudocount)
    assert (run.iterations, run.stop_reason) == (12, "max_iter")
    # A covariance at its floor has a condition number of 10¹⁰, which rounding shows.
    assert np.diff(run.objectives).min() > (-1e-4 if family == "full" else -1e-8)
    assert run.log_likelihood == pytest.approx(hv.log_likelihood(run.model, sequences), abs=1e-4)
    for matrix, held in locked_cells(model, fixed).items():
        held = held | (model.table(matrix) == 0)
        assert_allclose(run.model.table(matrix)[held], model.table(matrix)[held], rtol=1e-12)


def test_a_tiny_free_cell_beside_a_fixed_one_survives():
    model = coin_model(start=[1, 0], transition=[[1, 1e-300], [0, 1]])
    model = model.replace(emission=hv.Categorical(np.eye(2)))
    run = hv.baum_welch(model, "01", max_iter=1, fixed=[("transition", 0, 0)])
    assert run.model.transition[0, 1] == 1e-300


def test_iterations_that_were_not_kept_are_trained_again():
    model, obs = coin_model(), coin_model().observe("0010111011")
    full = hv.baum_welch(model, obs, 9, 0)
    (sparse,) = train_together(EM(model, obs), [model], 9, 0, 4, None)
    assert [sparse.models[k] for k in (7, 2, 3, -1)] == [full.models[k] for k in (7, 2, 3, -1)]
    assert full.models[0] == model


def test_a_run_on_a_bulky_table_holds_a_fraction_of_its_models():
    rng = np.random.default_rng(0)
    model = coin_model().replace(emission=hv.Categorical(rng.dirichlet(np.ones(20_000), 2)))
    obs = rng.integers(0, 20_000, 5000)
    shorter = hv.baum_welch(model, obs, 13, 0)
    tracemalloc.start()
    run = hv.baum_welch(model, obs, 50, 0)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 10 * model.emission.table.nbytes
    assert run.models[13] == shorter.model


def test_progress_can_stop_it():
    run = hv.baum_welch(coin_model(), "0010111", tol=0, progress=lambda done, _: done == 3)
    assert (run.iterations, run.stop_reason) == (3, "stopped")


def test_all_missing_teaches_nothing():
    run = hv.baum_welch(coin_model(), "???")
    assert run.model.emission == coin_model().emission
    assert run.log_likelihood == pytest.approx(0)


@pytest.mark.parametrize(
    "arguments",
    [{"max_iter": -1}, {"tol": np.nan}, {"pseudocount": -1}, {"fixed": [("start", 2)]}],
)
def test_bad_settings_are_refused(arguments):
    with pytest.raises(hv.HMMError):
        hv.baum_welch(coin_model(), "01", **arguments)


def test_free_parameters():
    assert count_parameters(coin_model()) == 5
    assert count_parameters(coin_model(), ["emission", ("transition", 0, 1)]) == 2
    assert count_parameters(coin_model(mixture=True)) == 3
    assert count_parameters(coin_model(transition=[[0.5, 0.4], [0, 0.9]], end=[0.1, 0.1])) == 6


def test_a_full_covariance_survives_a_wild_outlier():
    model = hv.HMM([1], [[1]], hv.Gaussian([[0, 0]], [np.eye(2)]))
    run = hv.baum_welch(model, np.array([[3e9, -7e9], [1, 2], [0, 1]]), 5, 0)
    assert np.diff(run.objectives).min() >= 0


def test_locks_may_come_as_an_array():
    model = hv.HMM([0.6, 0.4], [[0.7, 0.3], [0.4, 0.6]], hv.Categorical([[0.9, 0.1], [0.2, 0.8]]))
    trained = hv.baum_welch(model, "0011", 1, fixed=np.array(["start", "emission"])).model
    assert trained.start.tolist() == [0.6, 0.4] and trained.emission == model.emission


@pytest.mark.parametrize("seed", range(8))
def test_a_mean_far_from_partly_missing_data_leaves_the_covariance_invertible(seed):
    steps = np.random.default_rng(seed).normal(size=(30, 3))
    steps[:5, 1:] = np.nan
    model = hv.HMM([1], [[1]], hv.Gaussian([[0, 1e10, 1.3e10]], [np.eye(3)]))
    run = hv.baum_welch(model, steps, 10, 0)
    assert run.log_likelihood > run.log_likelihoods[0]
