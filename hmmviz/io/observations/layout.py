"""The layout of a table, from its first lines: its delimiter, title rows and headings."""

import csv
import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from hmmviz.errors import HMMError
from hmmviz.io.observations.headings import role_of
from hmmviz.io.observations.numbers import is_gap, looks_numeric
from hmmviz.io.observations.reading import Wishes

ONE_COLUMN = "\x1f"  # as a delimiter: one that text does not hold
_HEAD_LINES, _HEAD_SIZE, _TITLE_LINES = 300, 2**20, 30

Rows = list[list[str]]


class Layout(NamedTuple):
    delimiter: str  # " " stands for any run of spaces
    width: int
    skipped: int  # lines above the data
    header: list[str] | None
    body: Rows  # the first rows of data


def first_lines(text: str) -> list[str]:
    lines = text[:_HEAD_SIZE].split("\n")
    return (lines[:-1] or lines if len(text) > _HEAD_SIZE else lines)[:_HEAD_LINES]


def find_layout(lines: list[str], wishes: Wishes, delimiter: str | None = None) -> Layout:
    delimiter = delimiter or _delimiter(lines)
    rows = _rows(lines, delimiter)
    width = _usual_width(rows)[0]
    filled = [row for row in rows if any(row)]
    numeric = [j for j in range(width) if _is_numeric(filled[len(filled) // 2 :], j)]
    top = _header_over_numbers(rows, numeric) if numeric else _header_over_names(rows, wishes)
    if top is None:
        skipped = next((i for i, row in enumerate(rows) if _is_data(row, width, numeric)), 0)
        return Layout(delimiter, width, skipped, None, [row for row in rows[skipped:] if any(row)])
    header = rows[top]
    top += bool(numeric) and _are_units(*[*rows[top + 1 : top + 3], [], []][:2])
    body = [row for row in rows[top + 1 :] if any(row)]
    if len(header) == width - 1 and all(len(row) == width and row[-1] for row in body):
        header = ["", *header]  # R leaves its row names without a heading
    return Layout(delimiter, max(width, len(header)), top + 1, header, body)


def _rows(lines: list[str], delimiter: str) -> Rows:
    """One row a line. A comment is an empty row, and so is the rest of a cell of several lines."""
    remarks = next((i for i, x in enumerate(lines) if not re.match(r'#.|"?sep=|\s*$', x)), 0)
    if remarks and _is_commented_header(lines[remarks - 1], lines[remarks], delimiter):
        remarks -= 1
        lines = [*lines[:remarks], lines[remarks].lstrip("# "), *lines[remarks + 1 :]]
    kept = (line.strip() if delimiter == " " else line for line in lines[remarks:])
    reader = csv.reader((x + "\n" for x in kept), delimiter=delimiter, skipinitialspace=True)
    rows: Rows = []
    try:
        for cells in reader:
            rows += [[]] * (remarks + reader.line_num - 1 - len(rows))
            rows.append([cell.strip() for cell in cells])
    except csv.Error:
        raise HMMError(f"Line {len(rows) + 1:,} has a cell too long for a table.") from None
    return rows


def _is_commented_header(line: str, following: str, delimiter: str) -> bool:
    """As numpy.savetxt writes it."""
    marks = line.lstrip("# ").count(delimiter)
    over_numbers = looks_numeric(following.split(delimiter)[-1].strip())
    return line.startswith("#") and 0 < marks == following.count(delimiter) and over_numbers


def _usual_width(rows: Rows) -> tuple[int, float]:
    """The commonest number of cells in a row, and the share of rows that have it."""
    widths = Counter(len(row) for row in rows if any(row))
    width = max(widths, key=lambda w: (widths[w], w), default=1)
    return width, widths[width] / max(widths.total(), 1)


def _delimiter(lines: list[str]) -> str:
    splits = {mark: _rows(lines, mark) for mark in "\t;,|，"}
    shares = {mark: _usual_width(rows) for mark, rows in splits.items()}
    fitting = {mark: share for mark, (width, share) in shares.items() if width > 1}
    # A title can spoil a delimiter's share a little, while decimal commas split every row.
    best = next((m for m, share in fitting.items() if share >= 0.7 * max(fitting.values())), None)
    if best is None:
        spaced = _rows(lines, " ")
        numbers = [row for row in spaced if len(row) > 1 and looks_numeric(row[-1])]
        grouped = all(
            re.fullmatch(r"\d{3}([.,]\d+)?", row[-1]) and len(row[0]) < 4 for row in numbers
        )
        if 2 * len(numbers) >= sum(map(any, spaced)) and not grouped:
            return " "
        # Rows may leave out their empty last cells.
        tops = {mark: next(filter(any, rows), []) for mark, rows in splits.items()}
        return next(
            (m for m, top in tops.items() if top[1:] and any(map(role_of, top))), ONE_COLUMN
        )
    return ONE_COLUMN if best == "," and _are_decimal_commas(splits[","]) else best


def _are_decimal_commas(rows: Rows) -> bool:
    """Whether these are one column of numbers such as 1,5 under one heading."""
    header, *body = filter(any, rows)
    if len(header) > 1 or not all(re.fullmatch(r"-?\d{1,18}(,\d+)?", ",".join(x)) for x in body):
        return False
    return not all(int(b[0]) == int(a[0]) + 1 for a, b in pairwise(body)) or len(body) < 3


def _is_numeric(rows: Rows, column: int) -> bool:
    cells = [row[column] for row in rows if column < len(row) and not is_gap(row[column])]
    return bool(cells) and 2 * sum(map(looks_numeric, cells)) >= len(cells)


def _is_data(row: list[str], width: int, numeric: list[int]) -> bool:
    is_title = width > 1 and not any(row[1:]) and (len(row) == 1 or 0 in numeric)
    return any(row) and (not is_title or looks_numeric(row[0]))


def _header_over_numbers(rows: Rows, numeric: list[int]) -> int | None:
    candidates: list[tuple[int, bool, int]] = []  # filled cells, a known heading, the row
    for index, row in enumerate(rows):
        cells = [row[j] for j in numeric if j < len(row)]
        if not candidates and _is_counted_header(row, rows[index + 1 : index + 2]):
            return index
        if any(map(looks_numeric, cells)) and not any(map(role_of, row)):
            break
        if not all(map(is_gap, cells)) or (row and len(row) == numeric[0]):
            candidates.append((sum(map(bool, row)), any(map(role_of, row)), index))
            if index > _TITLE_LINES or (candidates[-1][1] and any(map(looks_numeric, cells))):
                break
    if not candidates:
        return None
    # Of equals the last is the header, unless bad cells in a single column make it look so.
    best = max(candidates)
    return best[2] if len(rows[best[2]]) > 1 else _first_short(rows, [c[2] for c in candidates])


def _first_short(rows: Rows, indices: list[int]) -> int:
    """The first line that is no title: one that is not a phrase, nor has an empty line below."""
    below = [*rows[1:], []]
    return next((i for i in indices if " " not in rows[i][0] and any(below[i])), indices[-1])


def _are_units(row: list[str], below: list[str]) -> bool:
    """Whether the row under the headings gives their units, and is not a first step."""
    if not any(row) or not below or any(map(looks_numeric, row)):
        return False
    bracketed = all(re.fullmatch(r"\(.*\)|\[.*\]|-?", cell) for cell in row)
    untimed = len(row) > 1 and below[0][:1].isdigit() and not row[0][:1].isdigit()
    return bracketed or (untimed and not all(map(is_gap, row)))


def _is_counted_header(row: list[str], below: Rows) -> bool:
    """pandas' headings for columns that have no names: 0, 1, 2…"""
    names = row[1:] if row[:1] == [""] else row
    if len(row) < 2 or not below or names != [str(j) for j in range(len(names))]:
        return False
    return below[0][:1] == ["0"] if row[0] == "" else all("." in cell for cell in below[0])


def _header_over_names(rows: Rows, wishes: Wishes) -> int | None:
    most = max((sum(map(bool, row)) for row in rows), default=0)
    full = [i for i, row in enumerate(rows) if sum(map(bool, row)) >= max(min(most, 2), 1)]
    if not full:
        return None
    top = full[0] if most > 1 else _first_short(rows, full[:3])
    if most == 1 and any(rows[i] == rows[j] for i in full if i < top for j in full if j > i):
        top = full[0]
    header, body = [cell for cell in rows[top] if cell], rows[top + 1 :]
    seen = Counter(cell for row in body for cell in row if cell)
    if wishes.headings & set(header):
        return top
    if not seen or any(cell in seen or cell in wishes.symbols or is_gap(cell) for cell in header):
        return None
    # A first row that never comes again is a header only if the rows below do repeat themselves.
    stands_out = (
        seen.total() >= 3 * len(seen)
        or (most > 1 and seen.total() > len(seen))
        or seen.keys() <= set(wishes.symbols)
        or max(map(len, seen)) == 1 < min(map(len, header))
    )
    return top if stands_out or any(map(role_of, header)) else None
