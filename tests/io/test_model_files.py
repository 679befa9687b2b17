import json
import pickle
from io import BytesIO

import numpy as np
import pytest
from hmmlearn import hmm
from scipy.io import savemat

from hmmviz.errors import HMMError, RowSumError
from hmmviz.inference.likelihood import log_likelihood
from hmmviz.io import from_hmmlearn, load_model, model_to_json, read_model, to_hmmlearn, write_model
from hmmviz.model import HMM, Categorical, Gaussian, Poisson

START, A, B = [0.25, 0.75], [[0.9, 0.1], [0.2, 0.8]], [[0.5, 0.25, 0.25], [0.1, 0.2, 0.7]]
PLAIN = HMM(START, A, Categorical(B))
NAMED = HMM(START, A, Categorical(B, "xyz"), ["Up", "Down"])
MATLAB = HMM(A[0], A, Categorical(B, [1, 2, 3]), [1, 2])
AWKWARD = ["<s>", "a_b & 50%", "![x](y)", "=1+1", "NA", "红"]


@pytest.mark.parametrize(
    "model",
    [
        HMM([1 / 3, 2 / 3], [[1e-300, 1], [1 / 7, 6 / 7]], Poisson([np.pi, 0])),
        HMM(START, [[0.5, 0.4], [0, 0.7]], Gaussian([0.1, 2], [3, 1e-9]), end=[0.1, 0.3]),
        HMM(START, None, Gaussian(np.eye(2), [[1, 2], [3, 4]]), mixture=True),
        HMM([1], [[1]], Gaussian([[0, 1]], [[[2, 1 / 3], [1 / 3, 1]]])),
        HMM(np.eye(6)[0], np.eye(6), Categorical(np.eye(6), AWKWARD), AWKWARD),
    ],
)
def test_json_round_trips_exactly(model, tmp_path):
    write_model(model, tmp_path / "model.json")
    assert read_model(tmp_path / "model.json") == model


def test_json_is_readable_and_strict():
    text = model_to_json(NAMED)
    assert "\n    [0.9, 0.1],\n" in text
    for old, new, message in [
        ('"version": 1', '"version": 2', "Upgrade"),
        ('"states"', '"staets"', "staets"),
        ("0.9, 0.1", "0.9 0.1", "Line 7"),
        ("0.9, 0.1", "NaN, 0.1", "A, row Up"),
        ("Up", "\\ud800", "damaged"),
    ]:
        with pytest.raises(HMMError, match=message):
            load_model(text.replace(old, new).encode(), "model.json")


R_PRINT = """$States
[1] "Up"   "Down"

$Symbols
[1] "x" "y" "z"

$startProbs
  Up Down
0.25 0.75

$transProbs
      to
from    Up Down
  Up   0.9  0.1
  Down 0.2  0.8

$emissionProbs
      symbols
states    x    y    z
  Down 0.10 0.20 0.70
  Up   0.50 0.25 0.25
"""
R_JSON = {"States": ["Up", "Down"], "Symbols": list("xyz"), "startProbs": START}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (R_PRINT, NAMED),
        (json.dumps(R_JSON | {"transProbs": A, "emissionProbs": B}), NAMED),
        (f"{np.array(START)}\n{np.array(A)}\n{np.array(B)!r}", PLAIN),
        (f"import numpy as np\npi = {START}\nA = np.array({A})\nB = {B}\nprint(A)", PLAIN),
        ("% a\nTRANS = [.9 .1; .2 .8]; EMIS = [1/2 1/4 1/4; ...\n.1 .2 .7];\nseq = [1 2];", MATLAB),
        ("TRANS =\n\n  0.9  0.1\n  0.2  0.8\n\nEMIS =\n\n  .5 .25 .25\n  .1 .2 .7\n", MATLAB),
    ],
)
def test_models_as_text(text, expected):
    assert load_model(text.encode(), "model.txt") == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"A = {A}\nB = {B}", "no start"),
        (f"{A}", "three arrays"),
        (f"pi = {START}\nA = np.array({A}).T\nB = {B}", "Line 2"),
        (f"pi = {START}\nA = {A}\nB = [1 0; 1 oops]", "Line 3: “oops”"),
        (R_PRINT.replace("  Down 0.10", "  Flat 0.10"), "Flat"),
    ],
)
def test_bad_models_as_text(text, message):
    with pytest.raises(HMMError, match=message):
        load_model(text.encode(), "model.txt")


def test_transposed_files_say_so():
    with pytest.raises(RowSumError, match="transpose"):
        load_model(f"pi = {START}\nA = [.7 .4; .3 .6]\nB = {B}".encode(), "")


def mat(compressed=True, **variables):
    file = BytesIO()
    savemat(file, variables, do_compression=compressed)
    return load_model(file.getvalue(), "model.mat")


@pytest.mark.parametrize("compressed", [False, True])
def test_matlab_starts_before_the_first_emission(compressed):
    assert mat(compressed, TRANS=A, EMIS=B, states=[1, 2], note="text") == MATLAB
    assert mat(compressed, prior=np.c_[START], transmat=A, obsmat=B).start.tolist() == START


def test_matlab_with_a_silent_first_state():
    rows = [[0, *row] for row in (START, *A)]
    assert mat(TRANS_HAT=rows, EMIS_HAT=[[0, 0, 0], *B]) == MATLAB.replace(start=START)


class Tripwire:
    def __reduce__(self):
        return pytest.fail, ("unpickled",)


def test_nothing_is_unpickled():
    file = BytesIO()
    np.savez(file, pi=np.array([Tripwire()]), A=A, B=B)
    for data in (file.getvalue(), pickle.dumps(Tripwire())):
        with pytest.raises(HMMError, match="never"):
            load_model(data, "model")


def fitted(kind):
    rng = np.random.default_rng(0)
    counts, points = rng.poisson(1, (40, 1)), rng.normal(size=(40, 2))
    options = {"n_components": 2, "n_iter": 1, "random_state": 0}
    if kind in ("categorical", "poisson"):
        family = hmm.CategoricalHMM if kind == "categorical" else hmm.PoissonHMM
        return family(**options).fit(counts), counts
    points = points[:, :1] if kind == "narrow" else points
    estimator = hmm.GaussianHMM(covariance_type=kind.replace("narrow", "full"), **options)
    estimator.init_params, estimator.means_ = "stc", points[:2]
    return estimator.fit(points), points


@pytest.mark.parametrize(
    "kind", ["categorical", "poisson", "spherical", "diag", "full", "tied", "narrow"]
)
def test_hmmlearn_and_the_lines_that_export_its_pickles(kind, tmp_path, monkeypatch):
    estimator, data = fitted(kind)
    model = from_hmmlearn(estimator)
    assert log_likelihood(model, data) == pytest.approx(estimator.score(data))
    assert to_hmmlearn(model).score(data) == pytest.approx(estimator.score(data))
    assert from_hmmlearn(to_hmmlearn(model)) == model

    monkeypatch.chdir(tmp_path)
    (tmp_path / "it's.pkl").write_bytes(pickle.dumps(estimator))
    with pytest.raises(HMMError) as caught:
        read_model("it's.pkl")
    exec("\n".join(str(caught.value).splitlines()[-2:]), {})
    assert read_model("model.npz") == model


def test_hmmlearn_names_and_refusals():
    assert from_hmmlearn(to_hmmlearn(NAMED), NAMED.states, "xyz") == NAMED
    for estimator, message in [(hmm.GMMHMM(), "GMMHMM"), (hmm.PoissonHMM(), "Fit it"), (3, "int")]:
        with pytest.raises(HMMError, match=message):
            from_hmmlearn(estimator)
    with pytest.raises(HMMError, match="end"):
        to_hmmlearn(HMM([1], [[0.5]], Poisson([1]), end=[0.5]))


def test_a_stray_key_in_the_emission_is_named():
    text = b'{"start": [1], "transition": [[1]], "emission": {"family": "poisson", "rate": [2]}}'
    with pytest.raises(HMMError, match=r"poisson emission has no “rate”\. Its keys are “rates”"):
        load_model(text, "m.json")
