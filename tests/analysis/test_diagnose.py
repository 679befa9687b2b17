from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hmmviz as hv
from hmmviz.analysis import Examination, compare, diagnose, training_traps
from hmmviz.inference.sampling import sample_sequences
from tests.support import FAMILIES, coin_model, preset, random_case, random_model, seeds

STICKY = hv.HMM([0.5, 0.5], [[0.9, 0.1], [0.1, 0.9]], hv.Gaussian([0, 4], [1, 1]))


def faults(model, obs=None):
    return {one.kind: one for one in diagnose(model, obs) if one.severity != "note"}


def drawn(length, seed=0, model=STICKY):
    return hv.sample(model, length, seed).observations.sequences[0]


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("shape", [{}, {"end": True}, {"mixture": True}])
def test_a_sound_model_gets_a_clean_bill(family, shape):
    model = random_model(np.random.default_rng(2), family, 3, **shape)
    assert not faults(model, sample_sequences(model, 300, seed=1))


def test_the_earthquakes_need_more_than_one_state():
    _, counts = preset("earthquakes")
    assert "autocorrelation" in faults(hv.fit(counts, 1, "poisson").model, counts)
    assert not faults(hv.fit(counts, 3, "poisson").model, counts)


def test_an_unreachable_state_can_be_removed():
    model = coin_model(start=[1, 0], transition=[[1, 0], [0.5, 0.5]])
    finding = faults(model)["unreachable-state"]
    assert (finding.states, finding.fix.model.states) == ((1,), ("0",))


def test_an_absorbing_state_is_a_fault_only_if_the_model_should_end():
    assert [one.kind for one in diagnose(coin_model(transition=[[0.5, 0.5], [0, 1]]))] == [
        "absorbing-state"
    ]
    finding = faults(coin_model(transition=[[0.4, 0.4], [0, 1]], end=[0.2, 0]))["never-ends"]
    assert finding.states == (1,)
    assert not diagnose(finding.fix.model)


def test_twin_states_merge_without_changing_the_likelihood():
    rows = [[0.5, 0.2, 0.3], [0.1, 0.6, 0.3], [0.3, 0.1, 0.6]]
    model = hv.HMM([0.2, 0.3, 0.5], rows, hv.Poisson([2, 2, 9]))
    finding = faults(model)["indistinguishable-states"]
    assert finding.states == (0, 1)
    expected = hv.log_likelihood(model, [1, 8, 3, 2])
    assert hv.log_likelihood(finding.fix.model, [1, 8, 3, 2]) == pytest.approx(expected)
    assert not faults(model.replace(transition=[rows[0], [0.1, 0.1, 0.8], rows[2]]))


@pytest.mark.parametrize("emission", [hv.Categorical([[1, 0], [1, 0]]), hv.Poisson([0, 0])])
def test_impossible_observations_come_first_with_a_cure(emission):
    model, obs = coin_model(emission=emission), [[0], [0, 0, 1]]
    first = diagnose(model, obs)[0]
    assert (first.kind, first.steps) == ("impossible-observations", ((1, 2),))
    assert np.isfinite(hv.log_likelihood(first.fix.model, obs))


@pytest.mark.parametrize("outlier", [-7, 1e9])
def test_an_outlier_is_located_and_is_no_collapse(outlier):
    data = [drawn(50), drawn(50, 1)]
    data[1][7] = outlier
    found = faults(STICKY, data)
    assert found["surprising-steps"].steps == ((1, 7),)
    assert "collapsed-variance" not in found


def test_planted_faults_are_found():
    data, rng = drawn(500), np.random.default_rng(0)
    assert "autocorrelation" in faults(STICKY.replace(mixture=True), data)
    assert "surprise-level" in faults(STICKY, rng.permutation(data))
    assert "marginal" in faults(STICKY, np.where(data > 2, data + 2, data))
    assert "higher" in faults(STICKY, data + 0.5)["residuals"].message
    assert "dwell-times" in faults(STICKY, np.tile([0, 4], 25).repeat(10) + rng.normal(size=500))
    mixed = [drawn(60, seed) for seed in range(5)] + [np.tile([0.0, 4], 30)]
    assert faults(STICKY, mixed)["odd-sequences"].steps == ((5, 0),)


def wide_model(width, full=False):
    rng = np.random.default_rng(width)
    spread = np.tile(np.diag(rng.uniform(1, 2, width)) + 0.3, (2, 1, 1))
    means = rng.normal(size=(2, width)) + 4 * np.arange(width)
    return STICKY.replace(emission=hv.Gaussian(means, spread if full else spread.diagonal(0, 1, 2)))


@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize("order", [[1, 0], [1, 2, 0], [0, 4, 2, 1, 3, *range(5, 20)]])
def test_swapped_columns_are_named_with_a_cure(order, full):
    model = wide_model(len(order), full)
    data = drawn(40, model=model).copy()
    data[3, 0] = np.nan
    assert "swapped-columns" not in faults(model, data)
    [finding] = faults(model, data[:, order]).values()
    assert "columns look swapped" in finding.message
    cured = hv.log_likelihood(finding.fix.model, data[:, order])
    assert cured == pytest.approx(hv.log_likelihood(model, data))


def test_swapped_columns_go_by_their_names():
    model = wide_model(3)
    frame = pd.DataFrame(drawn(5, model=model), columns=list("xyz"))[list("zyx")]
    assert (
        "“z”, “x” fit this model far better in the order “x”, “z”"
        in diagnose(model, frame)[0].message
    )


def test_data_that_fit_in_no_order_are_not_called_swapped():
    model = wide_model(2)
    assert "swapped-columns" not in faults(model, drawn(40, model=model) + np.array([100, 0]))


def test_findings_are_repeatable():
    assert diagnose(STICKY, drawn(200) * 2) == diagnose(STICKY, drawn(200) * 2)


def examine_everything(model, obs):
    exam = Examination(model, obs)
    assert all("nan" not in one.message for one in exam.findings)
    assert exam.stationary.sum() == pytest.approx(1)
    assert exam.occupancy.sum() == pytest.approx(1)
    assert np.isfinite([exam.surprise.expected, *exam.sequence_scores.per_step]).all()
    assert not np.isnan(exam.memory_gain)
    for picture in (exam.dwell(0), exam.marginal(), exam.autocorrelation()):
        assert np.isfinite(picture[:5]).all()
        assert len(picture.labels) == len(picture.x)
    assert all(part is None or np.isfinite(part).all() for part in exam.forecast(0, 3))
    with suppress(hv.HMMError):
        assert not np.isinf(exam.residuals()).any()
    run = hv.baum_welch(model, obs, 5)
    training_traps(model, obs, run)
    compare(model, run.model, obs)


@settings(max_examples=100)
@given(seeds, st.sampled_from(FAMILIES), st.sampled_from([[1], [2, 1], [30], [12, 1, 20]]))
def test_extreme_models_give_no_nan(seed, family, lengths):
    model, sequences = random_case(seed, family, lengths, (0.0, 1e-300))
    if family != "categorical" and seed % 3 == 0:
        sequences[0][0] *= 1e9
    examine_everything(model, sequences)


@pytest.mark.parametrize("obs", [[None], [None] * 30, [0] * 30, [0] + [None] * 29, [[0]] * 30])
@pytest.mark.parametrize(
    "emission", [hv.Categorical([[1], [1]]), hv.Poisson([0, 1]), hv.Gaussian([0, 1], [1e-300, 1])]
)
def test_degenerate_data_give_no_nan(emission, obs):
    examine_everything(coin_model(emission=emission), obs)
    examine_everything(hv.HMM([1], [[0.5]], emission.take([0]), end=[0.5]), obs)
