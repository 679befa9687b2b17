"""Paths as strips of colour, the overview of a long sequence, and numbers over time."""

import numpy as np

from hmmviz.arrays import Bools, Floats, Ints
from hmmviz.figures.theme import (
    ACCENT,
    EDGE,
    INK,
    STATES,
    Spec,
    axis,
    colour,
    figure,
    labels,
    line,
    live,
    points,
    shape,
    text,
    width_of,
)
from hmmviz.figures.timeline import PLOT_WIDTH, RIGHT, Timeline, segments
from hmmviz.model.emissions.numeric import Numeric

ON_COLOUR = "#0b0e13"  # readable on every state's colour, in light and in dark
MOST_COLUMNS = 4


def path_strips(
    paths: dict[str, Ints],
    states: tuple[str, ...],
    timeline: Timeline,
    impossible: dict[str, Ints] | None = None,
    with_axis: bool = False,
    differing: Bools | None = None,
) -> Spec:
    """One strip for each path. ▼ marks the `differing` steps, and ✕ a move that cannot happen."""
    shown = np.array([timeline.commonest(path) for path in paths.values()])
    bands = [[(k + end) / len(STATES), c] for k, c in enumerate(STATES) for end in (0, 1)]
    data: list[Spec] = [
        {
            "type": "heatmap",
            "x": timeline.borders,
            "y": np.arange(len(paths) + 1) - 0.5,
            "z": np.where(shown >= 0, shown % len(STATES) + 0.5, np.nan),
            "zmin": 0,
            "zmax": len(STATES),
            "colorscale": bands,
            "showscale": False,
            "ygap": 3,
            "opacity": 0.86,  # the darkest colour of each theme must still carry a name
            "hoverinfo": "skip",
        },
        _run_names(shown, states, timeline),
    ]
    if differing is not None:
        x = timeline.centres[timeline.reduce(np.logical_or, differing[timeline.steps])]
        marker = {"symbol": "triangle-down", "size": 9 if timeline.size <= 64 else 6, "color": INK}
        data.append(live(points(x, np.full(len(x), -0.8), marker)))
    for row, name in enumerate(paths):
        if impossible and name in impossible and len(impossible[name]):
            data.append(_crosses(impossible[name], row, timeline))
    span = [len(paths) - 0.5, -0.5 if differing is None else -1.1]
    rows = axis(
        range=span, tickvals=list(range(len(paths))), ticktext=list(paths), tickfont={"size": 13}
    )
    bottom = timeline.bottom if with_axis else 2
    height = (span[0] - span[1]) * 22 + bottom
    margin = (0, RIGHT, bottom, timeline.left)
    return figure(data, height, margin, xaxis=timeline.axis(with_axis), yaxis=rows)


def _crosses(steps: Ints, row: int, timeline: Timeline) -> Spec:
    inside = steps[(steps >= timeline.begin) & (steps < timeline.stop)]
    x = timeline.borders[np.unique(np.searchsorted(timeline.edges, inside, "right") - 1)]
    marker = {"symbol": "x", "size": 13, "color": ACCENT, "line": {"width": 1, "color": "white"}}
    return points(x, np.full(len(x), row), marker, cliponaxis=False)


def _run_names(shown: Ints, states: tuple[str, ...], timeline: Timeline) -> Spec:
    """Name each run of one state that is wide enough, so that colour is not the only cue."""
    x, y, names = [], [], []
    for row, path in enumerate(shown):
        cuts = np.flatnonzero(np.diff(path, prepend=-2, append=-2))
        widths = np.diff(cuts) * PLOT_WIDTH / len(path)
        for begin, stop, width in zip(cuts[:-1], cuts[1:], widths, strict=True):
            if width > 12 and path[begin] >= 0 and width > width_of([states[path[begin]]]) + 4:
                x.append((timeline.borders[begin] + timeline.borders[stop]) / 2)
                y.append(row)
                names.append(text(states[path[begin]]))
    return labels(x, y, names, 12, ON_COLOUR)


def overview(gamma: Floats, states: tuple[str, ...], whole: Timeline) -> Spec:
    """Each state's share of the whole sequence, stacked."""
    shares = whole.mean(gamma)
    if len(states) > len(STATES):
        shares = np.column_stack(
            [shares[:, k :: len(STATES)].sum(axis=1) for k in range(len(STATES))]
        )
    tops = (1 - np.cumsum(shares, axis=1) + shares).round(3).T.tolist()
    rights = whole.borders[1:].tolist()
    edges = ("".join(map("V{}H{}".format, top, rights, strict=True)) for top in tops)
    bands = [shape(f"M-0.5,0{edge}V0Z", fillcolor=colour(k)) for k, edge in enumerate(edges)]
    steps = whole.axis() | {"title": {"text": ""}}
    share = axis(range=[0, 1], tickvals=[0.5], ticktext=["all steps"], tickfont={"size": 13})
    return figure([], 54, (3, RIGHT, 21, whole.left), xaxis=steps, yaxis=share, shapes=bands)


def series(emission: Numeric, path: Ints, timeline: Timeline, column: int = 0) -> Spec:
    """One column of the data, coloured by state, with the state's mean."""
    obs, states = timeline.obs, timeline.commonest(path)
    values = obs.numbers[obs.codes[timeline.steps], column]
    means = emission.moments[0][states, column]
    data = [line(timeline.borders, np.append(means, means[-1]), EDGE, 1.5, line={"shape": "hv"})]
    low, high = timeline.reduce(np.fmin, values), timeline.reduce(np.fmax, values)
    for k in np.unique(states % len(STATES)).tolist():
        here = states % len(STATES) == k
        x = timeline.centres[here]
        if timeline.is_binned:
            data.append(line(segments(x, x), segments(low[here], high[here]), colour(k), 1.6))
        else:
            data.append(points(x, values[here], {"size": 6, "color": colour(k), "symbol": k}))
    name = (
        obs.columns[column] if obs.columns else f"column {column + 1}" if obs.width > 1 else "seen"
    )
    height = 104 if obs.width == 1 else 72
    margin = (4, RIGHT, 4, timeline.left)
    values_axis = axis(text(name, 12), showgrid=True, nticks=4, tickfont={"size": 12})
    return figure(data, height, margin, xaxis=timeline.axis(False), yaxis=values_axis)
