"""Arithmetic as data. Values are kept as logarithms, so it works far into a long sequence."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

MOST_TERMS = 6


class Source(NamedTuple):
    """Where a number is found: ("alpha", (t, i)), ("xi", (t, i, j)), ("transition", (i, j))…"""

    table: str
    index: tuple[int, ...] = ()  # type: ignore[assignment]  # it hides tuple.index


class Term(NamedTuple):
    """A number with its symbol, which reads letter, subscript, (argument)."""

    letter: str
    subscript: str
    argument: str
    log_value: float
    source: Source | None = None
    state: int | None = None  # the state whose colour it takes
    negative: bool = False


class Operation(NamedTuple):
    kind: Literal["sum", "product", "max", "ratio"]
    parts: tuple[Term | Operation, ...]

    @property
    def log_value(self) -> float:
        """For expressions without negative terms."""
        logs = [part.log_value for part in self.parts]
        if self.kind == "product":
            return sum(logs)
        if self.kind == "ratio":
            return logs[0] - logs[1]
        top = max(logs)
        if self.kind == "max" or top == -math.inf:
            return top
        return top + math.log(sum(math.exp(value - top) for value in logs))


Expression = Term | Operation


class Arithmetic(NamedTuple):
    """`result` is read from the engine's table, and `expression` works it out."""

    result: Term
    expression: Expression | None
    meaning: str  # plain text
    in_logs: bool = False


def plain_term(letter: str, subscript: str, argument: str, value: float, **rest: object) -> Term:
    log_value = math.log(abs(value)) if value else -math.inf
    return Term(letter, subscript, argument, log_value, negative=value < 0, **rest)  # type: ignore[arg-type]


def product(*parts: Expression) -> Expression:
    return parts[0] if len(parts) == 1 else Operation("product", parts)


def ratio(top: Expression, bottom: Expression) -> Expression:
    return Operation("ratio", (top, bottom))


def total(parts: Sequence[Expression], kind: Literal["sum", "max"] = "sum") -> Expression:
    return parts[0] if len(parts) == 1 else Operation(kind, tuple(parts))


def largest_of(parts: Sequence[Expression], kind: Literal["sum", "max"] = "sum") -> Expression:
    """A sum or a maximum that shows only its largest parts, and the others as one term."""
    if len(parts) <= MOST_TERMS:
        return total(parts, kind)
    ranked = sorted(range(len(parts)), key=lambda k: -parts[k].log_value)
    shown, others = sorted(ranked[: MOST_TERMS - 1]), ranked[MOST_TERMS - 1 :]
    rest = total([parts[k] for k in others], kind).log_value
    return total([*(parts[k] for k in shown), Term("", "", f"{len(others)} more", rest)], kind)


def terms(expression: Expression | None) -> Iterator[Term]:
    if isinstance(expression, Term):
        yield expression
    elif expression is not None:
        for part in expression.parts:
            yield from terms(part)
