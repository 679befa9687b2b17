"""Highlights that the player draws over a figure, in its data coordinates and in CSS colours."""

from collections.abc import Iterable, Sequence
from typing import Any

Mark = dict[str, Any]
Point = Sequence[float]

INK, ACCENT, SECOND, MUTED = (f"var(--{name})" for name in ("ink", "accent", "second", "muted"))


def rings(points: Iterable[Point], radius: float, tone: str) -> Mark:
    return {"kind": "ring", "points": list(points), "radius": radius, "tone": tone}


def dots(points: Iterable[Point], radius: float, tone: str) -> Mark:
    return {"kind": "dot", "points": list(points), "radius": radius, "tone": tone}


def blanks(points: Iterable[Point], radius: float) -> Mark:
    """Empty nodes, over values that have not been computed yet."""
    return {"kind": "blank", "points": list(points), "radius": radius}


def route(
    points: Iterable[Point], tone: str, gap: float = 0, width: float = 5, arrow: bool = False
) -> Mark:
    """A line through the points, which stays `gap` pixels clear of each."""
    shape = {"gap": gap, "width": width, "arrow": arrow}
    return {"kind": "route", "points": list(points), "tone": tone, **shape}


def box(x: Point, y: Point | None, tone: str, kind: str = "box") -> Mark:
    """A frame from x[0] to x[1]. Without `y`, it takes the plot's whole height."""
    return {"kind": kind, "x": x, "y": y, "tone": tone}


def cell(step: float, row: float, tone: str, size: float = 0.5) -> Mark:
    return box((step - size, step + size), (row - size, row + size), tone)


def veil(x: Point, y: Point | None = None, gap: float = 0) -> Mark:
    """Fade what is still to come, from `gap` pixels past x[0]."""
    return box(x, y, "", "veil") | {"gap": gap}
