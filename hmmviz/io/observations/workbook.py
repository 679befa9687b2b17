"""A sheet of an Excel workbook, as tab-separated text."""

import csv
import datetime
import warnings
import zipfile
from io import BytesIO, StringIO
from typing import Any

from hmmviz.errors import HMMError
from hmmviz.io.files import refusing, unzipped
from hmmviz.limits import check_limit
from hmmviz.model.names import label, listed

_MOST_ROWS = 2**20  # Excel's own limit


def sheet_text(data: bytes, sheet: str | int | None) -> tuple[str, tuple[str, ...]]:
    """The chosen sheet, or else the first with a table in it; and the names of all sheets."""
    import openpyxl

    with refusing("This workbook"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which hold no data
        book = openpyxl.load_workbook(_checked(data), read_only=True, data_only=True)
        names = tuple(page.title for page in book.worksheets)
        if sheet is None or sheet == "":
            texts = []
            for page in sorted(book.worksheets, key=lambda page: page.sheet_state != "visible"):
                texts.append(_text(page))
                if len(texts[-1].strip().split("\n", 3)) > 3:  # more than a cover note
                    return texts[-1], names
            return max(texts, key=lambda text: text.strip().count("\n") + bool(text.strip())), names
        if sheet not in names and sheet not in range(len(names)):
            raise HMMError(f"There is no sheet “{sheet}”. Choose from {listed(names)}.")
        return _text(book[sheet if isinstance(sheet, str) else names[sheet]]), names


def _checked(data: bytes) -> BytesIO:
    """The archive with its members unpacked, since openpyxl would trust their declared sizes."""
    members, file = unzipped(data), BytesIO()
    if not any(name.startswith("xl/") for name in members):
        raise HMMError(
            "This archive is not an Excel workbook. Save data as .xlsx or "
            "CSV, or open it as a model if it is one."
        )
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            if b"<!ENTITY" in content:  # a few of them can expand to gigabytes
                raise HMMError("This workbook declares XML entities. Save it again from Excel.")
            archive.writestr(name, content)
    return file


def _text(page: Any) -> str:
    page.reset_dimensions()  # some programs declare them wrongly
    rows: list[list[str]] = []
    size = width = 0
    for values in page.iter_rows(values_only=True):
        rows.append([_cell(value) for value in values])
        size, width = size + sum(map(len, rows[-1])), max(width, len(values))
        check_limit("bytes in a file", size + width * len(rows))
        if len(rows) > _MOST_ROWS:
            raise HMMError(f"This sheet has more than Excel's {_MOST_ROWS:,} rows.")
    file = StringIO()
    writer = csv.writer(file, delimiter="\t", lineterminator="\n")
    writer.writerows(row + [""] * (width - len(row)) for row in rows)
    return file.getvalue()


def _cell(value: object) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return "" if value is None else label(value).replace("\n", " ").replace("\r", " ")
