"""States × time, with α, β or δ on the nodes and the probability that flows along each edge."""

import numpy as np

from hmmviz.arrays import Floats, log, log_normalised
from hmmviz.figures.theme import (
    ACCENT,
    COLOURSCALE,
    EDGE,
    INK,
    Spec,
    axis,
    colour,
    figure,
    line,
    live,
    points,
    shape,
    state_label,
    width_of,
)
from hmmviz.figures.timeline import RIGHT, Timeline, busiest_states, rows_of
from hmmviz.notation import from_log, number
from hmmviz.teaching.solution import Solution

NUMBERED_STEPS = 10
MOST_STEPS = 60
MOST_STATES = 12
MOST_EDGES = 25  # in each step
HEADER = -0.78  # the y of the observations
# The least flow, the width and the opacity of each kind of edge.
EDGE_STYLES = ((0.0, 0.7, 0.45), (0.12, 1.6, 0.55), (0.35, 3.0, 0.6), (0.7, 4.8, 0.65))


def left_margin(states: tuple[str, ...]) -> int:
    return max(width_of(states) + 34, 70)


class Trellis:
    def __init__(self, solution: Solution, timeline: Timeline) -> None:
        self.solution, self.timeline = solution, timeline
        self.rows = busiest_states(solution.posterior.gamma, timeline, MOST_STATES)
        self.is_numbered = timeline.size <= NUMBERED_STEPS
        self.row_height = {1: 100, 2: 100, 3: 78, 4: 66}.get(len(self.rows), 56)
        largest = 62 if timeline.size <= 7 else 54
        self.node_size = (
            min(largest, self.row_height - 6) if self.is_numbered else 420 / timeline.size
        )

    def figure(self, table: str, scale: str, with_path: bool = True) -> Spec:
        timeline, states = self.timeline, self.solution.model.states
        logs = self.solution.logs(table, timeline.steps)
        data = timeline.observed(HEADER, 15)
        if with_path:
            path = rows_of(self.solution.best.path[timeline.steps], self.rows)
            data.append(live(line(timeline.centres, path, ACCENT, 6 if self.is_numbered else 3)))
        data.append(live(self._nodes(logs, scale)))
        span = [len(self.rows) - 0.5, HEADER - 0.22]
        rows = axis(
            range=span,
            tickvals=[HEADER] * bool(timeline.shown) + list(range(len(self.rows))),
            ticktext=["seen"] * bool(timeline.shown) + [state_label(states, i) for i in self.rows],
        )
        height = (span[0] - span[1]) * self.row_height + timeline.bottom
        margin = (0, RIGHT, timeline.bottom, timeline.left)
        return figure(
            data, height, margin, xaxis=timeline.axis(), yaxis=rows, shapes=self._edges(table, logs)
        )

    def _nodes(self, logs: Floats, scale: str) -> Spec:
        shares, count = log_normalised(logs)[:, self.rows], len(self.rows)
        marker = {
            "size": self.node_size,
            "color": np.exp(shares).ravel().round(3),
            "colorscale": COLOURSCALE,
            "cmin": 0,
            "cmax": 1,
            "line": {
                "width": 2.5 if self.is_numbered else 1.2,
                "color": [colour(i) for i in self.rows] * len(logs),
            },
        }
        x, y = np.repeat(self.timeline.centres, count), np.tile(np.arange(count), len(logs))
        if not self.is_numbered:
            return points(x, y, marker)
        values = (shares if scale == "normalised" else logs[:, self.rows]).ravel().tolist()
        texts = [number(value, 5) if scale == "log" else _fitted(value) for value in values]
        font = {"size": 14 if self.node_size > 60 else 12, "color": INK}
        return points(x, y, marker, mode="markers+text", text=texts, textfont=font)

    def _edges(self, table: str, logs: Floats) -> list[Spec]:
        """An edge's flow is its term in the recursion, relative to the step's largest."""
        timeline, rows = self.timeline, self.rows
        arriving = self.solution.posterior.evidence.log_emission(timeline.steps)[1:, None, rows]
        carried = logs[1:, None, rows] if table == "beta" else logs[:-1, rows, None]
        flows = carried + log(self.solution.model.transition[np.ix_(rows, rows)]) + arriving
        flat = flows.reshape(len(flows), len(rows) ** 2)
        least = np.sort(flat, axis=1)[:, -min(MOST_EDGES, flat.shape[1]), None, None]
        t, i, j = np.nonzero(np.isfinite(flows) & (flows >= least))
        strength = np.exp(flows[t, i, j] - flat.max(axis=1)[t])
        style = np.searchsorted([floor for floor, *_ in EDGE_STYLES], strength, side="right") - 1
        moves = np.array(
            [
                f"M{x},{a}L{x + 1},{b}"
                for x, a, b in zip(
                    (t + timeline.begin).tolist(), i.tolist(), j.tolist(), strict=True
                )
            ],
            dtype=str,
        )
        thinning = 1 if self.is_numbered else 0.5
        return [
            shape("".join(moves[style == k]), EDGE, width * thinning, opacity=opacity)
            for k, (_, width, opacity) in enumerate(EDGE_STYLES)
            if (style == k).any()
        ]


def _fitted(logarithm: float) -> str:
    """A value short enough for a node: a tiny one takes two lines."""
    shown = from_log(logarithm, 4 if logarithm > -6.9 else 3)
    return shown.replace("×", "<br>×")
