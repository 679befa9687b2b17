"""γ and ξ over time."""

from collections.abc import Callable

import numpy as np

from hmmviz.arrays import Floats, Ints
from hmmviz.figures.moves import Moves
from hmmviz.figures.theme import (
    ACCENT,
    COLOURSCALE,
    Spec,
    axis,
    colour,
    figure,
    labels,
    line,
    live,
    state_label,
    text,
    width_of,
)
from hmmviz.figures.timeline import RIGHT, Timeline, busiest_states, rows_of, segments
from hmmviz.inference import Posterior
from hmmviz.notation import share

NUMBERED_STEPS = 10
NUMBERED_CELLS = 60
MOST_STATES = 16
PAIR_LETTERS = 8


def left_margin(states: tuple[str, ...]) -> int:
    """Room for the labels of pairs, which every picture above them must leave too."""
    return max(2 * width_of(states, PAIR_LETTERS) + 40, width_of(states) + 30, 76)


def gamma_map(
    posterior: Posterior,
    path: Ints,
    timeline: Timeline,
    rows: list[int] | None = None,
    with_axis: bool = True,
) -> Spec:
    """γ, with a path drawn over it."""
    rows = rows or busiest_states(posterior.gamma, timeline, MOST_STATES)
    values = timeline.mean(posterior.gamma)[:, rows]
    data = _cells(timeline, values, lambda: posterior.log_gamma_at(timeline.steps)[:, rows])
    y, (left, right) = (
        rows_of(timeline.commonest(path), rows),
        (timeline.borders[:-1], timeline.borders[1:]),
    )
    if timeline.size <= NUMBERED_STEPS:  # a line would run through the numbers
        left, right, top, bottom = left + 0.03, right - 0.03, y - 0.44, y + 0.44
        outline = segments(left, right, right, left, left), segments(top, top, bottom, bottom, top)
        route = line(*outline, ACCENT, 2.5)
    else:
        route = line(timeline.borders, np.append(y, y[-1]), ACCENT, 2, line={"shape": "hv"})
    data.append(live(route))
    names = [state_label(posterior.model.states, i) for i in rows]
    return _stacked(data, timeline, names, max(20, min(36, 90 // len(rows))), with_axis, True)


def xi_map(posterior: Posterior, timeline: Timeline, moves: Moves) -> Spec:
    """ξ, one row for each pair. The column of step t is the move from t to t + 1."""
    pairs, (i, j) = moves.pairs, np.array(moves.pairs).T
    data = _cells(timeline, moves.shares, lambda: posterior.log_xi_at(moves.steps)[:, i, j])
    if not len(moves.steps):
        data.append(
            labels(timeline.centres, [len(pairs) / 2 - 0.5], ["no move follows the last step"])
        )
    states = posterior.model.states
    names = [
        f'{text(states[a], PAIR_LETTERS)} <span style="color:{colour(a)}">→</span> '
        + text(states[b], PAIR_LETTERS)
        for a, b in pairs
    ]
    return _stacked(data, timeline, names, max(18, min(24, 100 // len(pairs))), True, False)


def _cells(timeline: Timeline, values: Floats, exact_logs: Callable[[], Floats]) -> list[Spec]:
    cells = {
        "type": "heatmap",
        "x": timeline.borders,
        "y": np.arange(values.shape[1] + 1) - 0.5,
        "z": np.ascontiguousarray(values.T.round(4)),
        "zmin": 0,
        "zmax": 1,
        "colorscale": COLOURSCALE,
        "showscale": False,
        "xgap": 2 if timeline.size <= 40 else 0,
        "ygap": 2,
        "hovertemplate": "%{z:.4f}<extra></extra>",
        "hoverongaps": False,
    }
    if timeline.size > NUMBERED_STEPS or values.size > NUMBERED_CELLS:
        return [cells]
    logs = exact_logs()
    texts = [share(value, 3 if timeline.size <= 5 else 1) for value in logs.ravel().tolist()]
    t, row = np.indices(logs.shape).reshape(2, -1)
    return [cells, labels(t + timeline.begin, row, texts, 13)]


def _stacked(
    data: list[Spec],
    timeline: Timeline,
    names: list[str],
    row_height: int,
    with_axis: bool,
    with_observations: bool,
) -> Spec:
    ticks, top = list(np.arange(len(names), dtype=float)), -0.5
    if with_observations and timeline.shown:
        top -= 24 / row_height
        data = [*data, *timeline.observed((top - 0.5) / 2)]
        ticks, names = [*ticks, (top - 0.5) / 2], [*names, "seen"]
    span = [len(data[0]["z"]) - 0.5, top]
    rows = axis(range=span, tickvals=ticks, ticktext=names, tickfont={"size": 13})
    bottom = timeline.bottom if with_axis else 2
    height = (span[0] - span[1]) * row_height + bottom
    margin = (0, RIGHT, bottom, timeline.left)
    return figure(data, height, margin, xaxis=timeline.axis(with_axis), yaxis=rows)
