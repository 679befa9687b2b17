import numpy as np
import pytest

import hmmviz as hv
from hmmviz.teaching.snippets import ALGORITHMS, FORMS, snippet
from tests.support import FAMILIES, coin_model, preset, random_case


def run(*arguments):
    variables = {}
    with np.errstate():  # a snippet may change the settings
        exec(snippet(*arguments), variables)
    return variables


def check(model, obs, form):
    """Runs every algorithm, and returns the variables of the last."""
    results = {algorithm: run(algorithm, form, model, obs) for algorithm in ALGORITHMS}
    head = model.observe(obs).cut([(0, results["forward"]["T"])])
    posterior, best = hv.forward_backward(model, head), hv.viterbi(model, head)
    after = hv.baum_welch(model, head, max_iter=1).model
    likelihood = np.exp(posterior.log_likelihood)
    xi = [posterior.xi(t) for t in range(head.steps - 1)]
    expected = {
        "forward": {"alpha": np.exp(posterior.log_alpha), "likelihood": likelihood},
        "backward": {"beta": np.exp(posterior.log_beta), "likelihood": likelihood},
        "viterbi": {"delta": np.exp(best.log_delta), "path": best.path},
        "posteriors": {"gamma": posterior.gamma, "xi": xi},
        "baum_welch": {"new_pi": after.start, "new_A": after.transition},
    }
    for algorithm, tables in expected.items():
        for name, table in tables.items():
            got = np.ravel(results[algorithm][name])
            np.testing.assert_allclose(got, np.ravel(table), rtol=1e-7, atol=1e-290)
    new, emission = results["baum_welch"], after.emission
    if after.end is not None:
        np.testing.assert_allclose(new["new_end"], after.end, rtol=1e-7)
    if "symbols" in new:
        columns = [emission.symbols.index(symbol) for symbol in new["symbols"]]
        np.testing.assert_allclose(new["new_B"], emission.table[:, columns], rtol=1e-7)
    else:
        for name, values in emission.arguments().items():
            got = new[f"new_{name}" if f"new_{name}" in new else "new_variances"]
            np.testing.assert_allclose(got, values, rtol=1e-6, atol=1e-7)
    return new


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("shape", ["plain", "end", "mixture"])
@pytest.mark.parametrize("family", FAMILIES)
def test_every_snippet_agrees_with_the_engine(family, shape, form):
    for seed, length in enumerate([1, 5, 12, 12]):
        model, [steps] = random_case(seed, family, [length], shape=shape)
        check(model, steps, form)
    check(model, hv.sample(model, 8, seed=0).observations, form)


@pytest.mark.parametrize("key", ["ice_cream", "english_letters", "nile", "left_to_right"])
def test_presets(key):
    assert check(*preset(key), "vectorised")["T"] <= 30


def test_a_long_sequence_is_cut_where_floats_give_out():
    model = hv.HMM([0.6, 0.4], [[0.7, 0.3], [0.4, 0.6]], hv.Gaussian([0, 0.1], [1, 1]))
    obs = 14 + np.sin(np.arange(100))
    assert 1 < check(model, obs, "loops")["T"] < 10
    assert "steps of 100" in snippet("forward", "loops", model, obs)
    assert "Only the first" not in snippet("forward", "loops", coin_model(), "010")


def test_a_cut_sequence_need_not_be_able_to_end():
    model = hv.HMM([1, 0], [[0.9, 0.1], [0, 0.5]], hv.Categorical(np.eye(2)), end=[0, 0.5])
    assert run("baum_welch", "loops", model, "0" * 40 + "1")["new_A"][0, 0] == pytest.approx(1)


def test_a_big_alphabet_keeps_only_the_symbols_that_occur():
    model = coin_model(emission=hv.Categorical(np.random.default_rng(0).dirichlet([1] * 5000, 2)))
    assert check(model, [4000, None, 7, 4000], "loops")["symbols"] == ["7", "4000"]


def test_names_stay_text(capsys):
    states = ['"]; raise SystemExit #', "a\nb{closing}\\"]
    symbols = ["'''", "红\u2028<s>"]
    model = coin_model(states=states, emission=hv.Categorical([[0.9, 0.1], [0.2, 0.8]], symbols))
    variables = run("viterbi", "loops", model, symbols)
    assert (variables["states"], variables["symbols"]) == (states, symbols)
    assert repr(states) in capsys.readouterr().out


def test_refusals():
    with pytest.raises(hv.HMMError, match="Choose one of loops"):
        snippet("forward", "fortran", coin_model(), "01")
    with pytest.raises(hv.HMMError, match="one sequence"):
        snippet("forward", "loops", coin_model(), "01\n10")
    with pytest.raises(hv.HMMError, match="at step 500 is not a symbol"):
        snippet("forward", "loops", coin_model(), [0] * 500 + [7])
