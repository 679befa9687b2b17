"""Faults that users of HMM tools report, each as a tiny input with its right answer."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import hmmviz as hv
from hmmviz.analysis import diagnose, impossible_steps, smoothed, training_traps
from hmmviz.errors import RowSumError, UnknownSymbolError
from hmmviz.notation import from_log
from tests.support import assert_printed, coin_model, preset

HALVES = np.full((2, 2), 0.5)
FLAT = hv.HMM(HALVES[0], HALVES, hv.Categorical(HALVES))
ONE_WAY = hv.HMM([1, 0], [[0.5, 0.5], [0, 1]], hv.Categorical(np.eye(2)))


def likelihood(model, obs):
    return np.exp(hv.log_likelihood(model, obs))


def two_levels():
    model = hv.HMM([0.5, 0.5], [[0.9, 0.1], [0.1, 0.9]], hv.Gaussian([1000, 5000], [4e5, 6e5]))
    return hv.sample(model, 120, seed=0).observations.sequences[0]


def test_a_state_whose_share_underflows_can_revive():
    model = hv.HMM([1, 0], [[0.99, 0.01], [0, 1]], hv.Categorical([[0.9, 0.1], [0.1, 0.9]]))
    posterior = hv.forward_backward(model, "0" * 50 + "1" * 400 + "0" * 900)
    assert_printed(posterior.log_likelihood, "-1034.6832")
    assert posterior.gamma[250].argmax() == 0


def test_a_tiny_likelihood_is_not_zero():
    total = hv.log_likelihood(coin_model(), "01" * 600)
    assert_printed(total, "-1017.40216")
    assert from_log(total, 2) == "1.4×10⁻⁴⁴²"


def test_impossible_observations_are_explained():
    assert likelihood(ONE_WAY, "010") == 0
    for call in (hv.viterbi, hv.forward_backward, hv.baum_welch):
        with pytest.raises(hv.ImpossibleSequenceError, match=r"step 2.*cannot emit") as caught:
            call(ONE_WAY, "010")
        assert caught.value.step == 2
    assert likelihood(smoothed(ONE_WAY), "010") > 0


def test_a_state_never_left_keeps_its_row():
    run = hv.baum_welch(ONE_WAY, "0001")
    assert_allclose(run.model.transition, [[2 / 3, 1 / 3], [0, 1]])
    assert np.exp(run.log_likelihood) == pytest.approx(4 / 27)


@pytest.mark.parametrize("row", [[0.6666, 0.3333], [0.50003, 0.5]])
def test_printed_rows_are_rescaled(row):
    assert coin_model(transition=[row, row]).transition[0].sum() == pytest.approx(1, abs=1e-15)


@pytest.mark.parametrize("row", [[0.67, 0.34], [1.1, -0.1], [np.nan, 0.5]])
def test_bad_rows_are_named(row):
    with pytest.raises(hv.HMMError, match="transition matrix A, row 1"):
        coin_model(transition=[[0.5, 0.5], row])


def test_a_transposed_matrix_is_recognised():
    with pytest.raises(RowSumError) as caught:
        coin_model(transition=[[0.7, 0.4], [0.3, 0.6]])
    assert caught.value.transposed


def test_symbols_are_labels_not_indices():
    model = coin_model(emission=hv.Categorical([[0.7, 0.2, 0.1], [0.1, 0.2, 0.7]], [1, 2, 3]))
    for obs in ("1 2 1", [1, 2, 1], np.array([1.0, 2, 1])):
        assert likelihood(model, obs) == pytest.approx(0.04244)
    for obs in ("1 0", "1 -1", np.array([1, 0]), np.array([1, -1])):
        with pytest.raises(UnknownSymbolError):
            likelihood(model, obs)


def test_an_unknown_symbol_is_named():
    with pytest.raises(UnknownSymbolError, match=r"“2” at step 2.*“0”, “1”") as caught:
        likelihood(coin_model(), "012")
    assert caught.value.symbols == ("2",)


def test_sequences_are_not_joined():
    assert likelihood(coin_model(), "00\n11") == pytest.approx(0.076035)


def test_a_gap_advances_time():
    assert likelihood(coin_model(), "0 ? 0") == pytest.approx(0.3837)


def test_identical_states_are_reported_and_can_be_parted():
    run = hv.baum_welch(FLAT, "00001111")
    assert_printed(run.log_likelihood, "-5.54518")
    assert run.stop_reason == "identical_states"
    trap = training_traps(FLAT, "00001111", run)[0]
    assert trap.kind == "identical-states"
    assert hv.baum_welch(trap.fix.model, "00001111").log_likelihood > -3


def test_the_iteration_limit_is_not_convergence():
    run = hv.baum_welch(coin_model(), "00001111", max_iter=2)
    assert run.stop_reason == "max_iter"
    assert_printed([run.log_likelihood, hv.log_likelihood(run.model, "00001111")], "-2.46736 " * 2)


def test_training_crosses_a_plateau():
    assert hv.baum_welch(*preset("english_letters")).log_likelihood > -136_031


def test_ties_go_to_the_lowest_state():
    rounded = FLAT.replace(start=[0.5 - 1e-16, 0.5 + 1e-16])
    for model in (FLAT, rounded):
        best = hv.viterbi(model, "000")
        assert (best.path.tolist(), best.ties) == ([0, 0, 0], 8)


def test_the_best_state_of_each_step_can_make_an_impossible_path():
    model = hv.HMM([0.4, 0.3, 0.3], np.eye(3)[[0, 2, 2]], hv.Categorical(np.ones((3, 1))))
    assert hv.viterbi(model, "00").path.tolist() == [0, 0]
    path = hv.forward_backward(model, "00").gamma.argmax(axis=1)
    assert path.tolist() == [0, 2]
    assert impossible_steps(model, path).tolist() == [1]


def test_an_unused_state_keeps_its_parameters():
    model = coin_model(emission=hv.Gaussian([0, 1000], [1, 1]))
    data = np.random.default_rng(0).normal(size=50)
    run = hv.baum_welch(model, data)
    assert run.model.emission.table[1].tolist() == [1000, 1]
    for findings in (diagnose(model, data), training_traps(model, data, run)):
        assert [one.states for one in findings if one.kind == "unused-state"] == [(1,)]
    assert "unused" in diagnose(run.model, data)[0].message


@pytest.mark.parametrize("unit", [1e-3, 1e-12, 1e9])
def test_units_do_not_matter(unit):
    first, second = (hv.fit(two_levels() * k, 2, "gaussian", 4).model for k in (1, unit))
    assert_allclose(second.emission.table, first.emission.table * [unit, unit**2], rtol=1e-5)
    assert_allclose(second.transition, first.transition, atol=1e-5)


def test_a_collapsed_variance_is_reported_and_does_not_win():
    data = np.random.default_rng(0).normal(size=80)
    data[::10] = 1
    run = hv.baum_welch(coin_model(emission=hv.Gaussian([0, 1], [1, 1e-4])), data)
    assert run.collapsed == (1,)
    assert "collapsed-variance" in [one.kind for one in diagnose(run.model, data)]
    runs = hv.fit(data, 3, "gaussian", max_iter=200).runs
    assert runs[-1].collapsed
    assert not runs[0].collapsed
    assert runs[-1].log_likelihood > runs[0].log_likelihood


def test_states_come_out_in_one_order():
    for seed in range(4):
        means = hv.fit(two_levels(), 2, "gaussian", 2, seed).model.emission.means
        assert_allclose(means, [1000, 5000], rtol=0.15)
