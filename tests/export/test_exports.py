import csv
import io
from unittest import mock

import numpy as np
import pytest
from numpy.testing import assert_allclose

import hmmviz as hv
from hmmviz.export.script import WORKSPACE_FILE, script
from hmmviz.export.tables import inert, results_csv, tables_latex
from hmmviz.io import dump_workspace
from hmmviz.model.workspace import PAGES, Workspace
from hmmviz.teaching.presets import PRESETS
from hmmviz.teaching.solution import Solution
from tests.support import random_model, random_steps
from tests.ui.support import AWKWARD, awkward_workspace


def rows_of(workspace):
    text = results_csv(workspace.model, workspace.observations).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def test_the_csv_has_every_step_of_every_sequence():
    rows = rows_of(PRESETS["two_coins"].workspace)
    assert len(rows) == 50 and (rows[10]["sequence"], rows[10]["step"]) == ("1", "0")
    assert round(float(rows[0]["gamma: A"]), 2) == 0.45
    assert rows_of(PRESETS["nile"].workspace)[28]["time"] == "1899"


@pytest.mark.parametrize("times", [np.arange(2), np.array(["2020-01-01", "2020-01-02"], "M8[D]")])
def test_times_need_not_be_text(times):
    obs = hv.Observations.of(["walk", "shop"], times=times)
    workspace, names = Workspace(PRESETS["weather"].workspace.model, obs), {}
    exec(script(workspace, "check"), names)
    assert [row["time"] for row in rows_of(workspace)] == list(map(str, times))
    assert names["obs"].times.tolist() == list(map(str, times))


def test_no_cell_of_the_csv_is_a_formula():
    rows = rows_of(awkward_workspace())
    assert [row["observation"].removeprefix("'") for row in rows] == AWKWARD
    assert not any(cell.startswith("=") for row in rows for cell in (*row, *row.values()))
    assert [inert(x) for x in ("-1.5e-3", "-", "-A1", "@x", "+ 1+1")] == [
        "-1.5e-3",
        "-",
        "'-A1",
        "'@x",
        "'+ 1+1",
    ]


def test_latex_escapes_names_and_keeps_tiny_numbers():
    workspace = awkward_workspace()
    text = tables_latex(workspace.model, Solution(workspace.model, workspace.observations))
    assert r"a\_b \& 50\%" in text and r"\$x\$ \%\{y\}" in text and "<" not in text
    assert r"\times10^{-8}" in text


def gaps_in_two_columns():
    rng = np.random.default_rng(0)
    model = random_model(rng, "full", 2)
    return Workspace(model, model.observe([random_steps(rng, model, 9) for _ in range(2)]))


CASES = [
    PRESETS[key].workspace for key in ("ice_cream", "three_coins", "nile", "casino", "phage_lambda")
]


@pytest.mark.parametrize("workspace", [*CASES, awkward_workspace(), gaps_in_two_columns()])
def test_scripts_run_and_rebuild_the_workspace(workspace, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / WORKSPACE_FILE).write_bytes(dump_workspace(workspace))
    pages = PAGES if workspace.observations.steps < 50 else ["trellis", "posteriors"]
    for page in pages:
        names = {}
        with mock.patch("plotly.graph_objects.Figure.show") as show:
            exec(script(workspace.viewing(restarts=2), page), names)
        assert names["model"] == workspace.model and (show.called or page == "check")
        assert_allclose(
            hv.log_likelihood(names["model"], names["obs"]),
            hv.log_likelihood(workspace.model, workspace.observations),
        )
