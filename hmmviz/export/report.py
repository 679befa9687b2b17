"""One HTML file with the app's own scenes and player, which works offline."""

import base64
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from markupsafe import Markup

from hmmviz.figures.files import PLOTLY_JS, WEB
from hmmviz.figures.html import Html, joined, tag, to_json
from hmmviz.figures.tables import parameter_table
from hmmviz.figures.theme import PALETTE
from hmmviz.model.hmm import MATRICES
from hmmviz.model.names import visible
from hmmviz.model.text import to_text
from hmmviz.model.workspace import Workspace
from hmmviz.notation import counted
from hmmviz.scenes.check import check_scene
from hmmviz.scenes.context import Context, Memory
from hmmviz.scenes.posteriors import posteriors_scene
from hmmviz.scenes.scene import cell_id
from hmmviz.scenes.train import train_scene
from hmmviz.scenes.trellis import trellis_scene
from hmmviz.scenes.why_em import why_em_scene
from hmmviz.teaching.presets import PRESETS

HERE = Path(__file__).parent
KEPT = ("from_one", "scale", "sequence", "steps", "window", "along", "guess")
SECTIONS: dict[str, tuple[Any, dict[str, Any]]] = {
    "Trellis": (trellis_scene, {"panel": "paths"}),
    "Forward": (trellis_scene, {"table": "alpha", "stepping": "cell"}),
    "Backward": (trellis_scene, {"table": "beta", "stepping": "cell"}),
    "Viterbi": (trellis_scene, {"table": "delta", "stepping": "cell"}),
    "Posteriors": (posteriors_scene, {}),
    "Train": (train_scene, {}),
    "Why EM works": (why_em_scene, {}),
    "Check": (check_scene, {"all_findings": True}),
}


def report(workspace: Workspace) -> str:
    memory, kept = Memory(), {key: workspace.view[key] for key in KEPT if key in workspace.view}
    scenes = {
        name: draw(Context(replace(workspace, view=kept | view), memory))
        for name, (draw, view) in SECTIONS.items()
    }
    preset = PRESETS.get(workspace.preset)
    title = (
        preset.title
        if preset and preset.workspace.model == workspace.model
        else "A hidden Markov model"
    )
    styles = (WEB / "scene.css").read_text("utf-8") + (HERE / "report.css").read_text("utf-8")
    head = tag(
        "head",
        Markup('<meta charset="utf-8"><meta name="viewport" content="width=device-width">'),
        tag("title", title),
        tag("style", Markup(styles)),
        tag("script", _json({"imports": _modules()}), type="importmap"),
    )
    buttons = (tag("button", name) for name in scenes)
    body = tag(
        "body.hmmviz",
        tag("aside.stack", tag("h2.title", title), _model(Context(workspace, memory))),
        tag("main.stack", tag("nav.choice.tabs", buttons)),
        tag(
            "script",
            _json({"scenes": scenes, "palette": PALETTE}),
            type="application/json",
            id="report",
        ),
        tag("script", Markup(PLOTLY_JS.read_text("utf-8"))),
        tag("script", Markup((HERE / "report.js").read_text("utf-8")), type="module"),
    )
    return f"<!doctype html>{tag('html', head, body, lang='en')}"


def _model(context: Context) -> Html:
    obs = context.sequence

    def lit(matrix: str, row: int, column: int) -> dict[str, str]:
        return {"data_cell": cell_id(matrix, row, column)}

    tables = [
        parameter_table(context.model, name, attributes=partial(lit, name)) for name in MATRICES
    ]
    opening = to_text(obs.cut([(0, min(obs.steps, 200))]), context.model.emission.headings)
    shown = tag("p", visible(opening, 300), "…" * (obs.steps > 200))
    return joined(
        (tag("div.scroll", table) for table in tables),
        tag("h2", "O ", tag("span.hint", counted(obs.steps, "step"))),
        shown,
    )


def _json(value: object) -> Html:
    """With no "<" in it, no name can close the script."""
    return Markup(to_json(value).decode().replace("<", "\\u003c"))


def _modules() -> dict[str, str]:
    """The player's files as data URLs, which can import each other only by bare names."""
    sources = {
        path.name: path.read_bytes().replace(b'from "./', b'from "') for path in WEB.glob("*.js")
    }
    return {
        name: "data:text/javascript;base64," + base64.b64encode(text).decode()
        for name, text in sources.items()
    }
