"""Which state was it at each step (γ), and which transition (ξ)?"""

from collections.abc import Sequence

import numpy as np

from hmmviz.analysis import impossible_steps
from hmmviz.arrays import Ints
from hmmviz.figures import marks
from hmmviz.figures.heatmaps import MOST_STATES, gamma_map, left_margin, xi_map
from hmmviz.figures.html import Html, joined, tag
from hmmviz.figures.moves import moves_in
from hmmviz.figures.strips import MOST_COLUMNS, path_strips, series
from hmmviz.figures.tables import state_name
from hmmviz.figures.timeline import Timeline, busiest_states
from hmmviz.model import HMM
from hmmviz.model.emissions.numeric import Numeric
from hmmviz.notation import counted
from hmmviz.scenes import controls as ui
from hmmviz.scenes.code import code_panel
from hmmviz.scenes.context import Context
from hmmviz.scenes.explanation import explanation, lit_cells
from hmmviz.scenes.scene import Layer, Scene
from hmmviz.scenes.step_table import product_panel, step_table
from hmmviz.scenes.window import Window
from hmmviz.teaching.arithmetic import Explainer
from hmmviz.teaching.expression import Source
from hmmviz.teaching.solution import SCALES

PANELS = {"arithmetic": "Arithmetic", "product": "ξ against γ·γ", "code": "Code"}
PREVIEWED_CELLS = 600  # over all the steps that can be hovered


def posteriors_scene(context: Context) -> Scene:
    return _PosteriorsPage(context).scene()


def data_over_time(model: HMM, path: Ints, timeline: Timeline, layer: Layer) -> list[Html]:
    """For numeric observations, each column coloured by state."""
    if not isinstance(model.emission, Numeric):
        return []
    return [
        layer.figure(
            f"data{d}", series(model.emission, path, timeline, d), "The data over time", True
        )
        for d in range(min(model.emission.width, MOST_COLUMNS))
    ]


class _PosteriorsPage:
    def __init__(self, context: Context) -> None:
        self.context, self.model, self.solution = context, context.model, context.solution
        self.solution.work_ahead(lambda: self.solution.by_step, lambda: self.solution.best)
        self.posterior, self.base = self.solution.posterior, Layer()
        self.window = Window(context, "window", left_margin(self.model.states))
        self.timeline = self.window.timeline
        self.rows = busiest_states(self.posterior.gamma, self.timeline, MOST_STATES)
        self.moves = moves_in(self.posterior, self.timeline)
        steps, n = self.window.steps, self.model.n_states
        picked = context.view.cell("pick", {"gamma": (steps, n), "xi": (steps - 1, n, n)})
        in_sight = picked and picked[1][0] in self.timeline
        self.pick = (
            Source(*picked)
            if picked and in_sight
            else Source("gamma", (self.timeline.begin, self.rows[0]))
        )

    def scene(self) -> Scene:
        base, timeline, step = self.base, self.timeline, self.pick.index[0]
        paths = self.solution.answers
        differing = (paths["Filtered"] != paths["Smoothed"]) | (
            paths["Smoothed"] != paths["Viterbi"]
        )
        impossible = {
            name: impossible_steps(self.model, paths[name]) for name in ("Filtered", "Smoothed")
        }
        strips = path_strips(paths, self.model.states, timeline, impossible, differing=differing)
        gamma = gamma_map(self.posterior, paths["Viterbi"], timeline, self.rows, with_axis=False)
        self._light(base, step)
        pictures = ui.stack(
            self.window.navigator(base),
            data_over_time(self.model, paths["Viterbi"], timeline, base),
            self._title(
                "γ", "the state at each step", len(self.rows), self.model.n_states, "states"
            ),
            base.figure("gamma", gamma, "γ, states by steps", True, **self._grid("gamma")),
            base.figure(
                "answers", strips, "Three answers to “which state?”", True, data_hover=True
            ),
            self._title(
                "ξ",
                "the move to the next step",
                len(self.moves.pairs),
                self.model.n_states**2,
                "pairs",
            ),
            base.figure(
                "xi",
                xi_map(self.posterior, timeline, self.moves),
                "ξ, pairs by steps",
                True,
                **self._grid("xi"),
            ),
            kind="tight",
        )
        html = joined(
            ui.heading("Which state was it at each step, and which move?", self.window.buttons()),
            self._stats(int(np.count_nonzero(differing))),
            [self._impossible(name, steps) for name, steps in impossible.items() if len(steps)],
            ui.split(
                pictures,
                [base.part("step", step_table(self.solution, step)), self._key()],
                f"{150 + 42 * min(max(self.model.n_states, 2), 4)}px",
            ),
            self._panel(),
        )
        return Scene(html, base, previews=self.context.memory.at_rest(self._previews) or {})

    def _stats(self, differing: int) -> Html:
        paths, steps = self.solution.answers, self.window.steps
        items = [
            ui.stat(
                "▼ the three answers differ at", f"{differing:,}", f"of {counted(steps, 'step')}"
            )
        ]
        for name in list(paths)[:3] if "True" in paths else ():
            right = np.count_nonzero(paths[name] == paths["True"])
            items.append(ui.stat(f"{name} right", f"{right / steps:.1%}", f"({right:,})"))
        return ui.stats(items)

    def _impossible(self, name: str, steps: Ints) -> Html:
        path, t, states = self.solution.answers[name], int(steps[0]), self.model.states
        move = ("moves from ", state_name(states, path[t - 1]), " to ") if t else "starts in "
        return ui.message(
            (
                f"✕ The {name.lower()} states form an impossible path: it ",
                move,
                state_name(states, path[t]),
                f" at step {self.timeline.name(t)}, which the model rules out.",
            ),
            kind="warning",
        )

    def _title(self, letter: str, meaning: str, shown: int, count: int, noun: str) -> Html:
        notes = f", the {shown} likeliest of {count:,} {noun}" * (shown < count)
        notes += ", averaged over runs of steps" * self.timeline.is_binned
        return tag("h2", letter, " ", tag("span.hint", meaning, notes), data_key=letter)

    def _key(self) -> Html:
        return ui.stack(
            ui.row(ui.ramp(), ui.key("Viterbi path", marks.ACCENT)),
            ui.hint(tag("b", "Filtered"), ": the likeliest state given what was seen so far."),
            ui.hint(tag("b", "Smoothed"), ": the likeliest given everything, the largest γ."),
            ui.hint(tag("b", "Viterbi"), ": the likeliest whole path."),
            kind="tight",
        )

    def _indices(self, table: str) -> Sequence[tuple[int, ...]]:
        """What each row of the table's picture stands for."""
        return self.moves.pairs if table == "xi" else [(i,) for i in self.rows]

    def _grid(self, table: str) -> dict[str, object]:
        rows = self._indices(table)
        last = min(self.timeline.stop, self.window.steps - (table == "xi")) - 1
        grid = {"x": [self.timeline.begin, last], "rows": rows}
        return {"data_grid": grid, "data_act": ui.act("pick", table=table), "data_hover": True}

    def _light(self, layer: Layer, step: int) -> None:
        column = marks.box((step - 0.5, step + 0.5), None, marks.MUTED, "column")
        layer.marks = {name: [column] for name in ("gamma", "answers", "xi")}
        table, (t, *index) = self.pick
        rows = self._indices(table)
        if tuple(index) in rows:
            layer.marks[table].append(marks.cell(t, rows.index(tuple(index)), marks.INK))

    def _previews(self) -> dict[str, Layer]:
        timeline, previews = self.timeline, {}
        most = max(10, PREVIEWED_CELLS // min(self.model.n_states, 5) ** 2 // 3)
        for step in np.unique(
            np.linspace(timeline.begin, timeline.stop - 1, most).round().astype(int)
        ).tolist():
            previews[str(step)] = layer = Layer({"step": step_table(self.solution, step)})
            self._light(layer, step)
        return previews

    def _panel(self) -> Html:
        view = self.context.view
        panel, scale = view.choice("posterior_panel", PANELS), view.choice("scale", SCALES)
        switch = None
        if panel == "code":
            content = code_panel(self.context, "posteriors")
        elif panel == "product":
            content = product_panel(self.solution, self.pick.index[0])
        else:
            arithmetic = Explainer(self.solution, scale).explain(self.pick)
            self.base.cells = lit_cells(arithmetic, self.solution)
            content = self.base.part("explanation", explanation(arithmetic))
            switch = ui.at_end(
                ui.prompt("Click any cell."),
                ui.choice("scale", {s: s for s in SCALES}, scale, "Scale"),
            )
        tabs = ui.row(ui.tabs("posterior_panel", PANELS, panel), switch)
        return ui.stack(tabs, content, kind="card", data_key="panel")
