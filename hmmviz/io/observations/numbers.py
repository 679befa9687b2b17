"""Cells that hold numbers, however they are spelled."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from hmmviz.arrays import Floats
from hmmviz.errors import HMMError

# Among numbers these are gaps. Among names only the first two are.
GAPS = frozenset(["", "?", "？", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-", "–", "."])

_PLAIN = str.maketrans("−－．", "--.")
_GROUPING = "' \u00a0\u202f’"
_SHAPE = re.compile(
    rf"[-+−(]?[$€£¥]? ?[-−]?[.,]?\d(?:[\d.,]|[{_GROUPING}]\d{{3}})*(?:[eE][-+]?\d+)?\s?[%€)-]?"
)
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+(?:[{other}]\d*)?")
    for mark, other in (",.", ".,")
}


def is_gap(cell: str) -> bool:
    return cell.lower() in GAPS


def looks_numeric(cell: str) -> bool:
    return bool(_SHAPE.fullmatch(cell)) and not re.fullmatch(r"\d\d?\.\d\d?\.\d+", cell)


class AmbiguousNumberError(HMMError):
    def __init__(self, cell: str) -> None:
        super().__init__("could have decimals or thousands. Save it without thousands separators.")
        self.cell = cell


def to_numbers(cells: Sequence[str], delimiter: str) -> Floats:
    """The cells of one column: NaN for a gap, and infinity for what is not a number."""
    joined = "\0".join(cells)
    if "_" not in joined and delimiter != ";":  # float() would take 1_2 for 12
        with suppress(ValueError):
            return np.array([float(cell or "nan") for cell in cells])
    joined = re.sub(rf"[{_GROUPING}](?<=\d.)(?=\d{{3}})", "", joined.translate(_PLAIN))
    cells = joined.split("\0")
    thousands = _thousands_mark(cells, delimiter) if "," in joined or "." in joined else ""
    if thousands:
        grouped = _GROUPED[thousands].fullmatch
        cells = [
            x if thousands not in x else x.replace(thousands, "" if grouped(x) else "_")
            for x in cells
        ]
    return np.array([_number(cell) for cell in cells])


def _thousands_mark(cells: Sequence[str], delimiter: str) -> str:
    """The mark that groups thousands here, if one does. The other is the decimal mark."""
    for mark, other in (",.", ".,"):
        grouped = _GROUPED[mark].fullmatch
        marked = [cell for cell in cells if mark in cell and cell != mark]
        if not marked or not all(map(grouped, marked)):
            continue
        decimals = (cell for cell in cells if other in cell and cell != other)
        if any(cell.count(mark) > 1 for cell in marked) or any(map(looks_numeric, decimals)):
            return mark
        if mark == "," and delimiter == ",":
            return mark
        # 1,120 or 1.120 on its own could be either, where the delimiter does not say.
        whole = any(cell.isdecimal() and len(cell) == 3 for cell in cells)
        if (mark == "," and delimiter != ";") or (delimiter == ";" and whole):
            raise AmbiguousNumberError(marked[0])
    return ""


def _number(cell: str) -> float:
    try:
        return np.inf if "_" in cell else float(cell.replace(",", "."))
    except ValueError:
        return np.nan if is_gap(cell) else np.inf
