"""One look for every picture.

Figures are built in the light colours. In a dark page the player swaps each for its `DARK` twin.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any
from unicodedata import east_asian_width

from hmmviz.model.names import visible

Spec = dict[str, Any]  # a Plotly figure, trace or layout, as plain data

INK, MUTED, EDGE, GRID, PAPER = "#1f2733", "#5b6675", "#7d8999", "#e3e7ed", "#ffffff"
ACCENT, SECOND = "#b4235a", "#0b7a75"
CLEAR = "rgba(0,0,0,0)"

# Okabe and Ito's colour-blind-safe palette, with the yellow darkened to show on white.
STATES = ("#e69f00", "#0072b2", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#9a8c00", "#7f6fd0")

# Every step of this one scale is light enough for ink, so that numbers can sit on it.
MAGNITUDE = ("#f7f8fc", "#dfe1f4", "#c2c4ec", "#a5a4e1", "#8a84d6")

DARK = {
    INK: "#e8ecf2",
    MUTED: "#a3adbb",
    EDGE: "#8591a3",
    GRID: "#2a313c",
    PAPER: "#12161d",
    ACCENT: "#ff7aa8",
    SECOND: "#4fd1c5",
    STATES[1]: "#3d9be0",
    **dict(zip(MAGNITUDE, ("#181c27", "#272a4b", "#393972", "#4c489b", "#6058c4"), strict=True)),
}
COLOURSCALE = [[k / (len(MAGNITUDE) - 1), colour] for k, colour in enumerate(MAGNITUDE)]
FONT = '"Source Sans", "Source Sans 3", Arial, sans-serif'
_ENTITIES = {ord(character): f"&#{ord(character)};" for character in "<>&%$#"}


def colour(state: int) -> str:
    return STATES[state % len(STATES)]


def tone(state: int) -> str:
    """A state's colour in CSS."""
    return f"var(--state-{state % len(STATES)})"


def variables(dark: bool) -> str:
    """The palette as CSS custom properties."""
    named = {"ink": INK, "muted": MUTED, "grid": GRID, "paper": PAPER, "accent": ACCENT}
    named |= {"second": SECOND, "low": MAGNITUDE[0], "high": MAGNITUDE[-1]}
    named |= {f"state-{k}": value for k, value in enumerate(STATES)}
    return "".join(f"--{k}:{DARK.get(v, v) if dark else v};" for k, v in named.items())


def text(name: str, most: int = 14) -> str:
    """A user's name as Plotly text, which would otherwise read tags, templates and $maths$."""
    return visible(name, most).translate(_ENTITIES)


def width_of(names: Iterable[str], most: int = 14) -> int:
    """About how many pixels the longest label takes."""
    wide = ("W", "F")
    sizes = ([14 if east_asian_width(c) in wide else 7.5 for c in visible(n, most)] for n in names)
    return round(max(map(sum, sizes)))


def state_label(states: Sequence[str], state: int, most: int = 14) -> str:
    return f'{text(states[state], most)} <span style="color:{colour(state)}">●</span>'


def axis(title: str = "", **settings: Any) -> Spec:
    titled = (
        {"title": {"text": title, "standoff": 6, "font": {"color": MUTED, "size": 13.5}}}
        if title
        else {}
    )
    plain = {"showgrid": False, "zeroline": False, "showline": False, "fixedrange": True}
    return (
        plain
        | {
            "type": "linear",
            "ticks": "",
            "ticklabelstandoff": 4,
            "ticklabeloverflow": "allow",
            "gridcolor": GRID,
            "automargin": False,
        }
        | titled
        | settings
    )


def figure(
    data: list[Spec], height: float, margin: tuple[int, int, int, int], **layout: Any
) -> Spec:
    """`margin` is top, right, bottom, left."""
    return {
        "data": data,
        "layout": {
            "height": round(height),
            "margin": dict(zip("trbl", margin, strict=True)) | {"autoexpand": False},
            "font": {"family": FONT, "size": 14, "color": INK},
            "paper_bgcolor": PAPER,
            "plot_bgcolor": CLEAR,
            "showlegend": False,
            "dragmode": False,
            "hovermode": "closest",
            "hoverlabel": {"bgcolor": PAPER, "bordercolor": EDGE, "font": {"color": INK}},
            **layout,
        },
    }


def legend(**settings: Any) -> Spec:
    """Layout entries for a one-line legend above the plot."""
    place = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "bgcolor": CLEAR}
    inert = {"itemclick": False, "itemdoubleclick": False, "traceorder": "normal"}
    return {"showlegend": True, "legend": place | inert | {"font": {"size": 13}} | settings}


def line(
    x: Any, y: Any, colour: str, width: float = 2, dash: str = "solid", **settings: Any
) -> Spec:
    style = {"color": colour, "width": width, "dash": dash} | settings.pop("line", {})
    trace = {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": style, "hoverinfo": "skip"}
    return trace | {"showlegend": "name" in settings} | settings


def points(x: Any, y: Any, marker: Spec, **settings: Any) -> Spec:
    trace = {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker}
    return trace | {"hoverinfo": "skip", "showlegend": "name" in settings} | settings


def labels(x: Any, y: Any, texts: Any, size: Any = 14, colour: Any = INK, **settings: Any) -> Spec:
    font = {"size": size, "color": colour}
    return points(x, y, {}, mode="text", text=texts, textfont=font, cliponaxis=False) | settings


def live(trace: Spec) -> Spec:
    """Have the player draw a line, markers or both, on axes with a range (see `web/traces.js`)."""
    return trace | {"meta": "live"}


def shape(path: str, colour: str = CLEAR, width: float = 0, **settings: Any) -> Spec:
    """A path of M, L, H, V and Z, in the units of axes with a range (see `web/shapes.js`)."""
    outline = {"color": colour, "width": width}
    return {"type": "path", "path": path, "layer": "below", "line": outline} | settings


def padded(values: Any, share: float = 0.07) -> list[float]:
    """An axis range with room around the finite values."""
    low, high = _ends(values)
    room = share * (high - low if high - low > 1e-9 * abs(high) else max(abs(high) * 0.01, 1))
    return [low - room, high + room]


def steady(values: Any) -> list[float]:
    """Round ends around the finite values, so that an axis holds still through most of a drag."""
    low, high = _ends(values)
    if high - low <= 1e-9 * max(abs(high), 1):
        return [low, high]
    step = 2 ** math.floor(math.log2(high - low)) / 4
    return [math.floor(low / step) * step, math.ceil(high / step) * step]


def _ends(values: Any) -> tuple[float, float]:
    finite = [float(value) for value in values if math.isfinite(value)] or [0.0]
    return min(finite), max(finite)


PALETTE = {"light": variables(False), "dark": variables(True), "swaps": DARK}
