"""Plain text, one sequence a line."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from hmmviz.errors import HMMError
from hmmviz.io.observations.numbers import is_gap, looks_numeric
from hmmviz.limits import check_limit
from hmmviz.model.encoding import Codes
from hmmviz.model.names import MISSING
from hmmviz.model.observations import Observations
from hmmviz.model.text import SEPARATORS, from_rows, parse_numbers, parse_symbols


def by_character(lines: Sequence[str]) -> Observations:
    """Every character is a symbol, spaces included. No Python object is made for each step."""
    lengths = [len(line) for line in lines if line]
    check_limit("steps", sum(lengths))
    text = "".join(lines)
    if text.isascii():
        points = np.frombuffer(text.encode(), np.uint8)
    else:
        points = np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")
    seen = np.zeros(int(points.max(initial=0)) + 1, dtype=bool)
    seen[points] = True
    values = np.array([chr(point) for point in np.flatnonzero(seen)], dtype=object)
    codes = (np.cumsum(seen) - 1).astype(Codes)[points]
    return Observations(values, codes, np.cumsum([0, *lengths]).astype(Codes))


def by_word(text: str) -> Observations:
    return from_rows([line.split() for line in text.split("\n")])


def as_typed(text: str, symbols: Sequence[str]) -> Observations:
    """In the model's symbols if they fit, and otherwise as if there were no model."""
    if symbols and _could_be_spelled(text, symbols):
        singles = all(len(symbol) == 1 for symbol in symbols)
        if singles and set(text) <= {*symbols, MISSING, "\n"}:
            return by_character(text.split("\n"))
        with suppress(HMMError):
            obs = parse_symbols(text, symbols)
            if set(obs.alphabet) <= set(symbols):
                return obs
    if _are_numbers(text):
        return parse_numbers(re.sub(r"\bN/?A\b", MISSING, text))
    if not any(mark in text for mark in SEPARATORS):
        return by_character(text.split("\n"))
    return parse_symbols(text)


def _are_numbers(text: str) -> bool:
    """Numbers between separators, and not digits spelled out like 0110."""
    words = re.findall(rf"[^{SEPARATORS}\n\[\]()]+", text[:2000])
    present = [word for word in words if not is_gap(word)]
    if not present or not all(map(looks_numeric, present)):
        return False
    spelled = any(re.fullmatch(r"0\d+|\d{16,}", word) for word in present)
    return not spelled and any(mark in text.strip() for mark in SEPARATORS + ".")


def _could_be_spelled(text: str, symbols: Sequence[str]) -> bool:
    """A quick look, which saves splitting a large file twice."""
    letters = "".join(symbols).casefold() + SEPARATORS + "\n?？.0"
    return set(text[:10_000].casefold()) <= set(letters)


def is_one_step_a_line(lines: Sequence[str], symbols: Sequence[str]) -> bool:
    """Whether lines of one word each are a column, and not sequences spelled out like HHTH."""
    words = [word for word in map(str.strip, lines) if word][1:]  # the first may be a heading
    words = [word for word in words if not is_gap(word)] or words
    if not words:
        return False
    distinct, characters = set(words), set("".join(words))
    if distinct <= set(symbols) or max(map(len, words)) == 1:
        return True
    if characters <= {*symbols, MISSING}:
        return False
    if 2 * sum(map(looks_numeric, words)) > len(words):
        return not any(re.fullmatch(r"0\d+|\d{11,}", word) for word in words)
    if any(mark in word for word in distinct for mark in SEPARATORS):
        return False
    return max(map(len, words)) <= 20 and (len(characters) > 6 or 2 * len(distinct) <= len(words))
