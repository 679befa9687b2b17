"""The text of a matrix, in any notation, as rows of cells."""

import csv
import re
from typing import NamedTuple

from hmmviz.errors import HMMError
from hmmviz.io.files import composed, plain_lines

_PUNCTUATION = str.maketrans("−．，；\u00a0\u3000\u202f", "-.,;   ")
_NOISE = re.compile(
    r"^ *+(?:[%#] .*|sep=.|(?:Name: .*)?dtype: \w+|(?=.*---)[-|: ]++)$"  # comments, footers, rules
    r"|\\(?:begin|end)\{\w+\}|\\hline",
    re.MULTILINE,
)
_ASSIGNMENT = re.compile(r"\A(\s*)[^\W\d][\w.]* *(?:=|<-)(?=[\s\[(\w.])")
_OPENING = re.compile(r"\s*(?:[\w.]*[\[(]\s*)+[-+.\d\]]")
_R_INDEX = re.compile(r"^ *\[(?:,\d+|\d+,)\] ", re.MULTILINE)
_R_VECTOR = re.compile(r"^ *\[\d+\] +(?=[^\s\]])", re.MULTILINE)
_TOKEN = re.compile(
    r"(?P<skip>\.\.\. *\n|(?<![\d.])[%#].*|dtype=[\w.']+|(?<![\w.])[A-Za-z_][\w.]*(?=\()|[()])"
    r"|(?P<mark>[\[\];\n])|(?P<cell>[^\s,;\[\]()]+)"
)


class Row(NamedTuple):
    line: int
    cells: list[str]


def tokenise(text: str, first_line: int = 1) -> list[Row]:
    text = composed(plain_lines(text)).translate(_PUNCTUATION)
    text = _ASSIGNMENT.sub(r"\1", _NOISE.sub("", text))
    text = re.sub(r"(?<=\d) ?/ ?(?=\d)", "/", text)
    if _R_VECTOR.match(text.lstrip("\n")):
        rows = _delimited(_R_VECTOR.sub("", text), " ")
        rows = [Row(0, [cell for row in rows for cell in row.cells])]
    elif (_OPENING.match(text) and not _R_INDEX.search(text)) or _semicolons_end_rows(text):
        rows = _bracketed(text)
    else:
        rows = _delimited(text, _delimiter(text))
    return [Row(line + first_line, cells) for line, cells in rows if any(cells)]


def _semicolons_end_rows(text: str) -> bool:
    """As in MATLAB without its brackets, and not as in CSV with decimal commas."""
    if "\t" in text or ("." not in text and re.search(r"; *-?\d+,\d", text)):
        return False
    return bool(re.search(r"\d[ ,]+[-.\d/]+ *;", text)) and not re.search(r"^[^\d;]*;", text)


def _delimiter(text: str) -> str:
    bare = re.sub(r'"[^"\n]*"|\[,\d+\]|\[\d+,\]', "", text)
    if "\t" in bare:
        return "\t"
    lines = [line for line in bare.split("\n") if line.strip()]
    if re.search(r"\d,\d+ +-?\d|\d +-?\d+,\d", bare) and not re.search(r";|, ", bare):
        return " "  # the commas are decimal
    return next((mark for mark in ";|,&" if lines and mark in lines[-1]), " ")


def _delimited(text: str, delimiter: str) -> list[Row]:
    margin = {" ": " ", "|": " |", "&": " \\"}.get(delimiter, "")
    lines = (line.strip(margin) + "\n" for line in text.split("\n"))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        return [
            Row(reader.line_num - 1, [cell.strip().replace("\n", " ") for cell in cells])
            for cells in reader
        ]
    except csv.Error as error:
        raise HMMError(f"Line {reader.line_num:,} cannot be split into cells: {error}.") from None


def _bracketed(text: str) -> list[Row]:
    if re.search(r"\bmatrix\(\s*c\(", text):
        raise HMMError("R fills a matrix(…) by column or by row. Print it, and paste that.")
    if text.count("[") != text.count("]"):
        raise HMMError("The brackets do not pair up. Paste the whole matrix.")
    if "[" not in text:
        text = text.replace("(", "([").replace(")", "])")
    # NumPy wraps long rows, so in nested lists only a bracket ends one.
    nested = re.search(r"\[[\s\w.(]*\[", text)
    wrapped = ";" not in text and re.search(r"^.{60,}\n", text) and not _is_rectangle(text)
    enders = "]" if nested or wrapped else "];\n"
    rows, line = [Row(0, [])], 0
    for token in _TOKEN.finditer(text):
        line += token[0].endswith("\n")
        if token.lastgroup == "cell":
            rows[-1] = rows[-1] if rows[-1].cells else Row(line, [])
            rows[-1].cells.append(token[0])
        elif token.lastgroup == "mark" and token[0] in enders and rows[-1].cells:
            rows.append(Row(line, []))
    return rows


def _is_rectangle(text: str) -> bool:
    widths = [len(re.findall(r"[^\s,\[\]]+", line)) for line in text.strip().split("\n")]
    return len(set(widths) - {0}) == 1
