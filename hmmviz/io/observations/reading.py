"""What is asked of a file of observations, and what comes of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hmmviz.errors import HMMError
from hmmviz.model import Observations

type Column = str | int  # a heading, or a position from 0


class Wishes(NamedTuple):
    """None leaves a choice to the reader, and "" says that there is no such column."""

    values: tuple[Column, ...] = ()
    time: Column | None = None
    sequence: Column | None = None
    state: Column | None = None
    symbols: Sequence[str] = ()

    @property
    def headings(self) -> set[str]:
        named = (*self.values, self.time, self.sequence, self.state)
        return {name for name in named if name and isinstance(name, str)}


@dataclass(frozen=True)
class Reading:
    """Observations, and how they were read. "" means that no column has that role."""

    observations: Observations
    format: str
    columns: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    values: tuple[str, ...] = ()
    time: str = ""
    sequence: str = ""
    state: str = ""


class ColumnChoiceError(HMMError):
    """It is not clear which of `columns` hold the observations. `sheets` are the workbook's."""

    def __init__(self, message: str, columns: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.columns = columns
        self.sheets: tuple[str, ...] = ()
