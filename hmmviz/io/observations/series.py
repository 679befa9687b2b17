"""The chosen columns of a table as observations."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hmmviz.arrays import Array, Ints
from hmmviz.errors import HMMError
from hmmviz.io.observations.headings import NO_ROWS
from hmmviz.io.observations.reading import ColumnChoiceError, Reading, Wishes
from hmmviz.io.observations.roles import Roles, choose_roles
from hmmviz.io.observations.table import Cells, Table
from hmmviz.io.totals import is_total
from hmmviz.limits import check_limit
from hmmviz.model.encoding import Codes
from hmmviz.model.names import listed
from hmmviz.model.observations import Observations


def from_table(table: Table, wishes: Wishes, format: str) -> Reading:
    filled = np.flatnonzero(table.filled())
    if not filled.size:
        raise HMMError(NO_ROWS)
    compact = table if len(filled) == len(table.lines) else table.take(filled)
    roles = choose_roles(compact, wishes)
    # Where the values are all there is, an empty row is a gap. Elsewhere it is only spacing.
    only_values = len(roles.values) == len(table.headings)
    table = table.take(slice(filled[0], filled[-1] + 1)) if only_values else compact
    check_limit("steps", len(table.lines))
    if roles.time:
        _check_last_rows(table, roles.time)
    if table.headings[0] not in roles.values:
        _check_for_total(table)
    table, lengths, names = _grouped(table, roles.sequence)
    bounds = np.concatenate([[0], np.cumsum(lengths)]).astype(Codes)
    states = table.cells(roles.state) if roles.state else None
    observations = replace(
        _values(table, roles, wishes.symbols, bounds),
        times=_times(table, roles.time) if roles.time else None,
        true_states=Observations(states.names, states.codes, bounds) if states else None,
        names=names,
        columns=roles.values,
    )
    return Reading(observations, format, table.headings, (), *roles)


def _values(table: Table, roles: Roles, symbols: Sequence[str], bounds: Ints) -> Observations:
    columns = []
    for cells in map(table.cells, roles.values):
        if not any(cells.texts):
            fault = f"The column {listed([cells.heading])} is empty. Fill it in, or choose another."
            raise ColumnChoiceError(fault, table.headings)
        numbers = cells.numbers(table.delimiter, symbols)
        if len(roles.values) == 1:
            values = cells.names if numbers is None else numbers[:, None]
            return Observations(values, cells.codes, bounds)
        if numbers is None:
            fault = "is not a number. Choose several columns of numbers, or one of symbols."
            cells.refuse(
                np.array([not text[:1].isdigit() and text != "" for text in cells.texts]), fault
            )
        columns.append(numbers[cells.codes])
    return Observations.of(np.column_stack(columns), np.diff(bounds))


def _grouped(table: Table, heading: str) -> tuple[Table, Ints, tuple[str, ...] | None]:
    """The rows of each sequence together, in order of appearance, with lengths and names."""
    if not heading:
        return table, np.array([len(table.lines)]), None
    cells = table.cells(heading)
    cells.refuse_any(np.array([not text for text in cells.texts]), "names no sequence. Fill it in.")
    merged = Cells.of(heading, cells.names, cells.lines)  # those that differed only by spaces
    codes = merged.codes[cells.codes]
    return table.take(np.argsort(codes, kind="stable")), np.bincount(codes), tuple(merged.texts)


def _times(table: Table, heading: str) -> Array:
    labels = list(map(str.strip, table.columns[table.headings.index(heading)]))
    longest = max(map(len, labels))
    check_limit("bytes once unpacked", 4 * longest * len(labels))
    return np.array(labels, dtype=f"U{longest or 1}")


def _check_last_rows(table: Table, heading: str) -> None:
    """A total or a footnote would otherwise pass for one more step."""
    cells = table.take(slice(-50, None)).cells(heading)
    worded = np.array([bool(re.match(r"[^-+−.\d]", text)) for text in cells.texts])
    if 2 * worded[cells.codes].sum() < len(cells.codes):
        cells.refuse_any(worded, "is not a time like the others. Remove totals and notes.")


def _check_for_total(table: Table) -> None:
    """Under names, such as of months or of sequences, only its own name gives a total away."""
    labels = table.columns[0]
    if len(labels) > 1 and is_total(labels[-1]) and labels[-1] not in labels[:-1]:
        raise HMMError(
            f"Line {table.lines[-1]:,}: {listed([labels[-1]])} looks like a total. "
            "Remove it, or rename it if it is a step."
        )
