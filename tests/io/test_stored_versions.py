"""What users stored with each format version must always open whole. Never rewrite these files."""

from pathlib import Path

import pytest

from hmmviz.io import from_link, load_workspace, read_model
from hmmviz.model.workspace import Settings

VERSION_1 = Path(__file__).parent / "version_1"


def test_a_version_1_model():
    model = read_model(VERSION_1 / "model.json")
    assert model.outgoing.tolist() == [[0.8, 0.1, 0.1], [0.1, 0.8, 0.1]]
    assert (model.states, model.emission.symbols) == (("C", "H"), ("1", "2", "3"))


@pytest.mark.parametrize("form", ["file", "link"])
def test_a_version_1_workspace(form):
    if form == "link":
        workspace = from_link((VERSION_1 / "link.txt").read_text().strip())
    else:
        workspace = load_workspace((VERSION_1 / "workspace.hmmviz").read_bytes())
        assert workspace.set_aside.model.emission.means.tolist() == [850, 1100]
        assert workspace.set_aside.observations.shown(28) == "774"
    obs = workspace.observations
    assert workspace.model.mixture and workspace.model.start.tolist() == [0.3, 0.7]
    assert ["".join(steps) for steps in (*obs.sequences, *obs.true_states.sequences)] == [
        "HT?",
        "H",
        "BCC",
        "B",
    ]
    assert ("".join(obs.times), obs.names, obs.columns) == ("wxyz", ("one", "two"), ("toss",))
    assert workspace.settings == Settings(7, 0.5, 2.0, (("emission", 0, 1),))
    assert workspace.truth.emission.rates.tolist() == [10, 30] and workspace.rival.end[0] == 0.1
    assert (workspace.preset, workspace.view) == ("three_coins", {"table": "beta"})
