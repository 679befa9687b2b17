"""The picture that goes with each kind of finding. Each method of `Pictures` draws one."""

import numpy as np

from hmmviz.analysis import Examination
from hmmviz.figures import checks
from hmmviz.figures.diagram import diagram
from hmmviz.figures.html import Content, Html, tag
from hmmviz.figures.tables import (
    parameter_table,
    plain_row,
    plain_table,
    probability,
    state_name,
)
from hmmviz.figures.theme import Spec
from hmmviz.figures.timeline import Timeline
from hmmviz.model import Categorical
from hmmviz.model.emissions.numeric import Numeric
from hmmviz.model.names import visible
from hmmviz.notation import decimals, number
from hmmviz.scenes import controls as ui
from hmmviz.scenes.context import Context
from hmmviz.scenes.scene import Layer

TITLES = {
    "occupancy": "States",
    "emissions": "Emissions",
    "surprise": "Surprise",
    "sequences": "Sequences",
    "dwell": "Dwell times",
    "marginal": "Marginals",
    "autocorrelation": "Autocorrelation",
    "residuals": "Residuals",
    "forecast": "Forecast",
}
WORST = 5
MOST_STATES = 30
AHEAD = 10


def open_step(sequence: int, step: int) -> ui.Action:
    changes = {"sequence": sequence, "steps": [step - 4, step + 6], "pick": ["alpha", step, 0]}
    return ui.act(
        "view", changes=changes | dict.fromkeys(("stepping", "panel", "table")), page="trellis"
    )


class Pictures:
    def __init__(self, context: Context, exam: Examination, base: Layer, has_fit: bool) -> None:
        self.context, self.exam, self.base, self.model, self.has_fit = (
            context,
            exam,
            base,
            context.model,
            has_fit,
        )
        self.is_numeric = isinstance(self.model.emission, Numeric)
        self.width = self.model.emission.width if isinstance(self.model.emission, Numeric) else 1
        self.column = context.view.integer("column", 0, self.width - 1)

    def available(self) -> dict[str, str]:
        if not self.has_fit:
            return {name: TITLES[name] for name in ("occupancy", "emissions")}
        left_out = {"sequences": len(self.exam.data) == 1, "residuals": not self.is_numeric}
        return {name: title for name, title in TITLES.items() if not left_out.get(name)}

    def _figure(self, spec: Spec, caption: str, *controls: Content) -> Content:
        return self.base.figure("check", spec, caption), ui.row(
            ui.hint(caption), ui.at_end(controls)
        )

    def _columns(self) -> Html | None:
        obs = self.context.workspace.observations
        names = (
            obs.columns
            if obs and obs.columns and obs.width == self.width
            else range(1, self.width + 1)
        )
        options = {str(d): visible(str(name)) for d, name in enumerate(names)}
        return (
            ui.menu_field("Column", options, str(self.column), ui.act("view", key="column"))
            if self.width > 1
            else None
        )

    def _capped(self, which: str) -> str:
        many = self.model.n_states > checks.MOST_CURVES
        return f" Where states are drawn, these are the {which} {checks.MOST_CURVES}." * many

    def _simulated(self) -> str:
        steps = self.exam.simulations.steps
        return f" Over the first {steps:,} steps." * (steps < self.exam.data.steps)

    def occupancy(self) -> Content:
        exam, states = self.exam, self.model.states
        rows = [
            plain_row(
                state_name(states, i),
                probability(exam.stationary[i]),
                probability(exam.occupancy[i]) if self.has_fit else "–",
                number(exam.dwell_times[i]),
            )
            for i in range(min(len(states), MOST_STATES))
        ]
        table = plain_table(
            ["state", "share in the long run", "share of these data", "expected stay, in steps"],
            rows,
        )
        return ui.split(
            table, self.base.figure("diagram", diagram(self.model), "State diagram"), "290px"
        )

    def emissions(self) -> Content:
        emission = self.model.emission
        if not isinstance(emission, Numeric):
            return parameter_table(self.model, "emission")
        return self._figure(
            checks.emission_curves(emission, self.model.states, self.column),
            "What each state emits." + self._capped("first"),
            self._columns(),
        )

    def surprise(self) -> Content:
        context, obs, values = (
            self.context,
            self.exam.data,
            np.nan_to_num(self.exam.surprise.values, nan=-np.inf),
        )
        timeline = Timeline(context.sequence, origin=context.origin)
        spec = checks.surprise_curve(
            self.exam.surprise, timeline, int(obs.bounds[context.sequence_index])
        )
        worst = np.argpartition(-values, min(WORST, len(values) - 1))[:WORST]
        buttons = [
            ui.button(
                f"{self.place(*obs.locate(t))}: {visible(obs.shown(t, 4), 28)}",
                open_step(*obs.locate(t)),
            )
            for t in sorted(worst.tolist(), key=lambda t: -values[t])
        ]
        picture = self.base.figure("check", spec, "The surprise at each step")
        return picture, ui.row(ui.prompt("Open the most surprising steps on the trellis:"), buttons)

    def place(self, sequence: int, step: int) -> str:
        obs = self.exam.data
        when = (
            f"{step + self.context.origin:,}"
            if obs.times is None
            else visible(str(obs.times[obs.bounds[sequence] + step]))
        )
        return when + f" of sequence {sequence}" * (len(obs) > 1)

    def sequences(self) -> Content:
        scores, obs = self.exam.sequence_scores, self.exam.data
        rows = [
            plain_row(
                visible(obs.names[s]) if obs.names else str(s),
                decimals(scores.log_likelihoods[s], 2),
                decimals(scores.per_step[s], 3),
                data_act=open_step(s, 0),
                tabindex=0,
            )
            for s in np.argsort(scores.per_step)[:10].tolist()
        ]
        picture = self.base.figure(
            "check",
            checks.sequence_plot(scores.per_step, obs.lengths.astype(float)),
            "The score of each sequence",
        )
        return ui.split(picture, plain_table(["worst first", "log P", "per step"], rows))

    def dwell(self) -> Content:
        state = self.context.view.integer("dwell_state", 0, self.model.n_states - 1)
        names = {str(i): visible(name) for i, name in enumerate(self.model.states)}
        return self._figure(
            checks.against_simulations(self.exam.dwell(state), "length of stay", "visits", True),
            "How long the data stay in a state, against simulations from the model."
            + self._simulated(),
            ui.menu_field("State", names, str(state), ui.act("view", key="dwell_state")),
        )

    def marginal(self) -> Content:
        spec = checks.against_simulations(
            self.exam.marginal(self.column), "observation", "share of steps", not self.is_numeric
        )
        return self._figure(
            spec,
            "How often each value occurs, against simulations." + self._simulated(),
            self._columns(),
        )

    def autocorrelation(self) -> Content:
        measure = "autocorrelation" if self.is_numeric else "agreement beyond chance"
        spec = checks.against_simulations(
            self.exam.autocorrelation(self.column), "lag", measure, True
        )
        return self._figure(
            spec,
            "How alike observations are some steps apart, against simulations." + self._simulated(),
            self._columns(),
        )

    def residuals(self) -> Content:
        spec = checks.residual_plot(self.exam.residuals(self.column))
        return self._figure(
            spec, "Each observation's rank in its own forecast, as a normal score.", self._columns()
        )

    def forecast(self) -> Content:
        obs, emission = self.context.sequence, self.model.emission
        forecast = self.exam.forecast(self.context.sequence_index, AHEAD, self.column)
        if not len(forecast.states):
            return ui.hint("Under this model the sequence has to end here.")
        recent = obs.numbers[obs.codes[-30:], self.column] if self.is_numeric else None
        picture = self._figure(
            checks.forecast_plot(forecast, self.model, recent),
            "What follows the end of this sequence." + self._capped("likeliest"),
            self._columns(),
        )
        if forecast.symbols is None or not isinstance(emission, Categorical):
            return picture
        likeliest = np.argsort(-forecast.symbols[0], kind="stable")[:6]
        return picture, tag(
            "p",
            "Next: ",
            ", ".join(
                f"{visible(emission.symbols[k])} {probability(forecast.symbols[0, k])}"
                for k in likeliest
            ),
        )
