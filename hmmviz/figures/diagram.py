"""The states and their transitions. The figure has a fixed size, and its units are pixels.

Points are complex numbers here, which makes turning a multiplication.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from hmmviz.arrays import Array
from hmmviz.figures.theme import (
    EDGE,
    INK,
    MUTED,
    PAPER,
    Spec,
    axis,
    colour,
    figure,
    labels,
    shape,
    text,
    width_of,
)
from hmmviz.model import HMM
from hmmviz.notation import number

WIDTH = 290
MOST_STATES = 10
MOST_EDGES = 16
LEGIBLE = 0.001  # a smaller probability is too long to write between arrows
# The least probability of each line width.
WIDTHS = ((0.0, 0.4), (LEGIBLE, 1.0), (0.2, 2.0), (0.55, 3.4))
ALONG = np.linspace(0, 1, 9)


class Spot(NamedTuple):
    """A state, an arrowhead or a label. They share one trace, as each trace costs a redraw."""

    place: complex
    text: str = " "  # Plotly drops an empty one, and then draws later markers over their text
    size: float = 0
    symbol: str = "circle"
    angle: float = 0
    fill: str = EDGE
    ring: str = EDGE
    font: float = 12.5
    ink: str = MUTED


def diagram(model: HMM) -> Spec:
    n = min(model.n_states, MOST_STATES)
    radius, letters = (25, 7) if n <= 4 else (18, 4)
    height = 130 if n <= 2 else 240
    first = np.pi if n <= 2 else np.pi / 2 + np.pi / n * (n % 2 == 0)
    outward = np.exp(1j * first - 2j * np.pi * np.arange(n) / n)
    centres = outward * {1: 0, 2: 66, 3: 92}.get(n, 82) - 26j * (n == 3)
    shown = np.sort(np.argsort(-model.transition.sum(axis=0), kind="stable")[:n]).tolist()
    weights, names = model.transition[np.ix_(shown, shown)], [model.states[i] for i in shown]
    strongest = np.argsort(-weights.ravel(), kind="stable")[:MOST_EDGES]
    edges = [divmod(int(k), n) for k in strongest if weights.flat[k] > 0]

    strokes: dict[float, str] = defaultdict(str)
    spots = []
    for i, j in sorted(edges):
        weight = float(weights[i, j])
        curve, place = (
            _loop(centres[i], outward[i], radius)
            if i == j
            else _arc(centres[i], centres[j], radius, flat=n == 3)
        )
        width = max(width for least, width in WIDTHS if weight >= least)
        strokes[width] += "M" + "L".join(f"{z.real:.1f},{z.imag:.1f}" for z in curve[:-1].tolist())
        heading = round(90 - np.angle(curve[-1] - curve[-2], deg=True))
        spots.append(Spot(curve[-1], size=9, symbol="arrow", angle=heading))
        if n <= 2 or (weight >= LEGIBLE and (n == 3 or len(edges) <= 8)):
            spots.append(Spot(place, _label(weight, has_room=n <= 2)))
    font = min(13.5, 13.5 * (2 * radius - 4) / width_of(names, letters) + 1)
    spots += [
        Spot(
            centre, text(name, letters), 2 * radius, fill=PAPER, ring=colour(i), font=font, ink=INK
        )
        for i, centre, name in zip(shown, centres, names, strict=True)
    ]
    notes = [f"busiest {n} of {model.n_states} states"] * (n < model.n_states)
    notes += [f"strongest {MOST_EDGES} moves"] * bool((weights > 0).sum() > MOST_EDGES)
    spots += [Spot(-1j * (height / 2 + 6), ", ".join(notes))] * bool(notes)

    lines = [shape(stroke, EDGE, width) for width, stroke in sorted(strokes.items())]
    x, y = (axis(range=[-side / 2, side / 2], visible=False) for side in (WIDTH, height))
    bottom = 16 if n > 4 else 0
    layout = {"width": WIDTH, "xaxis": x, "yaxis": y, "shapes": lines}
    return figure([_trace(spots)], height + bottom, (0, 0, bottom, 0), **layout)


def _label(weight: float, has_room: bool) -> str:
    if weight < 0.995:
        return number(weight, 2 if weight >= (1e-4 if has_room else 0.01) else 1)
    return number(weight, 4) if has_room or weight == 1 else "≈1"


def _trace(spots: list[Spot]) -> Spec:
    places, texts, size, symbol, angle, fill, ring, font, ink = map(list, zip(*spots, strict=True))
    marker = {"size": size, "symbol": symbol, "angle": angle, "color": fill, "opacity": 1}
    marker["line"] = {"color": ring, "width": [2.5 if each == "circle" else 1 for each in symbol]}
    x, y = np.real(places).round(1), np.imag(places).round(1)
    return labels(x, y, texts, font, ink, mode="markers+text", marker=marker)


def _arc(start: complex, end: complex, radius: float, flat: bool) -> tuple[Array, complex]:
    """In a triangle, arcs are `flat`, or the three inner labels would meet."""
    heading = (end - start) / abs(end - start)
    first = start + heading * np.exp(0.3j) * (radius + 2)
    last = end - heading * np.exp(-0.3j) * (radius + 3)
    bulge = heading * 1j * (6 if flat else 26) * min(1, abs(last - first) / 80)
    curve = first + (last - first) * ALONG + bulge * ALONG * (1 - ALONG)
    return curve, curve[len(curve) // 2] + heading * (13 + 4 * abs(heading.imag)) * 1j


def _loop(centre: complex, outward: complex, radius: float) -> tuple[Array, complex]:
    middle = centre + outward * (radius + 9)
    curve = middle + outward * 13 * np.exp(1j * np.linspace(2.05, -2.1, 17))
    beside = 32 if abs(outward.imag) > 0.8 else -24j if outward.imag < -0.1 else 24j
    return curve, middle + outward * 7 + beside
