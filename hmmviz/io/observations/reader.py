"""Which kind of observations file this is."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import PurePath
from typing import Any

from hmmviz.errors import HMMError
from hmmviz.io.files import ZIP, PathLike, composed, decoded, read_bytes
from hmmviz.io.observations import fasta, plain, tagged
from hmmviz.io.observations.headings import NO_ROWS, are_only_headings, role_of
from hmmviz.io.observations.layout import ONE_COLUMN, Layout, find_layout, first_lines
from hmmviz.io.observations.numbers import looks_numeric
from hmmviz.io.observations.reading import Column, ColumnChoiceError, Reading, Wishes
from hmmviz.io.observations.series import from_table
from hmmviz.io.observations.table import read_table
from hmmviz.io.observations.workbook import sheet_text
from hmmviz.limits import check_limit
from hmmviz.model import Observations
from hmmviz.model.names import listed

_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_FORMATS = {"\t": "TSV", " ": "Table", ONE_COLUMN: "One column"}
_OTHER_FILES = {
    b"\xd0\xcf\x11\xe0": "This is an old or protected Excel file. Save it as .xlsx or CSV.",
    b"\x1f\x8b": "This file is compressed with gzip. Unpack it first.",
}
_ENCODING_CURE = (
    "Set the `encoding` option, such as cp1252, utf-16 or gb18030, or save it as UTF-8."
)


def read_observations(
    path: PathLike, column: Column | Iterable[Column] | None = None, **options: Any
) -> Observations:
    """Observations from text, CSV, TSV, xlsx, FASTA or a token–tag file.

    The options are those of `load_observations`.
    """
    return load_observations(read_bytes(path), PurePath(path).name, column, **options).observations


def load_observations(
    data: bytes,
    name: str,
    column: Column | Iterable[Column] | None = None,
    *,
    time: Column | None = None,
    sequence: Column | None = None,
    state: Column | None = None,
    by: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    symbols: Sequence[str] | None = None,
) -> Reading:
    """Read an upload, or a paste, whose name is "".

    `column` names the columns of values. `time`, `sequence` and `state` name a column each: None
    goes by the headings, and "" means none. `by` splits plain text by "character" or by "word".
    """
    check_limit("bytes in a file", len(data))
    if by not in (None, "character", "word"):
        raise HMMError(f"Text is read by “character” or by “word”, not by “{by}”.")
    values = [column] if isinstance(column, str | int) else () if column is None else column
    wishes = Wishes(tuple(x for x in values if x != ""), time, sequence, state, symbols or ())
    if data.startswith(ZIP):
        return _from_workbook(data, sheet, wishes)
    for start, refusal in _OTHER_FILES.items():
        if data.startswith(start):
            raise HMMError(refusal)
    text = composed(decoded(data, encoding, _ENCODING_CURE))
    if not text or text.isspace():
        raise HMMError("There are no observations in this: it is empty.")
    return _from_text(text, PurePath(name).suffix.lower(), by, wishes)


def _from_workbook(data: bytes, sheet: str | int | None, wishes: Wishes) -> Reading:
    text, sheets = sheet_text(data, sheet)
    if are_only_headings(text, wishes.symbols, is_table=True):
        raise HMMError(NO_ROWS)
    try:
        table = read_table(composed(text), find_layout(first_lines(text), wishes, "\t"))
        return replace(from_table(table, wishes, "Excel"), sheets=sheets)
    except ColumnChoiceError as error:
        error.sheets = sheets
        raise


def _from_text(text: str, suffix: str, by: str | None, wishes: Wishes) -> Reading:
    lines = first_lines(text)
    declared = suffix in _TABLE_SUFFIXES or bool(wishes.values)
    if suffix in fasta.SUFFIXES or (not by and not declared and fasta.is_fasta(lines)):
        return Reading(fasta.read_fasta(text, wishes.symbols), "FASTA")
    several_lines = sum(bool(line.strip()) for line in lines) > 1
    if by and not (wishes.values or (declared and several_lines)):
        obs = plain.by_word(text) if by == "word" else plain.by_character(text.split("\n"))
        return Reading(obs, "Text")
    if suffix in tagged.SUFFIXES or (suffix != ".csv" and tagged.is_tagged(lines)):
        return tagged.read_tagged(text, wishes)
    if are_only_headings(text, wishes.symbols, declared):
        raise HMMError(
            f"{NO_ROWS} If {listed([text.strip()])} is itself a sequence, "
            "set the `by` option to character or word."
        )
    if wishes.values or (several_lines and (declared or max(map(len, lines)) < 10_000)):
        layout = find_layout(lines, wishes)
        if declared or _is_table(layout, lines, wishes):
            format = "CSV" if suffix == ".csv" else _FORMATS.get(layout.delimiter, "CSV")
            return from_table(read_table(text, layout), wishes, format)
    return Reading(plain.as_typed(text, wishes.symbols), "Text")


def _counts_up(layout: Layout) -> bool:
    """Whether the first column runs like years, for longer than sequences would by chance."""
    firsts = [int(row[0]) for row in layout.body if re.fullmatch(r"\d{1,9}", row[0])]
    return len(firsts) == len(layout.body) > 6 and all(b == a + 1 for a, b in pairwise(firsts))


def _is_table(layout: Layout, lines: list[str], wishes: Wishes) -> bool:
    """Whether text with no telling name is a table, and not one sequence a line."""
    if layout.width == 1:
        below = lines[max(layout.skipped - 1, 0) :]
        return plain.is_one_step_a_line(below, wishes.symbols)
    if any(len(row) > layout.width for row in layout.body):
        return False
    has_numbers = any(looks_numeric(cell) for row in layout.body for cell in row)
    if layout.header is None:
        return has_numbers and (layout.delimiter == "\t" or _counts_up(layout))
    if layout.delimiter == " " and len(layout.header) != layout.width:
        return False
    return has_numbers or layout.delimiter == "\t" or any(map(role_of, layout.header))
