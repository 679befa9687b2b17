"""Press whatever is on screen. Set HMMVIZ_WALK to walk further."""

import json
import os
import random
from html.parser import HTMLParser

import pytest

import hmmviz as hv
from hmmviz.model.workspace import Workspace
from hmmviz.ui.actions import perform
from tests.ui.support import SCENES, UNDEFINED, awkward_workspace
from tests.walking import PASTES, SMALL_PRESETS, TEXTS, VALUES

ACTIONS = int(os.environ.get("HMMVIZ_WALK", 60))
MOST_STATES = 4  # each further number of states would be compiled


class Controls(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if "disabled" not in attributes and attributes.keys() & {"data-act", "data-cell"}:
            self.found.append(attributes | {"tag": tag, "inside": []})
        elif self.found and (tag == "option" or "name" in attributes):
            self.found[-1]["inside"].append(attributes.get("name", attributes.get("value")))


def some_action(rng, control):
    if "data-cell" in control:
        name, text = rng.choice(
            [("cell", rng.choice(VALUES))] * 4 + [("paste", rng.choice(PASTES))]
        )
        return {"do": name, "at": control["data-cell"], "text": text}
    action = json.loads(control["data-act"])
    if "data-grid" in control:
        grid = json.loads(control["data-grid"])
        return action | {
            "at": [rng.randint(min(grid["x"]), max(grid["x"])), *rng.choice(grid["rows"])]
        }
    if "data-free" in control:
        return action | {"at": [rng.uniform(-1, 2), rng.uniform(-1, 2)]}
    if "data-window" in control:
        return action | {"value": [first := rng.randrange(40), first + rng.randrange(1, 70)]}
    if control["tag"] == "form":
        return action | {"fields": {name: rng.choice(VALUES) for name in control["inside"]}}
    if control["tag"] in ("select", "input"):
        options = SMALL_PRESETS if action["do"] == "preset" else control["inside"] or VALUES
        return action | {"value": rng.choice(options)}
    return action


def columns(full):
    model = hv.HMM(
        [0.5, 0.5], [[0.9, 0.1], [0.2, 0.8]], hv.Gaussian([[0, 0], [3, 1]], [[1, 1], [2, 1]])
    )
    if full:
        model = model.replace(emission=hv.Gaussian(model.emission.means, model.emission.matrices))
    return Workspace(model, hv.sample(model, 30, seed=0).observations)


STARTS = [
    "weather",
    "two_coins",
    "ice_cream",
    "earthquakes",
    awkward_workspace(),
    columns(False),
    columns(True),
]


@pytest.mark.parametrize("seed", range(len(STARTS)))
def test_no_traceback_undefined_number_or_blank_page(app, seed):
    rng = random.Random(seed)
    shown = app(STARTS[seed], restarts=4, most_states=2)
    for _ in range(ACTIONS):
        kind = rng.random()
        if kind < 0.15:
            action = {"do": "view", "page": rng.choice(list(SCENES))}
        elif kind < 0.21:
            action = {"do": "observe", "text": rng.choice(TEXTS)}
        else:
            on_stage = Controls(shown.html).found
            action = some_action(
                rng,
                rng.choice(on_stage if on_stage and kind < 0.7 else Controls(shown.panel).found),
            )
        if action["do"] == "add_state" and shown.model.n_states >= MOST_STATES:
            continue
        print(shown.session.page, action)
        perform(shown.session, action)
        shown.draw(patient=rng.random() < 0.5).session.save()
        assert shown.text and not UNDEFINED.search(shown.text)
        assert shown.session.store.load(shown.session.id).model == shown.model


@pytest.mark.parametrize("page", SCENES)
@pytest.mark.parametrize(
    "value", [None, "x", -1, 1e300, [], [[]], ["alpha", 9, 9], [1e9, "E"], {"9": []}]
)
def test_any_view_from_a_link_draws(app, page, value):
    keys = "table scale pick own steps window iteration entry candidate launch guess along run rung"
    keys += (
        " sequence column answers work lesson_step prediction paths asked picture emission_columns"
    )
    assert app(
        "boxes", page, **dict.fromkeys(keys.split(), value), restarts=2, panel="paths"
    ).scene["html"]
