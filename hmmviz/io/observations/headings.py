"""What the usual headings say about their columns."""

import re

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
