"""The states and their transitions. The figure has a fixed size, and its units are pixels."""

import numpy as np

from hmmviz.arrays import Array
from hmmviz.figures.theme import (
    EDGE,
    MUTED,
    PAPER,
    Spec,
    axis,
    colour,
    figure,
    labels,
    line,
    points,
    text,
    width_of,
)
from hmmviz.model import HMM
from hmmviz.notation import number

WIDTH = 290
MOST_STATES = 10
MOST_EDGES = 16
_ALONG = np.linspace(0, 1, 13)


def diagram(model: HMM) -> Spec:
    """Points are complex numbers here, which makes turning a multiplication."""
    n = min(model.n_states, MOST_STATES)
    radius = 25 if n <= 4 else 18
    height = 130 if n <= 2 else 240
    outward = np.exp(
        1j * (np.pi if n <= 2 else np.pi / 2 + np.pi / n * (n % 2 == 0))
        - 2j * np.pi * np.arange(n) / n
    )
    centres = outward * {1: 0, 2: 66, 3: 92}.get(n, 82) - 26j * (n == 3)
    weights = model.transition[:n, :n]
    order = np.argsort(-weights.ravel(), kind="stable")[:MOST_EDGES]
    edges = [divmod(int(k), n) for k in order if weights.flat[k] > 0]
    strokes: list[list[complex]] = [[], [], []]
    tips, angles, places = [], [], []
    for i, j in edges:
        curve, place = (
            _loop(centres[i], outward[i], radius)
            if i == j
            else _arc(centres[i], centres[j], radius, n == 3)
        )
        strokes[int(weights[i, j] > 0.2) + int(weights[i, j] > 0.55)] += [
            *curve[:-1],
            complex(np.nan, np.nan),
        ]
        tips.append(curve[-1])
        angles.append(round(90 - np.angle(curve[-1] - curve[-3], deg=True)))
        places.append(place)
    data = [
        line(*_xy(stroke), EDGE, width) for stroke, width in zip(strokes, (1, 2, 3.4), strict=True)
    ]
    data.append(points(*_xy(tips), {"symbol": "arrow", "size": 11, "angle": angles, "color": EDGE}))
    if n <= 3 or len(edges) <= 8:
        data.append(
            labels(
                *_xy(places),
                [number(weights[edge], 2 if weights[edge] < 0.99 else 4) for edge in edges],
                12.5,
                MUTED,
            )
        )
    ring = {"width": 2.5, "color": [colour(i) for i in range(n)]}
    letters = 7 if n <= 4 else 4
    size = min(13.5, 13.5 * (2 * radius - 4) / width_of(model.states[:n], letters) + 1)
    names = [text(name, letters) for name in model.states[:n]]
    data.append(
        labels(*_xy(centres), names, size, mode="markers+text")
        | {"marker": {"size": 2 * radius, "color": PAPER, "line": ring}}
    )
    notes = [f"first {n} of {model.n_states} states"] * (n < model.n_states)
    notes += [f"strongest {MOST_EDGES} moves"] * bool((weights > 0).sum() > MOST_EDGES)
    data.append(labels([0], [-height / 2 - 6], [", ".join(notes)], 12, MUTED))
    x, y = (axis(range=[-side / 2, side / 2], visible=False) for side in (WIDTH, height))
    bottom = 16 if notes else 0
    return figure(data, height + bottom, (0, 0, bottom, 0), width=WIDTH, xaxis=x, yaxis=y)


def _xy(places: Array | list[complex]) -> tuple[Array, Array]:
    return np.real(places).round(1), np.imag(places).round(1)


def _arc(start: complex, end: complex, radius: float, flat: bool) -> tuple[Array, complex]:
    """In a triangle, arcs are `flat`, or the three inner labels would meet."""
    heading = (end - start) / abs(end - start)
    first = start + heading * np.exp(0.3j) * (radius + 2)
    last = end - heading * np.exp(-0.3j) * (radius + 2)
    curve = (
        first
        + (last - first) * _ALONG
        + heading
        * 1j
        * (6 if flat else 26)
        * _ALONG
        * (1 - _ALONG)
        * min(1, abs(last - first) / 80)
    )
    return curve, curve[len(curve) // 2] + heading * 13j


def _loop(centre: complex, outward: complex, radius: float) -> tuple[Array, complex]:
    middle = centre + outward * (radius + 9)
    curve = middle + outward * 13 * np.exp(1j * np.linspace(2.05, -2.2, 17))
    beside = 24j if abs(outward.imag) < 0.8 else 32
    return curve, middle + outward * 7 + beside * (
        -1 if outward.imag < -0.1 and beside == 24j else 1
    )
