"""The figures of the books credited in the presets, as the pages show them."""

import re

import pytest

import hmmviz as hv
from hmmviz.model.workspace import Workspace
from hmmviz.teaching.lessons import LIBRARY, parse_lesson
from hmmviz.teaching.presets import PRESETS
from tests.support import coin_model
from tests.ui.support import SCENES, UNDEFINED, awkward_workspace, words


def typed(model, text):
    return Workspace(model, model.observe(text))


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_draws_on_every_page(app, preset):
    for page in SCENES:
        shown = app(preset, page)
        assert not shown.data["banner"] and not UNDEFINED.search(shown.text), page


def test_weather(app):
    shown = app(panel="paths")
    shown.shows("0.03564 0.01296 0.01134 0.005292")
    assert shown.numbers_on("alpha")[3:] == [
        "0.36",
        "0.04",
        "0.0804",
        "0.0528",
        "0.00774",
        "0.0279",
    ]
    assert "takes 40 multiplications. The forward recursion takes 14" in shown.text
    assert "Yours: Rainy Rainy Rainy 0.00288" in shown.do("draw", at=[0, 1]).text


def test_li_hang(app):
    shown = app("li_hang_boxes", table="delta")
    shown.shows("0.130218 0.0147")
    assert shown.numbers_on("delta")[-6:] == [
        "0.028",
        "0.0504",
        "0.042",
        "0.00756",
        "0.01008",
        "0.0147",
    ]


def test_boxes(app):
    shown = app("boxes", "posteriors")
    assert shown.numbers_on("gamma")[:3] == ["0.1965", "0.3170", "0.4865"]
    assert shown.numbers_on("xi")[9:12] == ["0.1605", "0.0770", "0.0899"]
    shown = app("boxes", "train").do("entry", cell=["transition", 0, 0])
    assert "0.0986 + 0.1605 / 0.1965 + 0.3273 = 0.4945" in shown.text


def test_boxes_training(app):
    app("boxes_training", "train", iteration=[6, ""]).shows("-12.8290 0.2628 0.0791 0.4120 0.7641")


def test_ice_cream(app):
    app("ice_cream").shows("9.12756×10⁻¹⁹")
    app("ice_cream", "train", iteration=[10, ""]).shows("4.514×10⁻¹⁶ 0.9337 0.0632 0.6407 0.5341")


def test_casino(app):
    app("casino").shows("-516.9277")
    assert "Viterbi right 91.0% (273)" in app("casino", "posteriors").text


def test_tree_rings(app):
    assert "1. C C C H 0.002822" in app("tree_rings", panel="paths").text
    assert "differ at 1 of 4" in app("tree_rings", "posteriors").text


def test_lambda_falls_into_a_few_stretches():
    workspace = PRESETS["phage_lambda"].workspace
    path = hv.viterbi(workspace.model, workspace.observations).path
    assert len(path) == 48_502 and 3 <= (path[1:] != path[:-1]).sum() <= 12


def test_english_finds_the_vowels(app):
    emission = app("english_letters", "train").press("Adopt").model.emission
    vowels = emission.table[:, 4].argmax()
    likeliest = {emission.symbols[k] for k in emission.table[vowels].argsort()[-6:]}
    assert likeliest >= set("aeio ") and emission.table[1 - vowels, [0, 8, 14]].sum() < 0.02


def test_three_coins(app):
    shown = app("three_coins", "why_em_works")
    shown.shows("-15.3007 0.1967 0.4615 -27.8509 0.3354 -15.2392 -15.1806")
    shown.press("Q's parts").shows("-13.4587 -27.0825")
    assert "λ = 21" in shown.text
    shown.press("Try any θ").shows("-21.9126 -14.7820 7.1306")
    shown.press("As a table").shows(
        "-19.5321 -16.2001 -16.2933 -15.7010 -16.3981 -14.7620 -25.8750 -14.5433"
    )
    shown.press("Hold p and q").shows("0.3354 0.2793 0.5756 -14.5323")


def test_the_landscape_has_two_summits_and_a_ridge(app):
    shown = app("two_coins", "why_em_works", em_picture="landscape")
    assert "b(H | A) 0.7968, b(H | B) 0.5196" in shown.text
    assert "b(H | A) 0.5196, b(H | B) 0.7968" in shown.do("view", key="launch", at=[0.2, 0.6]).text
    assert "symmetric ridge" in shown.press("Start with both equal").text


def test_earthquake_iterations(app):
    app("earthquakes", "train", iteration=[1, ""]).shows(
        "0.1388 0.1162 13.742 24.169 0.9996 -343.7602"
    )
    app("earthquakes", "train", iteration=[50, ""]).shows("0.0716 0.1190 15.421 26.018 -341.8787")


def test_a_tiny_likelihood_is_not_shown_as_zero(app):
    shown = app(typed(coin_model(), "01" * 600), panel="underflow")
    assert re.search(r"P\(O\) 1\.40\d+×10⁻⁴⁴²", shown.text) and "is 0 from step 878" in shown.text


def test_ties_are_reported_and_symmetry_can_be_broken(app):
    flat = hv.HMM([0.5] * 2, [[0.5] * 2] * 2, hv.Categorical([[0.5] * 2] * 2))
    assert "8 paths tie" in app(typed(flat, "000")).text
    shown = app(typed(flat, "00001111"), "train")
    shown.shows("-5.5452 identical")
    assert "identical" not in shown.press("Break").text


def test_an_impossible_per_step_path_is_flagged(app):
    model = hv.HMM([0.4, 0.3, 0.3], [[1, 0, 0], [0, 0, 1], [0, 0, 1]], hv.Categorical([[1]] * 3))
    assert (
        "smoothed states form an impossible path: it moves from 0 to 2"
        in app(typed(model, "00"), "posteriors").text
    )


def test_three_observations_can_be_relearned_from_a_sample(app):
    shown = app(page="train").press("Sample 500")
    assert shown.session.workspace.observations.steps == 500
    assert "The true model scores" in shown.text and shown.model != shown.session.workspace.truth


def test_names_never_become_markup(app):
    for page in SCENES:
        shown = app(awkward_workspace(), page)
        sent = str(shown.data) + shown.panel
        assert "<s>" not in sent and "<img" not in sent and "</script" not in sent
    assert "<s> =1+1" in words(shown.panel)


@pytest.mark.parametrize("name", LIBRARY)
def test_every_lesson_step_loads_and_finds_its_parts(app, name):
    shown = app("casino", "learn").do("cell", at="start:0:0", text="0.9")
    own = shown.session.workspace
    shown.do("lesson", source=name)
    for step in parse_lesson(LIBRARY[name].read_text("utf-8")).steps:
        for setup in (step.before, step.after):
            assert shown.session.page == setup.page and not shown.data["stale"]
            for part in (setup.point, *setup.cover):
                assert re.search(f'data-(slot|key)="{part}"', shown.html), (step.question, part)
            onward = shown.data["shortcuts"]["PageDown"]
            shown.do(onward.pop("do"), **onward)
    assert (shown.model, shown.session.workspace.observations) == (own.model, own.observations)
