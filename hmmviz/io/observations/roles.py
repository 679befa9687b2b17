"""Which columns hold the values, the times, the sequences and the true states."""

import re
from itertools import pairwise
from typing import NamedTuple

from hmmviz.io.observations.headings import role_of
from hmmviz.io.observations.reading import Column, ColumnChoiceError, Wishes
from hmmviz.io.observations.table import Table
from hmmviz.limits import check_limit
from hmmviz.model.names import Alphabet, listed

_DATE = re.compile(r"\d{4}[-/年Q]\d|\d\d?[-/.]\w{1,3}[-/.]\d\d|\d\d?:\d\d")


class Roles(NamedTuple):
    values: tuple[str, ...]
    time: str
    sequence: str
    state: str


def choose_roles(table: Table, wishes: Wishes) -> Roles:
    values = tuple(dict.fromkeys(_find(table, column) for column in wishes.values))
    wished = {"time": wishes.time, "sequence": wishes.sequence, "state": wishes.state}
    chosen = {
        role: x if x == "" else _find(table, x) for role, x in wished.items() if x is not None
    }
    free = [name for name in table.headings if name not in (*values, *chosen.values())]
    roles = {name: _role(table, name) for name in free}
    if not values:
        values = _values(table, roles)
    check_limit("columns of measurements", len(values))
    for role in wished.keys() - chosen.keys():
        fitting = [name for name in free if roles[name] == role and name not in values]
        # A heading such as "year" beats a column that merely counts the rows.
        chosen[role] = min(fitting, key=lambda name: role_of(name) is None, default="")
    return Roles(values, **chosen)


def _values(table: Table, roles: dict[str, str | None]) -> tuple[str, ...]:
    named = [name for name, role in roles.items() if role == "values"]
    others = [name for name, role in roles.items() if role is None]
    last_resort = [name for name, role in roles.items() if role not in ("time", "remarks")]
    candidates = named or others or last_resort or list(roles)
    if len(candidates) != 1:
        raise ColumnChoiceError(
            f"Which column holds the observations? Choose from {listed(table.headings)}: "
            "one, or several of numbers.",
            table.headings,
        )
    return tuple(candidates)


def _role(table: Table, heading: str) -> str | None:
    position, role = table.headings.index(heading), role_of(heading)
    column = table.columns[position]
    if role == "sequence" and len(set(column)) == len(column) > 1:
        return "rows"  # it numbers the rows, and is no use
    cells = [cell for cell in map(str.strip, column[:200]) if cell]
    if role == "time" and _wanders(cells):
        return None  # a step length, say, or a stock index
    if role == "state" and len(set(cells)) == len(cells) > 2 and all(map(str.isdecimal, cells)):
        return "time"  # "pos" as a position, not a part of speech
    if role or len(table.headings) == 1 or len(cells) < 2:
        return role
    if all(map(_DATE.match, cells)):
        return "time"
    if position == 0 and all(re.fullmatch(r"\d{1,18}", cell) for cell in cells):
        strides = {int(b) - int(a) for a, b in pairwise(cells)}
        if strides == {1} or (len(strides) == 1 and min(strides) > 0 and len(cells) > 3):
            return "time"
    return None


def _wanders(cells: list[str]) -> bool:
    """Whether these are decimals that go both up and down, as times do not."""
    numbers = [float(cell) for cell in cells if re.fullmatch(r"-?\d+\.\d+", cell)]
    rises = [b > a for a, b in pairwise(numbers) if a != b]
    return 0.3 * len(rises) < sum(rises) < 0.7 * len(rises)


def _find(table: Table, column: Column) -> str:
    index = Alphabet(table.headings).find(str(column).strip())
    if index is None and isinstance(column, int) and 0 <= column < len(table.headings):
        index = column
    if index is None:
        fault = f"There is no column {listed([str(column)])}. Choose from {listed(table.headings)}."
        raise ColumnChoiceError(fault, table.headings)
    return table.headings[index]
