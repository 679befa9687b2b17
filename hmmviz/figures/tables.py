"""Small tables of numbers, tinted by value."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from hmmviz.arrays import Floats
from hmmviz.figures.html import Content, Html, tag
from hmmviz.figures.theme import tone
from hmmviz.model import HMM, Categorical
from hmmviz.model.edits import holds_probabilities
from hmmviz.model.hmm import MATRICES
from hmmviz.model.names import visible
from hmmviz.notation import decimals, number

MOST_ROWS = 20
NUMBERED_COLUMNS = 8
MOST_COLUMNS = 40

Attributes = Callable[[int, int], dict[str, Any]]


def state_name(states: Sequence[str], state: int, most: int = 14) -> Html:
    return tag("span.state", visible(states[state], most), style=f"--tone:{tone(state)}")


def tint(value: float) -> str:
    return f"--value:{value:.2f}"


def plain_table(headings: Sequence[Content], rows: Sequence[Html], kind: str = "") -> Html:
    head = tag("thead", tag("tr", (tag("th", heading, scope="col") for heading in headings)))
    return tag("div.scroll", tag(f"table.plain.{kind}", head, tag("tbody", rows)), tabindex=0)


def plain_row(*cells: Content, **attributes: Any) -> Html:
    return tag("tr", (tag("td", cell) for cell in cells), **attributes)


def telling_symbols(emission: Categorical, most: int = MOST_COLUMNS) -> list[int]:
    """All the columns, or with too many, those that most set each state apart from the rest."""
    table = emission.probabilities
    if table.shape[1] <= most:
        return list(range(table.shape[1]))
    typical = table.mean(axis=0)
    odds = np.divide(table, typical, out=np.ones_like(table), where=table > 0)
    scores = table * (np.log(odds) if len(table) > 1 else 1)
    each = max(1, most // min(len(table), MOST_ROWS))
    best = np.argsort(-scores[:MOST_ROWS], axis=1, kind="stable")[:, :each]
    return list(dict.fromkeys(best.ravel().tolist()))


def shown_columns(model: HMM, matrix: str) -> list[int]:
    if matrix == "emission" and isinstance(model.emission, Categorical):
        return telling_symbols(model.emission)
    columns = list(range(len(model.headings(matrix))))
    ending = columns[model.n_states :] if matrix == "transition" else []
    return (
        columns[: MOST_COLUMNS if matrix == "emission" else min(MOST_ROWS, model.n_states)] + ending
    )


def probability(value: float) -> str:
    """About six characters, so that tables hold still while their values change."""
    return decimals(value) if value >= 5e-5 else number(value, 2 if value > 1e-9 else 1)


def parameter_table(
    model: HMM,
    matrix: str,
    values: Floats | None = None,
    caption: str = "",
    columns: list[int] | None = None,
    attributes: Attributes | None = None,
    write: Callable[[float], str] | None = None,
) -> Html:
    """One of the model's tables, or other `values` of its shape. Wide ones become bars."""
    table = model.table(matrix) if values is None else values
    columns = columns or shown_columns(model, matrix)
    names, tinted = model.headings(matrix), holds_probabilities(model, matrix)
    write = write or (probability if tinted else lambda value: number(value, 5))
    as_bars = tinted and len(columns) > NUMBERED_COLUMNS
    shown = table[:MOST_ROWS, columns]
    top = float(np.abs(shown).max()) if as_bars or values is not None else 1.0
    rows = []
    for i, row in enumerate(shown.tolist()):
        cells = [
            tag(
                "td",
                None if as_bars else write(value),
                title=f"{visible(names[j])}: {write(value)}" if as_bars else None,
                style=tint(abs(value) / (top or 1)) if tinted else None,
                **(attributes(i, j) if attributes else {}),
            )
            for j, value in zip(columns, row, strict=True)
        ]
        name = (
            tag("td")
            if matrix == "start"
            else tag("th", state_name(model.states, i, 9), scope="row")
        )
        rows.append(tag("tr", name, cells))
    corner = tag("td", "from ╲ to" if matrix == "transition" else None)
    head = tag("tr", corner, (tag("th", visible(names[j], 9), scope="col") for j in columns))
    notes = [f"first {MOST_ROWS} of {model.n_states} states"] * (model.n_states > MOST_ROWS)
    if matrix == "emission" and len(columns) < len(names):
        notes.append(f"the most telling of {len(names):,} symbols" if tinted else "first columns")
    title = tag(
        "caption", tag("b", MATRICES[matrix]), " ", ", ".join(filter(None, [caption, *notes]))
    )
    upright = ".upright" * (as_bars and any(len(names[j]) > 2 for j in columns))
    return tag(
        f"table.matrix{'.bars' * as_bars}{upright}", title, tag("thead", head), tag("tbody", rows)
    )


def parameter_tables(model: HMM, short: bool = False) -> Html:
    """`short` drops trailing zeros, for round numbers."""
    shown = [matrix for matrix in MATRICES if matrix != "transition" or not model.mixture]
    return tag(
        "div.matrices",
        (parameter_table(model, matrix, write=number if short else None) for matrix in shown),
    )
