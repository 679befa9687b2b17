"""A workspace's view settings. They can come from a link or be out of date, so each is checked."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any


class View:
    def __init__(self, settings: Mapping[str, Any]) -> None:
        self.settings = settings

    def flag(self, key: str) -> bool:
        return bool(self.settings.get(key))

    def text(self, key: str) -> str:
        value = self.settings.get(key)
        return value if isinstance(value, str) else ""

    def choice(self, key: str, options: Iterable[str], default: str | None = None) -> str:
        """The setting if it is one of the options; else the default, or the first option."""
        allowed = list(options)
        return self.text(key) if self.text(key) in allowed else default or allowed[0]

    def number(self, key: str, low: float, high: float, default: float) -> float:
        with suppress(TypeError, ValueError, OverflowError):
            if math.isfinite(value := float(self.settings.get(key, default))):
                return min(max(value, low), high)
        return default

    def integer(self, key: str, low: int, high: int, default: int | None = None) -> int:
        return int(self.number(key, low, high, low if default is None else default))

    def items(self, key: str) -> list[Any]:
        value = self.settings.get(key)
        return list(value) if isinstance(value, list | tuple) else []

    def numbers(self, key: str, count: int) -> list[float] | None:
        values = self.items(key)
        usable = all(isinstance(v, int | float) and abs(v) < 1e100 for v in values)
        return values if len(values) == count and usable else None

    def mapping(self, key: str) -> Mapping[str, Any]:
        value = self.settings.get(key)
        return value if isinstance(value, dict) else {}

    def cell(
        self, key: str, shapes: Mapping[str, Sequence[int]]
    ) -> tuple[str, tuple[int, ...]] | None:
        """A table's name and an index into it, if the setting is one."""
        table, *index = self.items(key) or [""]
        shape = shapes.get(str(table))
        if shape is None or len(shape) != len(index):
            return None
        inside = all(type(i) is int and 0 <= i < size for i, size in zip(index, shape, strict=True))
        return (table, tuple(index)) if inside else None
