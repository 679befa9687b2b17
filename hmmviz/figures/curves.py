"""Log-likelihoods: over iterations, over restarts, over numbers of states and along a sequence."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from hmmviz.arrays import Floats, Ints
from hmmviz.figures.theme import (
    ACCENT,
    EDGE,
    INK,
    MUTED,
    SECOND,
    Spec,
    axis,
    figure,
    labels,
    legend,
    line,
    live,
    padded,
    points,
    steady,
    width_of,
)
from hmmviz.figures.timeline import Timeline
from hmmviz.learning import Fit, Training
from hmmviz.notation import superscript
from hmmviz.teaching.solution import LOG_SMALLEST, Solution

if TYPE_CHECKING:
    import pandas as pd

MOST_POINTS = 300
MOST_RUNS = 100
MARGIN = (26, 14, 44, 76)


def thinned(count: int, most: int) -> Ints:
    """Up to `most` of the indices below `count`: all the early ones, where EM moves fastest."""
    if count <= most:
        return np.arange(count)
    early = most // 3
    return np.append(np.arange(early), np.linspace(early, count - 1, most - early).round()).astype(
        int
    )


def likelihood_axis(title: str, values: Floats | Sequence[float]) -> Spec:
    low, high = padded(values)
    room = max(0.0, 0.02 - (high - low)) / 2  # a converged run is flat, not a wiggle of rounding
    return axis(
        title, range=[low - room, high + room], showgrid=True, nticks=6, tickformat=",.12~r"
    )


def margin_for(heights: Spec, top: int = MARGIN[0]) -> tuple[int, int, int, int]:
    """Margins with room for the axis's longest label."""
    low, high = heights["range"]
    places = max(0, 1 - int(np.floor(np.log10(high - low))))
    widest = width_of([f"{end:,.{places}f}" for end in (low, high)], 30)
    return top, *MARGIN[1:3], widest + (36 if "title" in heights else 16)


def training_curve(training: Training, truth: float | None = None, height: int = 230) -> Spec:
    """The objective by iteration, and the likelihood of the model that made the data, if known."""
    x = thinned(training.iterations + 1, MOST_POINTS)
    y, with_prior = training.objectives[x], bool(training.em.pseudocount)
    mode = "lines+markers" if len(x) <= 30 else "lines"
    data = [line(x, y, INK, 2.5, mode=mode, marker={"size": 5}, hoverinfo="x+y")]
    span, levels = steady([0, max(training.iterations, 1)]), list(y)
    if with_prior:
        data[0] |= {"name": "ℓ + log prior", "showlegend": True}
        data.append(line(x, training.log_likelihoods[x], EDGE, 1.5, name="ℓ"))
        levels += list(training.log_likelihoods[x])
    if truth is not None and np.isfinite(truth):
        data.append(line(span, [truth] * 2, SECOND, 1.5, "dash", name="true model"))
        levels.append(truth)
    iterations = axis("iteration", range=padded(span, 0.03), **_whole_ticks(span[1]))
    objective = likelihood_axis("objective" if with_prior else "log-likelihood ℓ", steady(levels))
    return figure(
        [live(trace) for trace in data],
        height,
        margin_for(objective, 22 if len(data) > 1 else 6),
        xaxis=iterations,
        yaxis=objective,
        **legend(x=1, xanchor="right"),
    )


def restart_curves(fit: Fit, chosen: int = 0) -> Spec:
    """Every run's climb. Those that reach the best optimum stand out."""

    def climbs(runs: Sequence[int]) -> tuple[Floats, Floats]:
        parts = [np.empty((2, 0))]
        for run in runs[:MOST_RUNS]:
            objectives = fit.runs[run].objectives
            x = np.unique(np.geomspace(1, len(objectives), 60).round().astype(int) - 1)
            x = x[x > 0] if len(x) > 1 else x
            parts += [np.array([np.maximum(x, 1), objectives[x]]), np.full((2, 1), np.nan)]
        x, y = np.hstack(parts)
        return x, y

    best, *others = fit.optima
    data = [
        line(*climbs([run for group in others for run in group]), EDGE, 1.2, name="other optima"),
        line(*climbs(best), SECOND, 1.2, name="best optimum", opacity=0.75),
        line(*climbs([chosen]), ACCENT, 3, name="the run shown"),
    ]
    ends = [run.objectives[-1] for run in fit.runs if run.collapsed == fit.runs[0].collapsed]
    early = np.median([run.objectives[min(1, run.iterations)] for run in fit.runs])
    heights = likelihood_axis("log-likelihood ℓ", [*ends, early, fit.runs[chosen].objectives[-1]])
    iterations = axis("iteration (log scale)", type="log", dtick=1)
    return figure(data, 300, margin_for(heights), xaxis=iterations, yaxis=heights, **legend())


def selection_curves(table: "pd.DataFrame", recommended: int) -> tuple[Spec, Spec]:
    """AIC and BIC, where lower is better; and held-out likelihood, where higher is."""
    x = table.index.to_numpy()

    def chart(columns: dict[str, tuple[str, str, str]], title: str) -> Spec:
        values = {name: table[name].to_numpy(float) for name in columns}
        data = [
            line(x, values[name], shade, 2.5, dash, name=label, mode="lines+markers")
            for name, (label, shade, dash) in columns.items()
        ]
        heights = likelihood_axis(title, np.concatenate(list(values.values())))
        data.append(
            line([recommended] * 2, heights["range"], ACCENT, 1.5, "dot", name="recommended")
        )
        states = axis("number of states", tickvals=x, range=[x.min() - 0.3, x.max() + 0.3])
        return figure(data, 250, margin_for(heights), xaxis=states, yaxis=heights, **legend())

    criteria = {"bic": ("BIC", INK, "solid"), "aic": ("AIC", SECOND, "dash")}
    held_out = {"held_out": ("held-out ℓ", INK, "solid")}
    return chart(criteria, "lower is better"), chart(held_out, "higher is better")


def underflow_curve(solution: Solution) -> Spec:
    """The largest α at each step, against the smallest number that a float can hold."""
    whole = Timeline(solution.obs, origin=solution.origin)
    x = np.unique(np.linspace(0, whole.size - 1, 200).astype(int))
    y, floor = solution.logs("alpha", x).max(axis=1) / np.log(10), LOG_SMALLEST / np.log(10)
    data = [
        line(whole.borders[[0, -1]], [floor] * 2, ACCENT, 1.5, "dash", name="smallest float"),
        line(
            x,
            y,
            INK,
            2.5,
            name="largest α, from its logarithm",
            mode="lines+markers" if len(x) < 9 else "lines",
        ),
    ]
    if (lost := solution.underflow_step()) is not None:
        data.append(points([lost], [floor], {"size": 11, "color": ACCENT, "symbol": "x"}))
        data.append(labels([lost], [floor], [" 0 from here"], 13, MUTED, textposition="top right"))
    span = padded([*y, floor, 0])
    ticks = np.unique(np.linspace(min(y.min(), floor), 0, 4).round().astype(int)).tolist()
    powers = ["10" + superscript(tick) if tick else "1" for tick in ticks]
    sizes = axis(range=span, tickvals=ticks, ticktext=powers, showgrid=True)
    return figure(data, 200, MARGIN, xaxis=whole.axis(), yaxis=sizes, **legend())


def _whole_ticks(most: float) -> Spec:
    return {"dtick": 1} if most <= 8 else {"nticks": 7}
