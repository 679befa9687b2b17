import numpy as np

import hmmviz as hv
from hmmviz.analysis import training_traps
from tests.support import coin_model

RUNS = "0000011111" * 10


def traps(start, obs, **settings):
    run = hv.baum_welch(start, obs, **settings)
    return {one.kind: one for one in training_traps(start, obs, run, settings.get("fixed", ()))}


def test_a_good_run_has_none():
    assert not traps(coin_model(), RUNS)


def test_a_zero_is_a_trap_only_if_the_data_want_it_gone():
    start = coin_model(transition=[[0.7, 0.3], [0, 1]])
    trap = traps(start, RUNS)["stuck-zero"]
    assert "A has a 0 in row “1” for “0”" in trap.message
    assert not traps(trap.fix.model, RUNS)
    assert not traps(start, "0" * 50 + "1" * 50)
    assert not traps(start, RUNS, fixed=[("transition", 1, 0)])


def test_an_unseen_symbol():
    start = coin_model(emission=hv.Categorical([[0.7, 0.2, 0.1], [0.2, 0.7, 0.1]]))
    trap = traps(start, RUNS)["unseen-symbol"]
    assert "“2”" in trap.message
    assert not traps(start, RUNS, pseudocount=trap.fix.pseudocount)
    assert not traps(start, RUNS, fixed="emission")


def test_too_little_data():
    steps = traps(coin_model(), "010")["too-little-data"].fix.sample_steps
    assert "too-little-data" not in traps(
        coin_model(), hv.sample(coin_model(), steps, 0).observations
    )


def test_a_collapse():
    data = np.append(np.random.default_rng(0).normal(size=40), [9, 9])
    start = coin_model(emission=hv.Gaussian([0, 8], [1, 1]))
    assert traps(start, data)["collapsed-variance"].states == (1,)
