"""Names of states and symbols."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from hmmviz.arrays import Floats, Ints
from hmmviz.errors import HMMError
from hmmviz.kernels.distinct import look_up

MISSING = "?"
_FLOATS = (float, np.floating)
_WHOLE = re.compile("0|-?[1-9][0-9]{0,14}")  # as `label` writes one, and exact as a float


def label(value: object) -> str:
    """The name that a value stands for: 1, 1.0 and "1" are all the name 1."""
    if isinstance(value, _FLOATS) and float(value).is_integer():
        return str(int(value))
    return str(value)


def number_label(number: float) -> str | None:
    """None if it is missing."""
    return None if number != number else label(number)


def checked_names(names: Iterable[object] | None, count: int, kind: str) -> tuple[str, ...]:
    try:
        result = tuple(map(label, range(count) if names is None else names))
    except TypeError:
        raise HMMError(f"The {kind} names must be a list.") from None
    if len(result) != count:
        raise HMMError(f"There are {len(result)} {kind} names for {count} {kind}s.")
    if "" in result:
        raise HMMError(f"The name of {kind} {result.index('')} is empty. Give it a name.")
    if len(set(result)) < count:
        repeated, _ = Counter(result).most_common(1)[0]
        raise HMMError(f"Two {kind}s are named “{repeated}”. Give each its own name.")
    return result


def listed(names: Sequence[str], most: int = 12) -> str:
    shown = ", ".join(f"“{visible(name, 30)}”" for name in names[:most])
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")


def shortened(name: str, most: int) -> str:
    return name if len(name) <= most else name[: most - 1] + "…"


def visible(name: str, most: int = 14) -> str:
    """A user's name, short enough for a label. A lone space would not show."""
    return "␣" if name == " " else shortened(name, most)


def unused_name(names: Sequence[str], stem: str) -> str:
    """The next number if the names are numbers, and otherwise the stem with a number."""
    numbered = all(name.isdecimal() for name in names)
    number = max(map(int, names), default=0) + 1 if numbered else len(names) + 1
    while (name := str(number) if numbered else f"{stem}{number}") in names:
        number += 1
    return name


class Alphabet:
    """Finds the symbol that a typed name means."""

    def __init__(self, symbols: Sequence[str]) -> None:
        self.symbols = symbols
        self.exact = {symbol: index for index, symbol in enumerate(symbols)}

    @cached_property
    def loose(self) -> dict[str, int]:
        keys = [_loose_key(symbol) for symbol in self.symbols]
        counts = Counter(keys)
        return {key: index for index, key in enumerate(keys) if counts[key] == 1}

    @cached_property
    def _numbered(self) -> tuple[Floats, Ints]:
        """The whole numbers that are symbols, in order and then NaN, and the index of each."""
        pairs = sorted((int(name), k) for name, k in self.exact.items() if _WHOLE.fullmatch(name))
        numbers, indices = np.array([*pairs, (np.nan, -1)]).T.copy()
        return numbers, indices.astype(np.int32)

    def find_numbers(self, numbers: Floats) -> tuple[Ints, bool]:
        """Each number's symbol, or −1 where only `find` can tell; and whether there is a −1."""
        found = np.empty(len(numbers), np.int32)
        return found, bool(look_up(numbers, *self._numbered, found, steps=len(numbers)))

    def find(self, name: str) -> int | None:
        """The name as it is, or else in another case or number format if only one symbol fits."""
        return self.exact[name] if name in self.exact else self.loose.get(_loose_key(name))


def _loose_key(name: str) -> str:
    whole, point, decimals = name.partition(".")
    is_whole_number = point and whole.lstrip("-").isdecimal() and not decimals.strip("0")
    return whole if is_whole_number and decimals else name.casefold()
