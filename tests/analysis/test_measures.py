import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import hmmviz as hv
from hmmviz.analysis import Examination, impossible_steps, smoothed
from tests.support import FAMILIES, coin_model, random_case, random_model


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, [4 / 7, 3 / 7]),
        ({"transition": [[0, 1], [1, 0]]}, [0.5, 0.5]),
        ({"transition": np.eye(2)}, [0.6, 0.4]),
        ({"transition": [[1, 3e-300], [1e-300, 1]]}, [0.25, 0.75]),
        ({"start": [1, 0], "transition": [[0.5, 0.5], [0, 0]], "end": [0, 1]}, [2 / 3, 1 / 3]),
    ],
)
def test_stationary(changes, expected):
    assert_allclose(Examination(coin_model(**changes)).stationary, expected)


def test_dwell_times():
    assert_allclose(
        Examination(coin_model(transition=[[0.75, 0.25], [0, 1]])).dwell_times, [4, np.inf]
    )


@pytest.mark.parametrize("family", FAMILIES)
def test_surprises_add_up_to_the_scores(family):
    model, sequences = random_case(1, family, [9, 1, 6], shape="plain")
    exam, each = Examination(model, sequences), [hv.log_likelihood(model, x) for x in sequences]
    assert_allclose(exam.sequence_scores.log_likelihoods, each, atol=1e-12)
    totals = np.add.reduceat(np.nan_to_num(exam.surprise.values), [0, 9, 10])
    assert_allclose(-totals, each, atol=1e-12)


@pytest.mark.parametrize("shape", ["plain", "end"])
@pytest.mark.parametrize("family", FAMILIES)
def test_the_expected_surprise_is_the_mean_over_the_simulations(family, shape):
    exam = Examination(*random_case(1, family, [9, 1, 6], shape=shape))
    each = Examination(exam.model, exam.simulations.observations).step_surprises
    assert exam.surprise.expected == pytest.approx(np.nanmean(each[16:]), rel=1e-12)


def test_the_expected_surprise_of_a_fair_coin():
    exam = Examination(hv.HMM([1], [[1]], hv.Categorical([[0.5, 0.5]])), "0?1")
    assert exam.surprise.expected == pytest.approx(np.log(2))
    assert exam.memory_gain == pytest.approx(0)


def test_residuals_of_a_right_model_are_standard_normal():
    model = random_model(np.random.default_rng(0), "full", 3)
    exam = Examination(model, hv.sample(model, 3000, 0).observations)
    assert stats.kstest(exam.residuals(1), "norm").pvalue > 0.01


def test_comparisons_count_within_sequences():
    model = coin_model(emission=hv.Categorical(np.eye(2)))
    exam = Examination(model, "00100\n0001")
    assert exam.dwell(0).observed[:4].tolist() == [0, 2, 1, 0]
    assert_allclose(exam.marginal().observed, [7 / 9, 2 / 9])
    numbers = Examination(coin_model(emission=hv.Poisson([1, 2])), [[0, 0, 0], [2, 2, 2]])
    assert_allclose(numbers.autocorrelation().observed, [4 / 6])


def test_simulations_end_on_time():
    model = coin_model(start=[1, 0], transition=[[0.9, 0.1], [0, 0]], end=[0, 1])
    assert (Examination(model, "0001\n01").simulations.paths == [0, 0, 0, 1, 0, 1]).all()


def test_a_large_alphabet_is_summarised():
    model = coin_model(emission=hv.Categorical(np.full((2, 500), 1 / 500)))
    shares = Examination(model, [7] * 30).marginal()
    assert (shares.labels[0], shares.labels[-1], shares.observed[0]) == ("7", "all others", 1)


def test_a_forecast_is_a_ratio_of_likelihoods():
    model = coin_model()
    ahead = Examination(model, "11\n010").forecast(1, 2).symbols[1, 0]
    assert ahead == pytest.approx(np.exp(hv.log_likelihood(model, "010?0")) / 0.10893)


@pytest.mark.parametrize(
    ("emission", "law"),
    [(hv.Poisson([7]), stats.poisson(7)), (hv.Gaussian([3], [4]), stats.norm(3, 2))],
)
def test_forecast_bands(emission, law):
    ahead = Examination(hv.HMM([1], [[1]], emission), [3]).forecast(0, 1)
    assert_allclose(np.ravel(ahead[2:]), [law.mean(), *law.ppf([0.025, 0.975])])


def test_a_model_that_has_to_end_has_no_forecast():
    model = coin_model(transition=np.zeros((2, 2)), end=[1, 1])
    assert Examination(model, "0").forecast(0, 5).states.shape == (0, 2)


def test_impossible_starts_and_ends():
    model = coin_model(start=[1, 0], transition=[[0.5, 0.5], [0.5, 0]], end=[0, 0.5])
    assert impossible_steps(model, [1, 1, 0, 1, 0]).tolist() == [0, 1, 4]


def test_smoothing_fills_only_free_zeros():
    model = coin_model(start=[1, 0], transition=np.eye(2))
    result = smoothed(model, fixed=[("transition", 0, 1)])
    assert_allclose([result.start, *result.transition], [[0.99, 0.01], [1, 0], [0.01, 0.99]])
    assert smoothed(coin_model()) == coin_model()
