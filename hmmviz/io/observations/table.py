"""A table of text cells, and its columns as names or numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from typing import NoReturn

import numpy as np

from hmmviz.arrays import Array, Bools, Floats, Ints
from hmmviz.errors import HMMError
from hmmviz.io.observations.layout import Layout
from hmmviz.io.observations.numbers import AmbiguousNumberError, is_gap, looks_numeric, to_numbers
from hmmviz.limits import check_limit
from hmmviz.model.encoding import Codes
from hmmviz.model.names import listed

MOST_COLUMNS = 16_384  # as in a spreadsheet


@dataclass(frozen=True)
class Cells:
    """One column. Row r holds `texts[codes[r]]`, so each distinct text is looked at once."""

    heading: str
    texts: list[str]
    codes: Ints
    lines: Ints

    @classmethod
    def of(cls, heading: str, cells: Array, lines: Ints) -> Cells:
        import pandas as pd

        codes, texts = pd.factorize(cells)
        return cls(heading, [text.strip() for text in texts], codes.astype(Codes), lines)

    @property
    def names(self) -> Array:
        return np.array([text or None for text in self.texts], dtype=object)

    def numbers(self, delimiter: str, symbols: Sequence[str] = ()) -> Floats | None:
        """Each text as a number, or None if this is a column of names."""
        sample = [self.texts[code] for code in self.codes[:: len(self.codes) // 2000 + 1].tolist()]
        present = [text for text in sample if not is_gap(text)]
        words = [text for text in present if not looks_numeric(text)]
        if not present and any(text not in ("", "?") for text in sample):
            return None
        if 2 * len(words) > len(present) or (len(words) > 10 and 5 * len(words) > len(present)):
            return None
        if present and all(re.fullmatch(r"\d+", text) for text in present) and _are_codes(present):
            return None
        try:
            numbers = to_numbers(self.texts, delimiter)
        except AmbiguousNumberError as error:
            self.refuse(np.array([error.cell in text for text in self.texts]), str(error))
        strangers = {self.texts[k] for k in np.flatnonzero(~np.isfinite(numbers))} - {"", "?"}
        if strangers and strangers <= set(symbols):
            return None
        self.refuse_any(np.isinf(numbers), "is not a number. Correct it, or leave the cell empty.")
        return numbers

    def refuse_any(self, flagged: Bools, fault: str) -> None:
        if flagged.any():
            self.refuse(flagged, fault)

    def refuse(self, flagged: Bools, fault: str) -> NoReturn:
        row = int(flagged[self.codes].argmax())
        cell, heading = listed([self.texts[self.codes[row]]]), listed([self.heading])
        raise HMMError(f"Line {self.lines[row]:,}: {cell} under {heading} {fault}")


@dataclass(frozen=True)
class Table:
    headings: tuple[str, ...]
    columns: tuple[Array, ...]  # of text
    lines: Ints  # each row's line in the file
    delimiter: str

    def cells(self, heading: str) -> Cells:
        return Cells.of(heading, self.columns[self.headings.index(heading)], self.lines)

    def take(self, rows: Array | slice) -> Table:
        columns = tuple(column[rows] for column in self.columns)
        return replace(self, columns=columns, lines=self.lines[rows])

    def filled(self) -> Bools:
        """The rows that hold anything."""
        empty = np.arange(len(self.lines))
        for column in self.columns:
            empty = empty[~np.fromiter(map(str.strip, column[empty]), bool, len(empty))]
        return ~np.isin(np.arange(len(self.lines)), empty)


def read_table(text: str, layout: Layout) -> Table:
    import pandas as pd

    body = "".join(text.split("\n", layout.skipped)[layout.skipped :]).rstrip("\n")
    if layout.width > MOST_COLUMNS:
        raise HMMError(f"This table has {layout.width:,} columns. Put each step in a row.")
    # The spare column takes a stray delimiter at the end of a row, and shows up anything more.
    width = layout.width + 1
    check_limit("bytes once unpacked", 8 * layout.width * (body.count("\n") + 1))
    # pandas takes the width from the first line, and its fast parser needs a one-byte delimiter.
    delimiter = layout.delimiter.replace("，", "\x1e")
    content = delimiter.join("x" * width) + "\n" + body.replace(layout.delimiter, delimiter)
    try:
        frame = pd.read_csv(
            BytesIO(content.encode(errors="replace")),
            sep=r"\s+" if delimiter == " " else delimiter,
            header=None,
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        raise _refusal(str(error), layout) from None
    *columns, spare = (frame[j].to_numpy()[1:] for j in range(width))
    lines = np.arange(len(spare), dtype=Codes) + layout.skipped + 1
    if (extra := np.flatnonzero(spare != "")).size:
        raise _too_wide(int(lines[extra[0]]), layout)
    header = [*(layout.header or ()), *[""] * width]
    kept = [j for j, column in enumerate(columns) if header[j] or any(column)]
    headings = _distinct([" ".join(header[j].split()) for j in kept])
    return Table(headings, tuple(columns[j] for j in kept), lines, layout.delimiter)


def _refusal(message: str, layout: Layout) -> HMMError:
    if wide := re.search(r"in line (\d+), saw", message):
        return _too_wide(int(wide[1]) - 1 + layout.skipped, layout)
    if quote := re.search(r"inside string starting at row (\d+)", message):
        return HMMError(f"Line {int(quote[1]) + layout.skipped:,} opens a quote that never closes.")
    return HMMError(f"This table cannot be read: {message}")


def _too_wide(line: int, layout: Layout) -> HMMError:
    return HMMError(
        f"Line {line:,} has more than the table's {layout.width:,} column(s). "
        "Put quotes around a cell that holds the separator."
    )


def _distinct(headings: list[str]) -> tuple[str, ...]:
    names = [heading or f"column {j}" for j, heading in enumerate(headings, 1)]
    counts = Counter(names)
    return tuple(x if counts[x] == 1 else f"{x} ({j})" for j, x in enumerate(names, 1))


def _are_codes(digits: list[str]) -> bool:
    """Whether reading these as numbers would lose something: 007, or more digits than fit."""
    return any(len(text) > 15 or (len(text) > 1 and text[0] == "0") for text in digits)
