"""EM's lower bound against the log-likelihood, and the log-likelihood over two parameters."""

from collections.abc import Sequence

import numpy as np

from hmmviz.arrays import Floats
from hmmviz.figures.curves import likelihood_axis, margin_for
from hmmviz.figures.theme import (
    ACCENT,
    COLOURSCALE,
    EDGE,
    INK,
    MUTED,
    PAPER,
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
)
from hmmviz.learning.climb import Rung

HEIGHT = 310
FADING = (0.4, 0.25, 0.15, 0.1)


def climb_curves(rungs: Sequence[Rung], iteration: int, stepped: bool, title: str) -> Spec:
    """The bound laid at this iteration; if `stepped`, with the M-step's move to its top."""
    rung = rungs[iteration]
    same_axis = [earlier for earlier in rungs[:iteration] if earlier.x is rung.x]
    step, here, top = rung.step, rung.here, rung.top
    data = [
        line(old.x, old.bounds, SECOND, 1.5, opacity=opacity)
        for old, opacity in zip(reversed(same_axis), FADING, strict=False)
    ]
    data += [
        line(rung.x, rung.likelihoods, INK, 3, name="log-likelihood ℓ(θ)"),
        line(rung.x, rung.bounds, SECOND, 3, name="lower bound"),
    ]
    x, y, names = [here], [step.current_log_likelihood], [" θ<sup>t</sup> "]
    heights = likelihood_axis("", _levels(same_axis[0] if same_axis else rung))
    if stepped:
        x, y = [here, top, top], [*y, step.bound, step.log_likelihood]
        names = [*names, "", "θ<sup>t+1</sup>"]
    # No curve is above ℓ, and it falls away behind θᵗ. Close together, the labels turn apart.
    behind, ahead = ("left", "right") if top >= here else ("right", "left")
    is_close = abs(top - here) < 0.025 * (rung.x[-1] - rung.x[0])
    sides = [f"top {behind}", "top center", f"top {ahead if is_close else 'center'}"]
    dot = {"size": 10, "color": ACCENT, "line": {"width": 1.5, "color": PAPER}}
    move = labels(x, y, names, 15, mode="lines+markers+text", textposition=sides[: len(x)])
    data.append(move | {"marker": dot, "line": {"color": ACCENT, "width": 2, "dash": "dot"}})
    along = axis(title, range=padded(rung.x[[0, -1]], 0.03), nticks=8)
    traces = [live(trace) for trace in data]
    return figure(traces, HEIGHT, margin_for(heights), xaxis=along, yaxis=heights, **legend())


def _levels(rung: Rung) -> list[float]:
    """Heights that show the climb. Both curves can plunge to −∞ at the sides."""
    start = rung.step.current_log_likelihood
    finite = rung.likelihoods[np.isfinite(rung.likelihoods)]
    peak = max(finite.max(initial=start), rung.step.log_likelihood)
    depth = max(2.5 * (peak - start), 1.5 * (peak - np.median(finite)) if len(finite) else 0) or 1.0
    return [peak - depth, peak + 0.04 * depth]


def landscape_map(
    x: Floats, y: Floats, heights: Floats, trail: Floats, titles: Sequence[str]
) -> Spec:
    """Contours are spaced by rank, so that they show the summit as well as the slopes."""
    finite = np.sort(heights[np.isfinite(heights)].round(9))
    ranks = np.searchsorted(finite, np.nan_to_num(heights.round(9), nan=-np.inf)) / max(
        len(finite), 1
    )
    ticks = np.array([0.1, 0.4, 0.7, 0.97])
    levels = np.quantile(finite, ticks**0.5) if len(finite) else ticks
    contours = {
        "type": "contour",
        "x": x,
        "y": y,
        "z": (ranks**2).round(3),
        "zmin": 0,
        "zmax": 1,
        "contours": {"start": 0.07, "end": 0.98, "size": 0.09},
        "colorscale": COLOURSCALE,
        "line": {"width": 0.5, "color": EDGE},
        "hoverinfo": "skip",
        "colorbar": {
            "title": {"text": "ℓ"},
            "thickness": 10,
            "outlinewidth": 0,
            "tickvals": ticks,
            "ticktext": [f"{level:,.2f}".replace("-", "−") for level in levels],
            "tickfont": {"size": 12, "color": MUTED},
        },
    }
    ends = {
        "size": [11, 13],
        "symbol": ["circle", "star"],
        "color": [PAPER, ACCENT],
        "line": {"width": 2, "color": ACCENT},
    }
    data = [
        contours,
        line(trail[:, 0], trail[:, 1], ACCENT, 2, mode="lines+markers", marker={"size": 5}),
        points(trail[[0, -1], 0], trail[[0, -1], 1], ends, cliponaxis=False),
    ]
    across, up = (
        axis(title, range=[side[0], side[-1]]) for title, side in zip(titles, (x, y), strict=True)
    )
    return figure(data, 400, (10, 100, 44, 64), xaxis=across, yaxis=up)
