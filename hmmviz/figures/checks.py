"""A model against its data: simulations, surprise, residuals, scores and the forecast."""

import numpy as np

from hmmviz.analysis import Comparison, Forecast, Surprise
from hmmviz.arrays import Floats
from hmmviz.figures.curves import MARGIN, thinned
from hmmviz.figures.theme import (
    ACCENT,
    EDGE,
    INK,
    MAGNITUDE,
    SECOND,
    Spec,
    axis,
    colour,
    figure,
    legend,
    line,
    live,
    padded,
    points,
    steady,
    text,
    width_of,
)
from hmmviz.figures.timeline import PLOT_WIDTH, Timeline
from hmmviz.model import HMM, Poisson
from hmmviz.model.emissions.numeric import Numeric

HEIGHT = 280
MOST_CURVES = 8


def _chart(data: list[Spec], across: Spec, up: str, **settings: object) -> Spec:
    return figure(
        data, HEIGHT, MARGIN, xaxis=across, yaxis=axis(up, showgrid=True, **settings), **legend()
    )


def _band(x: Floats, low: Floats, high: Floats, name: str) -> Spec:
    outline = np.append(x, x[::-1]), np.append(high, low[::-1])
    return line(*outline, MAGNITUDE[1], 0, fill="toself", fillcolor=MAGNITUDE[1], name=name)


def against_simulations(comparison: Comparison, across: str, up: str, by_name: bool) -> Spec:
    x = np.arange(len(comparison.x)) if by_name else comparison.x
    half = (np.diff(x).min() if len(x) > 1 else 1) * 0.42
    sides = np.column_stack([x - half, x + half]).ravel()
    outside = (comparison.observed < comparison.low) | (comparison.observed > comparison.high)
    marker = {
        "size": 8,
        "color": np.where(outside, ACCENT, INK),
        "symbol": np.where(outside, "diamond", "circle"),
    }
    data = [
        _band(
            sides, np.repeat(comparison.low, 2), np.repeat(comparison.high, 2), "95% of simulations"
        ),
        line(sides, np.repeat(comparison.expected, 2), EDGE, 1.5, name="their mean"),
        points(x, comparison.observed, marker, name="the data"),
    ]
    if not by_name:
        return _chart(data, axis(across), up)
    names = [text(name, 10) for name in comparison.labels]
    upright = (width_of(comparison.labels, 10) + 6) * len(x) > 1.3 * PLOT_WIDTH
    bottom = 36 + width_of(comparison.labels, 10) if upright else MARGIN[2]
    spec = _chart(data, axis(across, tickvals=x, ticktext=names, tickangle=-90 * upright), up)
    spec["layout"]["margin"]["b"] = bottom
    return spec


def surprise_curve(surprise: Surprise, timeline: Timeline, offset: int = 0) -> Spec:
    """`offset` is where the timeline's sequence begins among all the steps."""
    values, x = surprise.values[offset:][timeline.steps], timeline.centres
    if timeline.is_binned:
        seen = timeline.reduce(np.add, np.isfinite(values).astype(float))
        means = timeline.reduce(np.add, np.nan_to_num(values)) / np.where(seen > 0, seen, np.nan)
        data = [
            line(x, timeline.reduce(np.fmax, values), EDGE, 1, name="highest in each run of steps"),
            line(x, means, INK, 1.5, name="their mean"),
        ]
    else:
        mode = "lines+markers" if timeline.size <= 60 else "lines"
        data = [line(x, values, INK, 1.5, name="surprise", mode=mode)]
    expected = [surprise.expected] * 2
    data.append(
        line(timeline.borders[[0, -1]], expected, SECOND, 2, "dash", name="the model expects")
    )
    heights = padded(steady(np.concatenate([trace["y"] for trace in data])), 0.04)
    return _chart(list(map(live, data)), timeline.axis(), "−log P(o | the past)", range=heights)


def residual_plot(residuals: Floats) -> Spec:
    """A normal quantile plot: under a right model the points follow the line."""
    from scipy.special import ndtri

    ordered = np.sort(residuals[~np.isnan(residuals)])
    lower = thinned((len(ordered) + 1) // 2, 150)
    ranks = np.unique(np.append(lower, len(ordered) - 1 - lower))
    expected = ndtri((ranks + 0.5) / len(ordered))
    reach = [float(expected.min(initial=-2)), float(expected.max(initial=2))]
    data = [
        line(reach, reach, SECOND, 2, "dash", name="a right model"),
        points(expected, ordered[ranks], {"size": 5, "color": INK}, name="the data"),
    ]
    return _chart(data, axis("normal quantile"), "pseudo-residual")


def sequence_plot(per_step: Floats, lengths: Floats) -> Spec:
    order = np.argsort(per_step)[thinned(len(per_step), 900)]
    dots = points(lengths[order], per_step[order], {"size": 7, "color": INK, "opacity": 0.6})
    return _chart(
        [dots], axis("length of the sequence", rangemode="tozero"), "log-likelihood per step"
    )


def forecast_plot(forecast: Forecast, model: HMM, recent: Floats | None) -> Spec:
    """The coming observations if they are numbers, and otherwise the coming states."""
    ahead = np.arange(1.0, len(forecast.states) + 1)
    if recent is None or forecast.mean is None or forecast.low is None or forecast.high is None:
        likeliest = np.argsort(-forecast.states.sum(axis=0))[:MOST_CURVES]
        data = [
            line(
                ahead,
                chances,
                colour(i),
                2.5,
                name=text(model.states[i]),
                mode="lines+markers",
                marker={"symbol": i},
            )
            for i, chances in enumerate(forecast.states.T)
            if i in likeliest
        ]
        return _chart(data, axis("steps ahead", dtick=1), "probability", range=[0, 1.02])
    data = [
        _band(ahead, forecast.low, forecast.high, "95% band"),
        line(
            np.arange(1 - len(recent), 1), recent, INK, 1.5, name="the data", mode="lines+markers"
        ),
        line(ahead, forecast.mean, SECOND, 2.5, name="forecast"),
    ]
    return _chart(data, axis("steps ahead"), "")


def emission_curves(emission: Numeric, states: tuple[str, ...], column: int) -> Spec:
    """Each state's distribution in one column."""
    means, deviations = (moment[:, column] for moment in emission.moments)
    x = np.linspace((means - 4 * deviations).min(), (means + 4 * deviations).max(), 200)
    if isinstance(emission, Poisson):
        x = np.unique(np.ceil(x.clip(0)))
    values = np.full((len(x), emission.width), np.nan)  # the other columns are left open
    values[:, column] = x
    data = [
        line(x, density, colour(i), 2.5, name=text(states[i]))
        for i, density in enumerate(np.exp(emission.log_likelihoods(values)[:MOST_CURVES]))
    ]
    return _chart(data, axis("observation"), "density", rangemode="tozero")
