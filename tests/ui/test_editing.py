import asyncio
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from starlette.requests import Request

from hmmviz.io import Store
from hmmviz.teaching.presets import PRESETS
from hmmviz.teaching.solution import Solution
from hmmviz.ui.actions import perform
from hmmviz.ui.exchange import SESSIONS, answer, exchange
from hmmviz.ui.session import Session
from tests.ui.support import words


@pytest.mark.parametrize("earlier", [[], [2], [1], [0, 1, 2], [2, 0]])
def test_a_row_typed_from_left_to_right_ends_as_typed(app, earlier):
    shown = app()
    for column in earlier:
        shown.do("cell", at=f"emission:0:{column}", text="0.3")
    shown.type_row("emission", 0, ["1/4", "5%", "0.7"])
    assert shown.model.emission.table[0].tolist() == [0.25, 0.05, 0.7]


def test_a_drag_keeps_the_rows_ratios_and_is_one_undo(app):
    shown = app()
    for text in ("0.8", "1", "0.2"):
        shown.do("cell", at="emission:0:0", text=text, gesture="drag")
    assert_allclose(shown.model.emission.table[0], [0.2, 0.6, 0.2])
    assert shown.do("undo").model.emission.table[0].tolist() == [0.6, 0.3, 0.1]


@pytest.mark.parametrize("text", ["1.1", "-0.1", "nan", "", "1/0", "two"])
def test_a_bad_cell_is_refused_beside_its_matrix(app, text):
    shown = app()
    before = shown.model
    shown.do("cell", at="transition:0:0", text=text, place="transition")
    assert shown.model is before and "is not a" in words(shown.panel)


def test_loading_a_preset_can_be_undone_and_redone(app):
    shown = app().do("cell", at="start:0:0", text="0.9").do("preset", value="casino")
    assert shown.do("undo").model.start[0] == 0.9
    assert shown.do("redo").model.states == ("F", "L")


def test_renaming_a_symbol_renames_the_observations(app):
    shown = app().do("rename_symbol", index=0, value="run")
    assert "run shop clean" in shown.panel
    shown.shows("0.03564")


@pytest.mark.parametrize("name", ["Rainy", "", "  "])
def test_a_repeated_or_empty_name_is_refused(app, name):
    shown = app().do("rename_state", index=0, value=name)
    assert shown.model.states == ("Sunny", "Rainy") and "Give" in words(shown.panel)


def test_an_unknown_symbol_leaves_the_picture_up_and_can_be_added(app):
    shown = app().do("observe", text="walk swim")
    assert shown.data["stale"] and "“swim” at step 1" in shown.text and "0.03564" in shown.text
    assert not shown.press("Add “swim”").data["stale"]
    assert shown.model.emission.symbols[-1] == "swim"


def test_text_of_another_alphabet_can_get_its_own_model(app):
    shown = app().do("observe", text="HTHHT").press("Build a model")
    assert shown.model.emission.symbols == ("H", "T") and not shown.data["stale"]


def test_impossible_observations_offer_smoothing(app):
    shown = app().do("observe", text="clean")
    for row in (0, 1):
        shown.do("cell", at=f"emission:{row}:2", text="0")
    assert "probability 0 from step 0" in shown.text
    assert not shown.press("Smooth").data["stale"]


def test_pasted_matrices_offer_their_cures(app):
    shown = app().do("paste", at="transition:0:0", text="0.8 0.1\n0.2 0.9").press("Transpose")
    assert shown.model.transition.tolist() == [[0.8, 0.2], [0.1, 0.9]]
    shown.do("paste", at="transition:1:0", text=".67\t.34").press("Rescale")
    assert_allclose(shown.model.transition, [[0.8, 0.2], [0.67 / 1.01, 0.34 / 1.01]])


@pytest.mark.parametrize("preset", PRESETS)
def test_a_stored_preset_is_not_called_edited(app, tmp_path, preset):
    store = Store(tmp_path)
    store.save(id := store.new_id(), PRESETS[preset].workspace)
    assert ", edited" not in app(store.load(id)).panel


def test_a_preset_with_other_observations_is_called_edited(app):
    weather = PRESETS["weather"].workspace
    changed = replace(weather, observations=weather.model.observe("walk shop shop"))
    assert "Weather, edited" in app(changed).panel


def test_a_mixture_stays_tied_when_edited(app):
    shown = app("three_coins").do("cell", at="transition:1:0", text="0.9").do("add_state")
    assert (shown.model.transition == shown.model.start).all() and shown.model.n_states == 3


def test_locked_cells_hold_in_training(app):
    shown = app("ice_cream", "train").do("lock", matrix="emission", row=0).press("Adopt")
    assert shown.model.emission.table[0].tolist() == [0.7, 0.2, 0.1]
    assert shown.model.emission.table[1, 0] < 0.09


def test_a_large_alphabet_is_paged_and_searched(app):
    shown = app().do("observe", text=" ".join(f"w{k}" for k in range(2000))).press("Build a model")
    assert shown.panel.count('data-cell="emission') == 60
    shown.do("view", key="symbol_search", value="w1999")
    assert shown.panel.count('data-cell="emission') == 2 and "emits w1999" in shown.panel


def test_a_second_tab_works_on_a_copy(tmp_path):
    store = Store(tmp_path)
    first, second = (Session(name, store, lambda name: True) for name in ("first", "second"))
    first.look(table="beta")
    first.save()
    second.open(first.id, "")
    second.look(table="delta")
    second.save()
    assert [store.load(tab.id).view["table"] for tab in (first, second)] == ["beta", "delta"]


def test_hover_previews_wait_for_a_drag_to_pause(app):
    drag = {"do": "cell", "at": "transition:0:0", "text": "0.2"}
    typed = app(page="posteriors").draw(drag)
    dragged = app(page="posteriors").draw(drag | {"gesture": "a"}, patient=False)
    assert dragged.data["waiting"] and not dragged.scene["previews"]
    assert dragged.draw().scene["previews"] == typed.scene["previews"] != {}


def test_a_tab_that_has_gone_frees_its_tables_and_can_come_back(app):
    shown = app()
    before, solution = shown.scene, weakref.ref(shown.session.context().solution)
    shown.session.rest_if_gone()
    assert solution()
    shown.session.is_live = lambda name: False
    shown.session.rest_if_gone()
    assert solution() is None
    assert shown.draw().scene == before


def test_what_is_sent_does_not_grow_with_the_length(app):
    for page in ("trellis", "posteriors"):
        shown, sizes = app(page=page), []
        for steps in ("20000", "400000"):
            shown.do("sample", fields={"steps": steps})
            sizes.append(len(str(shown.data)) + len(shown.panel))
        assert np.isclose(*sizes, rtol=0.15)


def test_an_out_of_date_result_cannot_be_adopted(app):
    shown = app(page="train").do("observe", text="walk swim").do("add_state").press("Adopt")
    assert shown.model.n_states == 3 and "earlier model" in shown.text


def test_stopped_work_says_so_and_can_be_run_again(app):
    shown = app("casino", "train")
    perform(shown.session, {"do": "setting", "name": "tol", "value": "0"})
    perform(shown.session, {"do": "setting", "name": "max_iter", "value": "1e6"})
    assert "Stop" in shown.draw(patient=False).text
    assert "stopped early" in shown.do("stop", job="Training").text
    perform(shown.session, {"do": "again", "job": "Training"})
    assert shown.draw(patient=False).data["waiting"]
    shown.do("stop", job="Training")


def test_a_batch_sent_again_is_performed_once(app):
    session = app().session
    for _ in range(2):
        answer(session, {"id": 1, "actions": [{"do": "add_state"}]})
    assert session.workspace.model.n_states == 3


def test_a_dialog_is_asked_for_until_it_is_shown(app):
    session, batch = app().session, {"id": 1, "actions": [{"do": "dialog", "name": "open"}]}
    assert answer(session, batch) == answer(session, batch) == b'{"rerun":true}'


def test_a_failed_save_stays_on_show_until_one_succeeds(app, tmp_path):
    shown, blocker = app(), tmp_path / "file"
    blocker.touch()
    shown.session.store = Store(blocker)
    shown.do("add_state").session.save()
    assert "Cannot save" in shown.do("add_state").text
    blocker.unlink()
    shown.session.save()
    assert "Cannot save" not in shown.do("add_state").text


def test_an_edit_is_saved_even_if_its_drawing_fails(app):
    session = SESSIONS["secret"] = app().session
    session.draw = lambda context: 1 / 0

    async def receive():
        return {"type": "http.request", "body": b'{"id": 1, "actions": [{"do": "add_state"}]}'}

    request = Request({"type": "http", "headers": [(b"hmmviz-secret", b"secret")]}, receive)
    with pytest.raises(ZeroDivisionError), ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, exchange(request)).result()
    assert session.store.load(session.id).model.n_states == 3


@pytest.mark.parametrize("page", ["trellis", "posteriors"])
def test_an_edit_frees_the_old_tables_before_it_makes_new_ones(app, page, monkeypatch):
    shown, left = app("casino", page, stepping="cell"), []
    old = weakref.ref(shown.session.context().solution)
    monkeypatch.setattr(
        "hmmviz.scenes.context.Solution", lambda *inputs: left.append(old()) or Solution(*inputs)
    )
    shown.do("cell", at="transition:0:0", text="0.8")
    assert left == [None]
