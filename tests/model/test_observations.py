from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hmmviz as hv
from hmmviz.model import as_observations
from hmmviz.model.text import parse_numbers, parse_symbols, to_text
from tests.support import coin_model


def spelled(obs):
    return "/".join("|".join(map(one.shown, range(one.steps))) for one in split(obs))


def split(obs):
    return map(obs.sequence, range(len(obs)))


@pytest.mark.parametrize(
    ("text", "symbols", "expected"),
    [
        ("walk shop,  Walk", ["walk", "shop"], "walk|shop|walk"),
        ("walkshop", ["walk", "shop"], "walk|shop"),
        ("HTh?\r\n\nT", "HT", "H|T|H|?/T"),
        ("HT TH", "HT", "H|T|T|H"),
        ("红白红", "红白", "红|白|红"),
        ("红、白，红", "红白", "红|白|红"),
        ("a b", "ab ", "a| |b"),
        ("aA", "aA", "a|A"),
        ("ice cream tea", ["ice cream", "tea"], "ice cream|tea"),
        ("1 12 1.0", ["1", "2", "12"], "1|12|1"),
        ("abca", None, "a|b|c|a"),
        ("up down\nup", None, "up|down/up"),
    ],
)
def test_typed_symbols(text, symbols, expected):
    obs = parse_symbols(text, symbols and list(symbols))
    assert spelled(obs) == expected
    if symbols:
        assert spelled(parse_symbols(to_text(obs, list(symbols)), list(symbols))) == expected


def test_typed_numbers():
    assert spelled(parse_numbers("1.5, −2 ? 1e3\n4")) == "1.5|-2|?|1000/4"
    assert spelled(parse_numbers("(1, 2) (3, ?)", 2)) == "1, 2|3, ?"
    for text in ("1,5 2,5", "one", "inf", ""):
        with pytest.raises(hv.HMMError):
            parse_numbers(text)


def test_a_declared_question_mark_is_a_symbol():
    model = coin_model(emission=hv.Categorical([[0.9, 0.1], [0.2, 0.8]], "a?"))
    assert np.exp(hv.log_likelihood(model, "a?a")) == pytest.approx(0.10893)


@pytest.mark.parametrize(
    "obs",
    [
        "0 ? 0",
        [0, None, 0],
        (0.0, np.nan, "0"),
        ["0", "?", "0.0"],
        [0, pd.NA, 0],
        [[0, None, 0]],
        [np.array([0, np.nan, 0])],
        np.array([[0], [np.nan], [0]]),
        np.array([0, np.nan, 0], dtype=np.float32),
        np.array(["0", "?", "0"]),
        np.ma.masked_equal([0, 1, 0], 1),
        pd.Series([0, None, 0], dtype="Int64"),
        pd.Series(["0", None, "0"], dtype="string"),
        pd.Series([0, None, 0], dtype="category"),
        pd.DataFrame({"x": [0, None, 0]}, index=[1990, 1991, 1992]),
    ],
    ids=lambda obs: type(obs).__name__,
)
@pytest.mark.parametrize("emission", [coin_model().emission, hv.Poisson([1, 2])], ids=["B", "λ"])
def test_every_form_of_a_sequence_with_a_gap(obs, emission):
    model = coin_model(emission=emission)
    expected = hv.log_likelihood(model, np.array([0, np.nan, 0]))
    assert hv.log_likelihood(model, obs) == pytest.approx(expected)


def test_lists_of_lists_are_several_sequences_and_arrays_are_one():
    assert as_observations([[0, 1], [1, 1]]).lengths.tolist() == [2, 2]
    assert as_observations(np.array([[0, 1], [1, 1]])).width == 2
    assert as_observations([np.zeros((3, 2)), np.ones((1, 2))]).lengths.tolist() == [3, 1]
    assert as_observations([[[1, 2], [3, None]]]).width == 2
    assert spelled(as_observations(["ab", "c d"])) == "ab|c d"


@pytest.mark.parametrize(
    "obs",
    [None, 3, "", " ", [], [[]], [[0], []], [0, [1]], [0, (1,)], {0: 1}, np.zeros((2, 2, 2))],
    ids=repr,
)
def test_what_is_not_a_sequence_is_refused(obs):
    with pytest.raises(hv.HMMError):
        hv.log_likelihood(coin_model(), obs)


@settings(max_examples=200)
@given(st.text("01 ,;?.-e\n(a²٣红\\]^", max_size=12))
def test_any_text_works_or_is_refused(text):
    for emission in (coin_model().emission, hv.Poisson([1, 2]), hv.Gaussian([0, 1], [1, 1])):
        with suppress(hv.HMMError):
            assert hv.log_likelihood(coin_model(emission=emission), text) < 1e-12


@pytest.mark.parametrize("text", ["[['a', 'b'],\n ['b']]", '[["a", "b"], ["b"]]', "[a b]\n[b]"])
def test_lists_as_python_prints_them(text):
    sequences = hv.Categorical([[0.5, 0.5]], "ab").parse(text).sequences
    assert [list(sequence) for sequence in sequences] == [["a", "b"], ["b"]]


@given(
    st.lists(st.sampled_from([-3, 0, 1, 2, 7, 255, 256, 700, 2**40, None]), min_size=1, max_size=6),
    st.sampled_from([1, 2000]),
    st.sampled_from([0, 10**6, -(2**50)]),
)
def test_whole_numbers_keep_their_values_and_find_their_symbols(values, repeats, offset):
    known = [offset + value for value in (700, 2**40, 256, 255, 7, 2, 1, 0, -3)]
    emission = hv.Categorical([np.arange(1, 11) / 55], ["07", *known])
    steps = [np.nan if value is None else value + offset for value in values] * repeats
    obs = hv.Observations.of(np.array(steps))
    np.testing.assert_array_equal(obs.sequences[0], steps)
    expected = [known.index(step) + 1 if step == step else -1 for step in steps]
    assert emission.read(obs)[obs.codes].tolist() == expected


@pytest.mark.parametrize("dtype", ["int16", "uint16", "int64", "uint64", ">i4", "float32"])
@pytest.mark.parametrize("low, high", [(0, 1000), (300, 2047), (1, 7000), (5000, 30_000)])
def test_many_symbols_are_counted_and_found(run_kernels, dtype, low, high):
    run_kernels("compiled")
    steps = np.random.default_rng(0).integers(low, high, 4000).astype(dtype)[::2]
    obs, (values, counts) = hv.Observations.of(steps), np.unique(steps, return_counts=True)
    assert (obs.values[:, 0].tolist(), obs.counts.tolist()) == (values.tolist(), counts.tolist())
    emission = hv.Categorical(np.full((1, high - low), 1 / (high - low)), range(low, high))
    np.testing.assert_array_equal(emission.read(obs)[obs.codes], steps - low)


@pytest.mark.parametrize("first", [0, 9])
def test_a_signalling_nan_is_only_a_missing_step(first):
    steps = np.append(first, np.full(4999, 5.0))
    steps.view(np.uint64)[-2] = 0x7FF00000000007A2
    np.testing.assert_array_equal(hv.Observations.of(steps).sequences[0][:-2], steps[:-2])


@pytest.mark.parametrize("dtype", [int, float])
def test_observations_made_from_a_masked_array_miss_the_masked_steps(dtype):
    steps = np.ma.masked_equal(np.array([2, -9999, 0], dtype), -9999)
    np.testing.assert_array_equal(hv.Observations.of(steps).sequences[0], [2, np.nan, 0])


@pytest.mark.parametrize(
    "steps",
    [
        np.array([3, -1, 0], "int8"),
        np.array([3, 200, 0], "uint8"),
        np.array([3, -200, 0], ">i2"),
        np.arange(-300, 300)[::-2],
        np.array([4, np.nan, -6, 4]),
        np.array([0.5, np.nan, -7.25], ">f4"),
        np.array([[0.5, -9], [np.nan, 2]], order="F"),
        np.frombuffer(b"-" + np.array([0.5, -np.inf]).tobytes(), offset=1),
    ],
    ids=range(8),
)
def test_arrays_in_any_form_are_copied_and_measured(every_way, steps):
    obs = hv.Observations.of(steps)
    np.testing.assert_array_equal(obs.sequences[0], steps)
    assert obs.magnitude == np.nanmax(np.abs(steps.astype(float)))
    assert not np.shares_memory(obs.values, steps)
