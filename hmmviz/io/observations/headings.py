"""What the usual headings say about their columns."""

import re
from collections.abc import Sequence

from hmmviz.io.observations.numbers import looks_numeric

NO_ROWS = "There are no observations below the headings."
_LONGEST_LINE = 1000
_HEADINGS = {
    "time": "date datetime timestamp time year yr quarter month week day hour minute second t "
    "step timestep frame position period index 年 年份 日期 时间",
    "sequence": "sequence seq sequenceid seqid sentence sentenceid subject subjectid trial session "
    "episode individual animal track series id 序列",
    "state": "state truestate hiddenstate hidden truth tag pos upos label regime 状态",
    "remarks": "remark remarks note notes comment comments 备注",
    "values": "observation observations observed obs symbol emission value token word 观测",
}
_ROLES = {heading: role for role, headings in _HEADINGS.items() for heading in headings.split()}


def role_of(heading: str) -> str | None:
    """Case, punctuation and a unit in brackets make no difference."""
    return _ROLES.get(re.sub(r"[(\[].*|[\W_]", "", heading[:80].casefold()))


def are_only_headings(text: str, symbols: Sequence[str], is_table: bool) -> bool:
    """Whether this is one line that looks like headings, more than like a sequence."""
    line = text.strip()
    if len(line) > _LONGEST_LINE or "\n" in line:
        return False
    cells = [cell for part in re.split("[,;\t，]", line) if (cell := part.strip(' "'))]
    words = [word for cell in cells for word in cell.split()]
    if len(line) < 2 or not words or set(words) <= set(symbols) or set(line) <= set(symbols):
        return False
    if len(set(cells)) < len(cells) or any(map(looks_numeric, words)):
        return False
    if all(map(role_of, cells)):
        return True
    if len(cells) == 1:  # a sequence that is spelled out repeats itself, or is in capitals
        return is_table and 2 * len(set(line)) > len(line) and bool(re.search("[a-z]{2}", line))
    return is_table and max(map(len, cells)) > 1
