"""Every restart's climb, grouped by the optimum it reached."""

from dataclasses import asdict

import numpy as np

from hmmviz.figures.curves import restart_curves
from hmmviz.figures.html import Content, Html, tag
from hmmviz.figures.strips import path_strips
from hmmviz.figures.tables import parameter_tables, plain_row, plain_table
from hmmviz.figures.timeline import Timeline
from hmmviz.inference import viterbi
from hmmviz.learning import Fit, fit
from hmmviz.learning.restarts import in_standard_order
from hmmviz.model import HMM
from hmmviz.notation import counted, decimals
from hmmviz.scenes import controls as ui
from hmmviz.scenes.context import Context
from hmmviz.scenes.fit.options import Options, adopt_button, states_to_fit
from hmmviz.scenes.posteriors import data_over_time
from hmmviz.scenes.scene import Layer
from hmmviz.scenes.trouble import attempt

MOST_OPTIMA = 7


def restarts_part(context: Context, base: Layer) -> Content:
    options, obs = Options.of(context), context.observations
    n = states_to_fit(context)
    controls = options.controls(
        context, ui.number_field("States", n, ui.act("view", key="states", changes={"run": None}))
    )
    if gate := options.gate(context, f"fit {n}"):
        return controls, gate

    def body() -> Content:
        result = context.memory.job(
            "Fitting",
            (obs, n, options),
            lambda progress: fit(obs, n, **asdict(options), progress=progress),
        )
        chosen = context.view.integer("run", 0, len(result.runs) - 1)
        model = in_standard_order(result.runs[chosen].model)
        curves = base.figure(
            "restarts",
            restart_curves(result, chosen),
            "The likelihood of every restart by iteration",
        )
        runs = {
            str(k): f"{k + 1}: {decimals(run.log_likelihood, 2)}"
            for k, run in enumerate(result.runs)
        }
        chooser = ui.menu_field("Run", runs, str(chosen), ui.act("view", key="run"))
        return [
            ui.split(curves, [_verdict(result), _optima(result, chosen)], "330px"),
            ui.stack(
                ui.row(chooser, ui.at_end(adopt_button(context, model))),
                parameter_tables(model),
                kind="card",
            ),
            decoded(context, model, base),
        ]

    return controls, attempt(body)


def decoded(context: Context, model: HMM, base: Layer) -> Html:
    """The sequence on show, as this model reads it."""
    obs = context.sequence
    path, timeline = viterbi(model, obs).path, Timeline(obs, origin=context.origin)
    switches = (np.flatnonzero(np.diff(path)) + 1).tolist()
    where = f": at {', '.join(map(timeline.name, switches))}" if 0 < len(switches) <= 6 else ""
    strip = path_strips({"Viterbi": path}, model.states, timeline, with_axis=True)
    return ui.stack(
        data_over_time(model, path, timeline, base),
        base.figure("decoded", strip, "The Viterbi path", True),
        ui.hint(f"The path has {counted(len(switches), 'switch', 'switches')}{where}."),
        kind="tight.scroll",
    )


def _verdict(result: Fit) -> Html:
    reached, best = len(result.optima[0]), result.runs[0]
    text = f"{reached} of {counted(len(result.runs), 'run')} reached the best fit."
    if best.collapsed:
        text += " In every run a variance collapsed onto repeated values: try fewer states."
    elif best.stop_reason in ("max_iter", "stopped"):
        text += " It was still climbing when it stopped."
    elif reached == 1 < len(result.runs):
        text += " More restarts may find a better one."
    return tag("p", text)


def _optima(result: Fit, chosen: int) -> Html:
    rows = [
        plain_row(
            decimals(result.runs[group[0]].log_likelihood)
            + " (collapsed)" * bool(result.runs[group[0]].collapsed),
            str(len(group)),
            f"{np.median([result.runs[k].iterations for k in group]):.0f}",
            data_act=ui.viewing(run=group[0]),
            tabindex=0,
            aria_current="true" if chosen in group else None,
        )
        for group in result.optima[:MOST_OPTIMA]
    ]
    more = len(result.optima) - MOST_OPTIMA
    table = plain_table(["optimum ℓ", "runs", "iterations"], rows)
    return ui.stack(table, ui.hint(f"and {more} lower") if more > 0 else None, kind="tight")
