"""How many states the observations call for."""

from dataclasses import asdict

from hmmviz.analysis import compare_state_counts
from hmmviz.figures.curves import selection_curves
from hmmviz.figures.html import Content
from hmmviz.figures.tables import plain_row, plain_table
from hmmviz.notation import counted, decimals
from hmmviz.scenes import controls as ui
from hmmviz.scenes.context import Context
from hmmviz.scenes.fit.options import Options, adopt_button, most_states
from hmmviz.scenes.scene import Layer
from hmmviz.scenes.trouble import attempt

HEADINGS = ["states", "log-likelihood", "free parameters", "AIC", "BIC", "held-out ℓ"]


def selection_part(context: Context, base: Layer) -> Content:
    options, obs = Options.of(context), context.observations
    most = most_states(context)
    controls = options.controls(
        context, ui.number_field("States up to", most, ui.act("view", key="most_states"))
    )
    if gate := options.gate(context, f"select {most}"):
        return controls, gate

    def body() -> Content:
        selection = context.memory.job(
            "Comparing",
            (obs, most, options),
            lambda progress: compare_state_counts(
                obs, range(1, most + 1), **asdict(options), progress=progress
            ),
        )
        best = selection.recommended
        criteria, held_out = selection_curves(selection.table, best)
        rows = [
            plain_row(
                str(n),
                decimals(row.log_likelihood),
                f"{row.parameters:.0f}",
                decimals(row.aic),
                decimals(row.bic),
                decimals(row.held_out, 2).replace("undefined", "–"),
                data_act=ui.viewing(states=n, fit_panel="restarts", run=None),
                tabindex=0,
                aria_current="true" if n == best else None,
            )
            for n, row in selection.table.iterrows()
        ]
        adopt = adopt_button(context, selection.fits[best].model, f"Adopt {counted(best, 'state')}")
        return [
            ui.message(selection.reason, adopt, kind="good", data_key="reason"),
            ui.split(
                base.figure("criteria", criteria, "AIC and BIC by number of states"),
                base.figure("held_out", held_out, "Held-out likelihood by number of states"),
                "50%",
            ),
            plain_table(HEADINGS, rows),
            ui.hint(f"Held out: {selection.held_out}. Click a row to see its restarts."),
        ]

    return controls, attempt(body)
