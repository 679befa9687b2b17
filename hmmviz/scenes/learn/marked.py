"""A marked table, with the first mistake worked out."""

import numpy as np

from hmmviz.figures.html import Content, Html, tag
from hmmviz.model.names import visible
from hmmviz.notation import number
from hmmviz.scenes import controls as ui
from hmmviz.scenes.explanation import explanation
from hmmviz.teaching.marking import Marking

SIGNS = {"right": "✓", "new": "✗", "carried": "↳", "blank": ""}
MOST_ROWS = 12
MOST_COLUMNS = 16


def verdict(marking: Marking) -> Content:
    blanks = int((marking.status == "blank").sum())
    kind = "error" if not marking.correct else "note" if blanks else "good"
    return [
        ui.message(marking.diagnosis, kind=kind, role="status"),
        marking.arithmetic
        and ui.stack(
            tag("h3", "The first wrong cell should be"),
            explanation(marking.arithmetic, lambda _: ""),
            kind="card",
        ),
    ]


def marked_table(marking: Marking) -> Html:
    """The part of the table around the first mistake."""
    first = marking.first_cell or (0, 0)
    rows, columns = (
        range(size)[max(0, min(centre - most // 2, size - most)) :][:most]
        for centre, size, most in zip(
            first, marking.status.shape, (MOST_ROWS, MOST_COLUMNS), strict=True
        )
    )

    def cell(i: int, j: int) -> Html:
        status = str(marking.status[i, j])
        right = status in ("new", "carried")
        current = "true" if (i, j) == marking.first_cell else None
        shown = "" if status == "blank" else f"{SIGNS[status]} {_written(marking.given[i, j])}"
        return tag(
            "td",
            shown,
            tag("span.hint", f" (right: {_written(marking.expected[i, j])})") if right else None,
            data_status=status,
            aria_current=current,
        )

    head = tag(
        "tr", tag("td"), (tag("th", visible(marking.columns[j], 20), scope="col") for j in columns)
    )
    body = (
        tag(
            "tr",
            tag("th", visible(marking.rows[i], 24), scope="row"),
            (cell(i, j) for j in columns),
        )
        for i in rows
    )
    return ui.stack(
        tag("div.scroll", tag("table.matrix", tag("thead", head), tag("tbody", body)), tabindex=0),
        ui.hint(
            f"✓ right, ✗ a new mistake, ↳ carried from an earlier one. Read as {marking.reading}."
        ),
        kind="tight",
    )


def _written(value: object) -> str:
    return (
        number(float(value), 5) if isinstance(value, float | np.floating) else visible(str(value))
    )
