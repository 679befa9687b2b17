"""How likely are these observations, and which path explains them best?"""

from hmmviz.figures import marks
from hmmviz.figures.curves import underflow_curve
from hmmviz.figures.diagram import diagram
from hmmviz.figures.html import Content, Html, joined, tag
from hmmviz.figures.lattice import MOST_EDGES, MOST_STEPS, NUMBERED_STEPS, Trellis, left_margin
from hmmviz.inference import log_likelihood
from hmmviz.notation import decimals, from_log, number
from hmmviz.scenes import controls as ui
from hmmviz.scenes.code import code_panel
from hmmviz.scenes.context import Context
from hmmviz.scenes.explanation import explanation, lit_cells
from hmmviz.scenes.scene import PLAYBACK, Film, Layer, Scene
from hmmviz.scenes.trellis.lighting import Lighting
from hmmviz.scenes.trellis.paths import path_names, paths_panel, percent
from hmmviz.scenes.trellis.stepping import Stepper
from hmmviz.scenes.window import Window
from hmmviz.teaching.arithmetic import Explainer
from hmmviz.teaching.expression import Source
from hmmviz.teaching.solution import LETTERS, LOG_SMALLEST, SCALES

TABLES = {"alpha": "Forward α", "beta": "Backward β", "delta": "Viterbi δ", "both": "α beside δ"}
PANELS = {"arithmetic": "Arithmetic", "paths": "Paths", "code": "Code", "underflow": "Underflow"}
STEPPING = {"off": "Show all", "cell": "Step by cell", "column": "Step by column"}
ALGORITHMS = {"alpha": "forward", "beta": "backward", "delta": "viterbi", "both": "forward"}


def trellis_scene(context: Context) -> Scene:
    return _TrellisPage(context).scene()


class _TrellisPage:
    def __init__(self, context: Context) -> None:
        view = context.view
        self.context, self.solution, self.base = context, context.solution, Layer()
        self.solution.work_ahead(lambda: self.solution.posterior, lambda: self.solution.best.ties)
        self.table, self.scale = view.choice("table", TABLES), view.choice("scale", SCALES)
        self.stepping = view.choice("stepping", STEPPING)
        self.panel = view.choice("panel", PANELS) if self.stepping == "off" else "arithmetic"
        self.tables = ["alpha", "delta"] if self.table == "both" else [self.table]
        usual = NUMBERED_STEPS // len(self.tables)
        most = MOST_STEPS if self.stepping == "off" and self.table != "both" else usual
        self.window = Window(context, "steps", left_margin(context.model.states), usual, most)
        self.trellis = Trellis(self.solution, self.window.timeline)
        self.lighting, self.explainer = Lighting(self.trellis), Explainer(self.solution, self.scale)
        self.previews: dict[str, Layer] = {}

    def scene(self) -> Scene:
        scales = {scale: scale for scale in SCALES}
        html = joined(
            ui.heading("How likely are the observations, and by which path?"),
            self._stats(),
            ui.row(
                ui.choice("table", TABLES, self.table, "Table"),
                ui.choice("scale", scales, self.scale, "Scale"),
                ui.choice("stepping", STEPPING, self.stepping, "Stepping"),
                data_key="switches",
            ),
            self.window.navigator(self.base),
            self._pictures(),
            self._legend() if self.stepping == "off" else PLAYBACK,
            ui.split(
                ui.stack(self._tabs(), self._panel(), kind="card", data_key="panel"),
                self.base.figure("diagram", diagram(self.context.model), "State diagram"),
                "290px",
            ),
        )
        return Scene(html, self.base, self._film(), self.previews)

    def _stats(self) -> Html:
        context, best = self.context, self.solution.best
        total, obs = self.solution.posterior.log_likelihood, context.observations

        def explain(name: str, table: str) -> ui.Action:
            shown = self.table if table in self.tables else table
            last = [self.window.steps - self.window.timeline.size, self.window.steps]
            return ui.viewing(pick=[name], table=shown, panel=None, stepping=None, steps=last)

        share = f"({percent(best.log_probability - total)} of it)"
        items: list[Content] = [
            ui.stat("P(O)", from_log(total, 6), None, explain("likelihood", "alpha")),
            ui.stat("log P(O)", decimals(total)),
            ui.stat("best path", from_log(best.log_probability), share, explain("best", "delta")),
        ]
        if self.window.steps <= 5:
            items.append(
                tag("span.stat", path_names(context.model.states, best.path, self.window.timeline))
            )
        if best.ties > 1:
            count = (
                f"{best.ties:,}"
                if best.ties < 10**7
                else "over " * (best.ties > 1e299) + number(best.ties, 2)
            )
            items.append(ui.stat("", f"{count} paths tie;", "the lowest state index wins"))
        if len(obs) > 1:
            overall = context.memory.keep(
                "overall", (context.model, obs), lambda: log_likelihood(context.model, obs)
            )
            items.append(ui.stat(f"log P of all {len(obs):,} sequences", decimals(overall)))
        return ui.stats(items)

    def _pictures(self) -> Html:
        timeline, stepping = self.window.timeline, self.stepping != "off"
        grid = {"x": [timeline.begin, timeline.stop - 1], "rows": [[i] for i in self.trellis.rows]}
        slots = [
            self.base.figure(
                table,
                self.trellis.figure(
                    table, self.scale, not stepping and (table != "alpha" or self.table != "both")
                ),
                f"Trellis of {LETTERS[table]}. The arrow keys choose a cell.",
                wide=self.table != "both" and timeline.size > 5,
                data_grid=grid,
                data_film=stepping,
                data_act=ui.act("draw") if self.panel == "paths" else ui.act("pick", table=table),
            )
            for table in self.tables
        ]
        if self.table != "both":
            return slots[0]
        titles = (
            tag("h2", text)
            for text in ("Forward α: sum over the ways in", "Viterbi δ: keep only the best")
        )
        left, right = zip(titles, slots, strict=True)
        return ui.split(left, right, "50%", "both")

    def _legend(self) -> Html:
        shown, n = len(self.trellis.rows), self.context.model.n_states
        notes = [f"the {shown} busiest of {n} states"] * (shown < n)
        notes += [f"the {MOST_EDGES} strongest edges of each step"] * (shown**2 > MOST_EDGES)
        return ui.row(
            ui.key("Viterbi path", marks.ACCENT),
            ui.key("probability flowing", marks.MUTED),
            ui.ramp("share of its step"),
            ui.hint("Showing " + " and ".join(notes)) if notes else None,
            ui.at_end(self.window.buttons()),
            data_key="legend",
        )

    def _tabs(self) -> Html:
        if self.stepping != "off":
            return ui.row(ui.hint("← and → step, space plays."), ui.at_end(self.window.buttons()))
        prompt = ui.at_end(ui.prompt("Click any node.")) if self.panel == "arithmetic" else None
        return ui.row(ui.tabs("panel", PANELS, self.panel), prompt)

    def _panel(self) -> Html:
        if self.panel == "paths":
            panel, self.previews = paths_panel(self.context, self.lighting, self.tables, self.base)
            return panel
        if self.panel == "code":
            return code_panel(self.context, ALGORITHMS[self.table])
        if self.panel == "underflow":
            return self._underflow()
        solved = {table: self.explainer.explain(self._picked(table)) for table in self.tables}
        self.base.cells = {}
        for table, arithmetic in solved.items():
            self.base.marks[table] = self.lighting.of(arithmetic)
            self.base.cells |= lit_cells(arithmetic, self.solution)
        return self.base.part("explanation", ui.stack(map(explanation, solved.values())))

    def _picked(self, table: str) -> Source:
        """The clicked cell in this table; or else the total if it is in sight; or else a cell."""
        timeline, shape = self.window.timeline, (self.window.steps, self.context.model.n_states)
        picked = self.context.view.cell("pick", dict.fromkeys(("alpha", "beta", "delta"), shape))
        if picked and picked[1][0] in timeline:
            return Source(table, picked[1])
        if table != "beta" and timeline.stop == self.window.steps:
            return Source("likelihood" if table == "alpha" else "best")
        step = timeline.begin if table == "beta" else min(timeline.begin + 1, timeline.stop - 1)
        return Source(table, (step, self.trellis.rows[0]))

    def _underflow(self) -> Html:
        solution, timeline = self.solution, self.window.timeline
        lost, total = solution.underflow_step(), solution.posterior.log_likelihood
        if lost is not None:
            text = f"In plain floating point, every α is 0 from step {timeline.name(lost)} on. "
            text += f"Its logarithm carries on, to log P(O) = {decimals(total)}."
        elif total < -1e-6:
            steps = number(round(solution.obs.steps * LOG_SMALLEST / total), 6)
            text = (
                "No underflow yet. At this rate, plain floats would "
                f"reach 0 after about {steps} steps."
            )
        else:
            text = "No underflow: α does not shrink on this sequence."
        picture = self.base.figure(
            "underflow", underflow_curve(solution), "The largest α at each step"
        )
        return ui.stack(tag("p", text), picture)

    def _film(self) -> Film:
        if self.stepping == "off":
            return Film()
        timeline = self.window.timeline
        frames = self.context.memory.keep(
            "stepping",
            (self.solution, self.table, self.scale, self.stepping, timeline.begin, timeline.stop),
            lambda: Stepper(self.lighting, self.explainer, self.tables).frames(self.stepping),
        )
        key = f"frame_{self.table}_{self.stepping}"
        return Film(frames, key, self.context.view.integer(key, 0, len(frames) - 1), 1.4)
