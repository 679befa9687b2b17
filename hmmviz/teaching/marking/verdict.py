"""What marking finds, before it is put into words."""

from typing import NamedTuple

import numpy as np

from hmmviz.arrays import Array, Bools


class Verdict(NamedTuple):
    reading: str
    given: Array
    expected: Array
    status: Array
    causes: tuple[str, ...]
    scale: str = "raw"  # the Explainer's scale that is nearest to the student's
    log_expected: Array | None = None  # for plain values, which may be too small for a float
    is_too_coarse: bool = False  # to have worked out α and β with


def statuses(filled: Bools, right: Bools, follows: Bools) -> Array:
    return np.select([~filled, right, follows], ["blank", "right", "carried"], "new")
