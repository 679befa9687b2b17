"""Observations as people type them, one sequence a line."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import chain

import numpy as np

from hmmviz.errors import HMMError
from hmmviz.limits import check_limit
from hmmviz.model.names import MISSING, Alphabet, label, shortened
from hmmviz.model.observations import Observations

SEPARATORS = " \t\u00a0\u3000,;，；、"
LINE_BREAK = re.compile(r"\r\n|\r|\n")
_LIST = re.compile(r"\s*\[.*\]\s*", re.DOTALL)
_NUMBER = re.compile(r"[-+]?[\d.]+")


def parse_symbols(text: str, symbols: Sequence[str] | None = None) -> Observations:
    """Split at separators, or else into the symbols; with none given, into characters."""
    lines = _lines(_unlisted(text, symbols or ()))
    if symbols is None:
        rows = list(map(_Splitter(()).chunks, lines))
        if all(len(row) <= 1 for row in rows):
            rows = [list("".join(row)) for row in rows]
    else:
        rows = list(map(_Splitter(symbols).split, lines))
    return from_rows(rows)


def parse_numbers(text: str, width: int = 1) -> Observations:
    """Numbers between separators. With several columns, each `width` of them are one step."""
    text = _unlisted(text) if width == 1 else text
    rows = list(map(_Splitter(()).chunks, _lines(re.sub(r"[()\[\]]", " ", text.replace("−", "-")))))
    for line in _lines(text) if width == 1 else ():
        if (comma := re.search(r"\d+,\d+", line)) and re.search(r"\d[ \t;]+-?\d", line):
            raise HMMError(f"Is “{comma[0]}” one number or two? Write decimals with a point.")
    flat = from_rows(rows)
    if (flat.lengths % width).any():
        raise HMMError(f"Each step needs {width} numbers, as in (1.5, 2) (0.3, 4).")
    return Observations.of(flat.numbers[flat.codes].reshape(-1, width), flat.lengths // width)


def from_rows(rows: Sequence[Sequence[str]]) -> Observations:
    filled = [row for row in rows if row] or [[]]
    return Observations.of(list(chain.from_iterable(filled)), [len(row) for row in filled])


def to_text(obs: Observations, symbols: Sequence[str] = ()) -> str:
    """Text that reads back as these observations."""
    if obs.width > 1:
        names = ["(" + ", ".join(map(_number, row)) + ")" for row in obs.values.tolist()]
    else:
        names = [MISSING if name is None else name for name in obs.labels]
    characters = bool(symbols) and all(len(name) == 1 for name in chain(names, symbols))
    separator = next((mark for mark in " ,;、" if mark not in symbols), "\t")
    if characters and (" " in symbols or obs.lengths.max() > 40):
        separator = ""
    steps = np.array(names, dtype=object)[obs.codes]
    return "\n".join(separator.join(row) for row in np.split(steps, obs.bounds[1:-1]))


def _number(value: float) -> str:
    return MISSING if value != value else label(value)


def _lines(text: str) -> list[str]:
    check_limit("bytes in a file", len(text))
    return [line for line in LINE_BREAK.split(text.removeprefix("\ufeff")) if line]


def _unlisted(text: str, symbols: Sequence[str] = ()) -> str:
    """A list as Python prints it, or a list of lists, as a line for each sequence."""
    if not _LIST.fullmatch(text) or any(set(symbol) & set("[]'\"") for symbol in symbols):
        return text
    return re.sub(r"[\[\]'\"]", "", re.sub(r"\]\s*,?\s*\[", "]\n[", " ".join(text.split())))


class _Splitter:
    def __init__(self, symbols: Sequence[str]) -> None:
        self.alphabet = Alphabet(symbols)
        self.sizes = sorted({len(symbol) for symbol in symbols} | {1})
        marks = re.escape("".join(c for c in SEPARATORS if c not in self.alphabet.exact) + "\n")
        has_mark = re.compile(f"[{marks}]").search
        spaced = sorted(filter(has_mark, symbols), key=len, reverse=True)
        whole = "".join(f"{re.escape(symbol)}(?![^{marks}])|" for symbol in spaced)
        self.chunks = re.compile(f"{whole}[^{marks}]+").findall
        self.meaning = cache(self._meaning)

    def _meaning(self, name: str) -> str | None:
        index = self.alphabet.find(name)
        if index is None:
            return MISSING if name in (MISSING, "？") else None
        return self.alphabet.symbols[index]

    def split(self, line: str) -> list[str]:
        chunks = self.chunks(line)
        pieces = {chunk: self._pieces(chunk, len(chunks) == 1) for chunk in set(chunks)}
        return list(chain.from_iterable(map(pieces.__getitem__, chunks)))

    def _pieces(self, chunk: str, alone: bool) -> list[str]:
        """The symbols in a chunk. What is not a symbol is passed on, for the model to refuse."""
        if len(chunk) <= self.sizes[-1] + 8 and (symbol := self.meaning(chunk)):
            return [symbol]
        if not alone and _NUMBER.fullmatch(chunk):  # among 1 2 3, a 12 is not a 1 and a 2
            return [chunk]
        if self.sizes != [1]:
            return self._only_reading(chunk) or [chunk]
        meanings = {character: self.meaning(character) for character in set(chunk)}
        known = [symbol is not None for symbol in meanings.values()]
        if all(known) or (alone and any(known)) or " " in self.alphabet.exact:
            return [meanings[character] or character for character in chunk]
        return [chunk]

    def _only_reading(self, chunk: str) -> list[str]:
        ways, last_size = [1] + [0] * len(chunk), [0] * (len(chunk) + 1)
        for end in range(1, len(chunk) + 1):
            for size in self.sizes:
                if size <= end and ways[end - size] and self.meaning(chunk[end - size : end]):
                    ways[end], last_size[end] = min(ways[end] + ways[end - size], 2), size
        if ways[-1] > 1:
            raise HMMError(
                f"“{shortened(chunk, 30)}” splits into symbols in more than one way. "
                "Put spaces or commas between them."
            )
        pieces, end = [], len(chunk) * ways[-1]
        while end:
            pieces.append(self.meaning(chunk[end - last_size[end] : end]) or "")
            end -= last_size[end]
        return pieces[::-1]
