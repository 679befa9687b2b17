import numpy as np
import pytest

import hmmviz as hv
from hmmviz.analysis import compare, confusion, decode_all, distance, match_states, path_accuracy
from tests.support import FAMILIES, coin_model, random_model


@pytest.mark.parametrize("family", FAMILIES)
def test_shuffled_states_are_matched(family):
    model = random_model(np.random.default_rng(0), family, 4, end=True)
    shuffled = model.reordered([2, 0, 3, 1])
    assert match_states(model, shuffled) == model
    assert distance(model, shuffled) == 0
    both = compare(model, shuffled, hv.sample(model, 20, 0).observations)
    assert not any(table.any() for table in both.differences.values())
    assert both.differing.size == 0


@pytest.mark.parametrize("unit", [1, 1e-6])
def test_distance_is_in_standard_deviations(unit):
    near, far = (
        coin_model(emission=hv.Gaussian(np.multiply(means, unit), [4 * unit**2] * 2))
        for means in ([0, 1000], [400, 1500])
    )
    assert distance(near, far.reordered([1, 0])) == pytest.approx(250)


def test_symbols_are_matched_by_name():
    swapped = coin_model(emission=hv.Categorical([[0.1, 0.9], [0.8, 0.2]], "10"))
    assert distance(coin_model(), swapped) == 0
    assert not compare(coin_model(), swapped).differences["emission"].any()
    foreign = coin_model(emission=hv.Categorical([[0.9, 0.1], [0.2, 0.8]], "0x"))
    both = compare(coin_model(), foreign, "01")
    assert (both.differences["emission"], both.log_likelihoods[1]) == (None, -np.inf)


def test_models_of_different_sizes():
    small = coin_model(emission=hv.Poisson([30, 1]))
    large = hv.HMM(np.full(3, 1 / 3), np.full((3, 3), 1 / 3), hv.Poisson([1, 12, 30]))
    assert match_states(small, large).emission.rates.tolist() == [30, 1, 12]
    assert distance(small, large) == np.inf
    for first, second in [(small, large), (large, small)]:
        both = compare(first, second, [[1, 12], [30]])
        assert (both.differing.tolist(), both.differences["start"]) == ([1], None)


def test_confusion_goes_by_name_or_else_by_the_best_assignment():
    model = coin_model(emission=hv.Categorical(np.eye(2)), states="ba")
    obs = hv.Observations.of(list("00011"), true_states=hv.Observations.of(list("aabb?")))
    table = confusion(model, obs)
    assert (table.labels, table.counts.tolist()) == (("b", "a"), [[1, 1], [2, 0]])
    assert table.accuracy == 0.25
    assert confusion(model.replace(states="xy"), obs).accuracy == 0.75
    assert path_accuracy(coin_model(), [1, 1, 0], np.array([0, 0, 1])) == 1


def test_decoding_names_the_impossible_sequence():
    model = coin_model(emission=hv.Categorical(np.eye(2)), transition=np.eye(2))
    assert decode_all(model, "00\n1").tolist() == [0, 0, 1]
    with pytest.raises(hv.ImpossibleSequenceError, match="step 1 of sequence 1"):
        decode_all(model, "00\n10")
