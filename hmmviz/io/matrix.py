"""A pasted matrix as numbers, with its labels if it has any."""

import math
import re
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hmmviz.arrays import Floats
from hmmviz.errors import HMMError
from hmmviz.io.tokeniser import Row, tokenise
from hmmviz.io.totals import adds_up, is_total
from hmmviz.limits import check_limit
from hmmviz.model.names import checked_names, listed, shortened
from hmmviz.model.rows import PRINTED_ERROR

if TYPE_CHECKING:
    import pandas as pd

Labels = tuple[str, ...] | None

_CORNER = re.compile(r"|states?|from|from\W+to", re.IGNORECASE)
_R_POSITION = re.compile(r"\[,\d+\]|\[\d+,\]")


class Matrix(NamedTuple):
    numbers: Floats
    rows: Labels = None
    columns: Labels = None

    @property
    def transposed(self) -> Matrix:
        return Matrix(self.numbers.T, self.columns, self.rows)


def parse_matrix(text: str) -> "pd.DataFrame":
    """Spreadsheet cells, CSV, or a matrix as NumPy, Python, MATLAB or R writes it.

    An axis without labels has a RangeIndex.
    """
    import pandas as pd

    numbers, rows, columns = read_matrix(text)
    return pd.DataFrame(numbers, index=rows and list(rows), columns=columns and list(columns))


def read_matrix(text: str, first_line: int = 1) -> Matrix:
    check_limit("bytes in a file", len(text))
    rows = _without_margins(_without_titles(_without_margins(tokenise(text, first_line))))
    if not rows:
        raise HMMError("There are no numbers here. Paste a matrix, one row a line.")
    header = rows.pop(0) if _has_header(rows) else None
    width = len(rows[0].cells)
    for line, cells in rows:
        if len(cells) != width:
            raise HMMError(
                f"Line {line:,} has a row of {len(cells):,}, but the first row has {width:,} "
                "cells. Every row needs the same number."
            )
    labelled = width > 1 and _has_row_labels(header, rows)
    total = rows[-1] if labelled and len(rows) > 1 and is_total(rows[-1].cells[0]) else None
    numbers = np.array([_numbers(row, labelled, may_be_blank=row is total) for row in rows])
    if header and len(header.cells) not in (width, width - labelled):
        raise HMMError(
            f"Line {header.line:,} has {len(header.cells):,} labels for {width - labelled:,} "
            "columns. Put labels with spaces in quotes, or separate the cells with tabs."
        )
    matrix = Matrix(
        numbers,
        _labels([row.cells[0] for row in rows], "row") if labelled else None,
        _labels(header.cells[labelled - width :], "column") if header else None,
    )
    if np.allclose(numbers.sum(axis=1), 1, rtol=0, atol=PRINTED_ERROR):
        return matrix  # whole as it stands, so a “total” in it is only a name
    return _without_total(_without_total(matrix, "row").transposed, "column").transposed


def _without_total(matrix: Matrix, kind: str) -> Matrix:
    numbers, rows, columns = matrix
    if not rows or len(rows) == 1 or not is_total(rows[-1]):
        return matrix
    if not adds_up(numbers):
        raise HMMError(
            f"The {kind} {listed(rows[-1:])} is named like a total, but is not the sum of the "
            "others. Leave it out, or rename it if it is a state or a symbol."
        )
    return Matrix(numbers[:-1], rows[:-1], columns)


def _without_titles(rows: list[Row]) -> list[Row]:
    """Drop lines of words above the labels, such as a title or the "to" that R prints."""
    words = next((i for i, row in enumerate(rows) if not all(map(_is_word, row.cells))), 0)
    if words and sum(map(bool, rows[words - 1].cells)) == 1 < len(rows[words].cells) - 1:
        # What is just above the numbers is too short for labels: pandas' index name, or a title.
        return rows[max(words - 2, 0) : words - 1] + rows[words:]
    if words and _has_header(rows[words:]):
        return rows[words:]
    return rows[max(words - 1, 0) :]


def _without_margins(rows: list[Row]) -> list[Row]:
    """Drop the empty columns that a selection in a spreadsheet brings along."""
    filled = [i for row in rows for i, cell in enumerate(row.cells) if cell]
    left, right = min(filled, default=0), max(filled, default=0) + 1
    return [Row(line, cells[left:right]) for line, cells in rows]


def _has_header(rows: list[Row]) -> bool:
    if len(rows) < 2 or not all(map(_could_be_label, rows[0].cells)):
        return False
    first, second = rows[0].cells, rows[1].cells
    if any(cell and _is_word(cell) for cell in first[len(first) > 1 :]):
        return True
    counted = any(first[1:] == [str(k + i) for i in range(1, len(first))] for k in (-1, 0, 1))
    if len(first) == len(second) - 1:
        return _is_word(second[0]) or (counted and first[0] in ("0", "1"))
    corner = _CORNER.fullmatch(first[0]) or (counted and not _is_word(second[0]))
    return bool(corner) and _is_word(first[0]) and len(set(first)) == len(first)


def _has_row_labels(header: Row | None, rows: list[Row]) -> bool:
    firsts = [row.cells[0] for row in rows]
    if not all(map(_could_be_label, firsts)):
        return False
    if header and (len(header.cells) < len(rows[0].cells) or _CORNER.fullmatch(header.cells[0])):
        return True
    return all(cell and _is_word(cell) for cell in firsts)


def _labels(cells: list[str], kind: str) -> Labels:
    if all(map(_R_POSITION.fullmatch, cells)):
        return None
    return checked_names(cells, len(cells), kind)


def _value(cell: str) -> float | None:
    top, slash, bottom = cell.replace(",", ".").removesuffix("%").partition("/")
    try:
        return float(top) / (float(bottom) if slash else 1) / (100 if cell.endswith("%") else 1)
    except ZeroDivisionError:
        return math.nan
    except ValueError:
        return None


def _is_word(cell: str) -> bool:
    return _value(cell) is None


def _could_be_label(cell: str) -> bool:
    return _is_word(cell) or cell.lstrip("-").isdecimal()


def _numbers(row: Row, labelled: bool, may_be_blank: bool) -> list[float]:
    cells = row.cells[labelled:]
    return [math.nan if may_be_blank and not cell else _number(cell, row.line) for cell in cells]


def _number(cell: str, line: int) -> float:
    value = _value(cell)
    if value is not None and math.isfinite(value):
        return value
    if cell in ("...", "…"):
        raise HMMError(f"Line {line:,} is cut short with “...”. Print the whole matrix.")
    if not cell:
        raise HMMError(f"Line {line:,} has an empty cell. Type 0 if that is meant.")
    raise HMMError(f"Line {line:,}: “{shortened(cell, 40)}” is not a number.")
