"""The app without Streamlit or a browser: the same sessions, actions and scenes."""

import json
import re
from html import unescape

import hmmviz as hv
from hmmviz.io import Store
from hmmviz.model.workspace import Workspace
from hmmviz.scenes.check import check_scene
from hmmviz.scenes.fit import fit_scene
from hmmviz.scenes.learn import learn_scene
from hmmviz.scenes.posteriors import posteriors_scene
from hmmviz.scenes.train import train_scene
from hmmviz.scenes.trellis import trellis_scene
from hmmviz.scenes.why_em import why_em_scene
from hmmviz.teaching.presets import PRESETS
from hmmviz.ui.exchange import answer
from hmmviz.ui.session import Session

SCENES = {
    "trellis": trellis_scene,
    "posteriors": posteriors_scene,
    "train": train_scene,
    "why_em_works": why_em_scene,
    "fit": fit_scene,
    "check": check_scene,
    "learn": learn_scene,
}
AWKWARD = [
    "<s>",
    "a_b & 50%",
    "![x](y)",
    "=1+1",
    "NA",
    "红",
    "</script><img src=x>",
    "$x$ %{y} {0}",
]
UNDEFINED = re.compile(r"\b(nan|NaN|undefined|None(?! of)|null|inf)\b")


def awkward_workspace():
    size = len(AWKWARD)
    table = [[(k + 1) / 36 for k in range(size)], [(size - k) / 36 for k in range(size)]]
    emission = hv.Categorical(table, AWKWARD)
    model = hv.HMM([0.6, 0.4], [[0.7, 0.3], [0.4, 0.6]], emission, [AWKWARD[0], AWKWARD[3]])
    return Workspace(model, model.observe(AWKWARD))


def words(html):
    return " ".join(
        unescape(
            re.sub(r"(?s)<(style|pre)\b.*?</\1>|<[^>]*>", "", re.sub(r"</t[dh]>", " ", html))
        ).split()
    )


class App:
    def __init__(self, folder, workspace="weather", page="trellis", **view):
        self.session = Session("test", Store(folder), lambda name: True)
        chosen = PRESETS[workspace].workspace if isinstance(workspace, str) else workspace
        self.session.workspace, self.session.page = chosen.viewing(**view), page
        self.draw()

    @property
    def model(self):
        return self.session.workspace.model

    def draw(self, *actions, patient=True):
        session = self.session
        while True:
            session.page = session.destination or session.page
            session.draw, session.shown_dialog = SCENES[session.page], session.dialog
            answered = json.loads(answer(session, {"id": object(), "actions": actions}))
            self.data, actions = answered.get("stage"), ()
            if self.data and not (self.data["waiting"] and patient):
                break
        self.scene, self.panel = self.data["scene"], answered["panel"]
        frames = self.scene["film"]["frames"]
        self.slots = self.scene["base"]["slots"] | (
            frames[self.scene["film"]["at"]]["slots"] if frames else {}
        )
        parts = [slot for slot in self.slots.values() if isinstance(slot, str)]
        self.html = "".join([self.data["banner"], self.scene["html"], *parts])
        self.text = words(self.html)
        return self

    def do(self, action, /, **details):
        return self.draw({"do": action, "place": "panel", **details})

    def press(self, label):
        buttons = re.findall(
            r'<button[^>]* data-act="([^"]*)"[^>]*>(.*?)</button>', self.html + self.panel
        )
        action = next(action for action, content in buttons if words(content).startswith(label))
        return self.draw(json.loads(unescape(action)))

    def type_row(self, matrix, row, texts):
        for column, text in enumerate(texts):
            self.do("cell", at=f"{matrix}:{row}:{column}", text=text)

    def numbers_on(self, slot):
        return [text for trace in self.slots[slot]["data"] for text in trace.get("text", [])]

    def shows(self, figures):
        missing = [
            figure for figure in figures.replace("-", "−").split() if figure not in self.text
        ]
        assert not missing, self.text
