import pickle

import numpy as np
import pytest

import hmmviz as hv
from hmmviz.limits import LIMITS
from tests.support import FAMILIES, coin_model, random_case


@pytest.mark.parametrize("family", FAMILIES)
def test_models_are_immutable_values(family):
    model, sequences = random_case(5, family, [6], shape="end")
    assert pickle.loads(pickle.dumps(model)) == model
    for matrix in ("start", "transition", "emission"):
        assert model.with_table(matrix, model.table(matrix)) == model
    backwards = model.reordered(range(model.n_states)[::-1])
    expected = hv.log_likelihood(model, sequences)
    assert hv.log_likelihood(backwards, sequences) == pytest.approx(expected)
    with pytest.raises(ValueError, match="read-only"):
        model.start[0] = 1
    with pytest.raises(AttributeError):
        model.start = None


def test_decoding_leaves_a_model_as_it_was():
    model = coin_model()
    hv.viterbi(model, [0, 0])
    assert repr(model) == repr(coin_model())
    assert hv.viterbi(model.replace(start=[0, 1]), [0, 0]).path[0] == 1


def test_a_mixture_stays_tied():
    model = coin_model(mixture=True).replace(start=[0.1, 0.9])
    assert model.transition.tolist() == [[0.1, 0.9]] * 2


@pytest.mark.parametrize(
    "make",
    [
        lambda: coin_model(states=["a", "a"]),
        lambda: coin_model(states=["a", ""]),
        lambda: coin_model(start=[1]),
        lambda: coin_model(transition=[[1], [0.5, 0.5]]),
        lambda: coin_model(end=[0.1, 0.1]),
        lambda: hv.Categorical([[0.5, 0.5]], [1, "1"]),
        lambda: hv.Poisson([-1]),
        lambda: hv.Gaussian([0], [0]),
        lambda: hv.Gaussian([[0, 0]], [[[1, 2], [2, 1]]]),
        lambda: hv.log_likelihood(coin_model(emission=hv.Poisson([1, 2])), [1.5]),
        lambda: hv.viterbi(coin_model(), "01\n10"),
    ],
)
def test_refusals(make):
    with pytest.raises(hv.HMMError):
        make()


def test_the_promised_sizes_are_allowed():
    assert LIMITS["steps × states"] >= 10**8
    assert LIMITS["bytes in a file"] >= 50 * 2**20
    many = hv.HMM(np.full(256, 1 / 256), np.eye(256), hv.Poisson(np.arange(256.0)))
    assert hv.viterbi(many, [200, 202]).states == ("201", "201")
    wide = coin_model(emission=hv.Categorical(np.full((2, 100_000), 1e-5)))
    assert hv.log_likelihood(wide, "99999 7") == pytest.approx(2 * np.log(1e-5))


@pytest.mark.parametrize(
    "call",
    [
        lambda: hv.sample(coin_model(), 10**12),
        lambda: hv.top_paths(coin_model(), "01", 10**9),
        lambda: hv.fit("0101", 10**6),
        lambda: hv.log_likelihood(coin_model(), np.broadcast_to(0, 10**10)),
        lambda: hv.log_likelihood(coin_model(), range(10**12)),
        lambda: hv.log_likelihood(coin_model(), [range(10**12)]),
        lambda: hv.log_likelihood(coin_model(), [np.broadcast_to(0, 10**12)] * 2),
    ],
)
def test_too_much_is_refused_before_memory_is_taken(call):
    with pytest.raises(hv.HMMError, match="limit"):
        call()
