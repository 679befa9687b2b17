"""From what a student hands in to the ways it could lie on the table's own grid."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from hmmviz.arrays import Array, Floats
from hmmviz.errors import HMMError
from hmmviz.io import parse_matrix
from hmmviz.model.hmm import MATRICES
from hmmviz.model.names import MISSING, Alphabet, label, listed
from hmmviz.teaching.marking.problem import TABLES, Problem

EMPTY = "Your table is empty. Fill in at least one cell."
Labels = Sequence[str] | None
_BLANK, _INFINITY = 1.25e307, 1.75e307
_ROWS = {"start": "", "transition": "a row for each “from” state", "emission": "a row a state"}
_COLUMNS = {"transition": "a column for each “from” state", "emission": "a column a state"}


class Layout(NamedTuple):
    phrase: str
    grid: Floats  # in the problem's shape, NaN where blank
    is_reversed: bool = False


def layouts(problem: Problem, values: Any) -> list[Layout]:
    """The likeliest comes first."""
    cells, rows, columns = _unpacked(values)
    if not cells.size:
        raise HMMError(EMPTY)
    table, n = problem.table, problem.model.n_states
    upright = _ROWS.get(table, "a row a step")
    turned = "" if table == "start" else _COLUMNS.get(table, "a column a step")
    options: list[tuple[str, Floats, Labels, Labels]] = []
    if cells.ndim == 2:
        options = [(upright, cells, rows, columns), (turned, cells.T, columns, rows)]
        is_numbered = any((cells[:, 0] == np.arange(len(cells)) + k).all() for k in (0, 1))
        if is_numbered and table not in MATRICES and cells.shape[1] == problem.shape[1] + 1:
            options.insert(0, (upright, cells[:, 1:], None, columns and columns[1:]))
    if table == "xi":
        blocks = [cells, np.moveaxis(cells, -1, 0)] if cells.ndim == 3 else []
        if cells.ndim == 2 and cells.shape[1] == n and len(cells) % n == 0:
            blocks = [cells.reshape(-1, n, n)]
        options += [
            ("a matrix a step", block.reshape(-1, n * n), None, None)
            for block in blocks
            if block.shape[1:] == (n, n)
        ]
    found = [item for option in options for item in _placed(problem, *option)]
    if not found:
        raise HMMError(
            f"Your table is {'×'.join(map(str, cells.shape))}, but “{TABLES[table]}” is "
            "{}×{} here, either way round. ".format(*problem.shape)
            + "Check the model and the observations, and leave out any totals."
        )
    best = max(rank for rank, _ in found)
    return [layout for rank, layout in found if rank == best]


def _placed(
    problem: Problem, phrase: str, cells: Floats, rows: Labels, columns: Labels
) -> Iterator[tuple[tuple[int, bool], Layout]]:
    """Layouts, ranked by the axes that names vouch for, and then by having whole rows."""
    height, width = problem.shape
    if len(cells) > height or cells.shape[1] > width:
        return
    down, across = _places(rows, problem.labels[0]), _places(columns, problem.labels[1])
    named = sum(
        places is not None and not "".join(names or ()).isdecimal()
        for places, names in ((down, rows), (across, columns))
    )
    first = list(range(len(cells)))
    orders = {phrase: down or first}
    if problem.table == "beta" and down is None:
        # β is worked out from the end, so that is where unfinished work is likely to be.
        last = [row + height - len(cells) for row in first]
        if last != first:
            orders = {f"{phrase}, the last steps": last, f"{phrase}, the first steps": first}
        if rows is None or list(rows) != sorted(rows, key=lambda name: (len(name), name)):
            orders[f"{phrase}, from the last step back"] = last[::-1]
    for words, order in orders.items():
        grid = np.full((height, width), np.nan)
        grid[np.ix_(order, across or range(cells.shape[1]))] = cells
        is_whole = cells.shape[1] == width or (problem.table in MATRICES and len(cells) == height)
        yield (named, is_whole), Layout(words, grid, down is None and order[0] > order[-1])


def _places(given: Labels, known: Sequence[str]) -> list[int] | None:
    """Where labels belong, if they are the table's own. Bare numbers may just be a count."""
    if not given or ("".join(given).isdecimal() and len(given) < len(known)):
        return None
    places = [place for place in map(Alphabet(known).find, given) if place is not None]
    return places if len(set(places)) == len(given) else None


def _unpacked(values: Any) -> tuple[Floats, Labels, Labels]:
    if isinstance(values, str):
        values = _parsed(values)
    if hasattr(values, "to_frame") and hasattr(values, "index"):
        values = values.to_frame().T
    rows = columns = None
    if hasattr(values, "columns"):
        rows, columns = (
            None if list(axis) == list(range(len(axis))) else [label(name) for name in axis]
            for axis in (values.index, values.columns)
        )
    cells = np.atleast_2d(as_cells(values))
    numbers = np.array([_number(cell) for cell in cells.ravel().tolist()], dtype=float)
    return numbers.reshape(cells.shape), rows, columns


def _parsed(text: str) -> Any:
    """A model's matrix has no blanks or infinities, so they pass the parser in disguise."""
    try:
        return parse_matrix(text)
    except HMMError:
        text = re.sub(r"(?i)(?<!\w)(inf(inity)?|∞)(?!\w)", str(_INFINITY), text)
        text = re.sub(r"(?<![^\s,;\[])(nan|NaN|NA|None|\?)(?![^\s,;\]])", str(_BLANK), text)
        head, newline, body = text.partition("\n")
        body = re.sub(r"(?m)(?<=\t)(?=\t|\r?$)|(?<=,)(?=,)", str(_BLANK), body)
        frame = parse_matrix(_completed(head + newline + body))
        return frame.replace({_BLANK: np.nan, _INFINITY: np.inf, -_INFINITY: -np.inf})


def _completed(text: str) -> str:
    """Work that stops in the middle of its last row, with blanks for the rest."""
    *earlier, last = text.rstrip().split("\n")
    if not earlier or "]" in last:
        return text
    gap = next((mark for mark in "\t;," if mark in earlier[-1]), None)
    missing = len(earlier[-1].split(gap)) - len(last.split(gap))
    return "\n".join([*earlier, last + f"{gap or ' '}{_BLANK}" * missing])


def as_cells(values: Any) -> Array:
    """An array of objects, with None for blanks and for the ends of short rows."""
    if hasattr(values, "notna"):
        values = values.astype(object).where(values.notna(), None)
    try:
        cells = np.array(values, dtype=object)
    except ValueError:
        raise HMMError("The parts of your table do not have the same shape.") from None
    if cells.ndim == 1 and len(cells) and all(np.ndim(row) == 1 for row in cells):
        width = max(map(len, cells))
        cells = np.array([[*row, *[None] * (width - len(row))] for row in cells], dtype=object)
    return cells


def is_blank(cell: object) -> bool:
    return cell is None or str(cell).strip() in ("", MISSING, "nan")


def _number(cell: Any) -> float:
    if isinstance(cell, float):
        return cell
    if is_blank(cell):
        return np.nan
    text = str(cell).replace("−", "-").replace("∞", "inf").strip()
    try:
        return float(Fraction(text) if "/" in text else text)
    except ValueError, ArithmeticError:
        raise HMMError(f"Your table holds {listed([str(cell)])}, which is not a number.") from None
