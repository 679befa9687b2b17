"""The totals that a spreadsheet adds below a table, or beside it."""

import re

import numpy as np

from hmmviz.arrays import Floats

_TOTAL = re.compile(r"(grand|row|col|column)?[ _]?(total|sum)s?:?|all|σ|∑|合计|总计")


def is_total(label: str) -> bool:
    return bool(_TOTAL.fullmatch(label.strip().casefold()))


def adds_up(rows: Floats) -> bool:
    """Whether the last row is the sum of the others, but for rounding and blanks."""
    close = np.isclose(rows[:-1].sum(axis=0), rows[-1], rtol=0.02, atol=0.011)
    return bool((close | np.isnan(rows[-1])).all())
