"""Arithmetic written out, as HTML and as LaTeX."""

import re
from collections.abc import Callable
from typing import NamedTuple

from hmmviz.figures.html import Html, joined, tag
from hmmviz.figures.theme import tone
from hmmviz.notation import from_log, number, share
from hmmviz.teaching.expression import Arithmetic, Expression, Operation, Term

_LATEX_TEXT = {c: f"\\{c}" for c in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "\n": " ",
}
_LATEX_LETTERS = {
    "α": r"\alpha", "β": r"\beta", "δ": r"\delta", "γ": r"\gamma", "ξ": r"\xi", "π": r"\pi",
    "Â": r"\hat{A}", "d²": "d^2", "d·d′": "dd'",
}  # fmt: skip
_PLAIN_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")


def latex_text(text: str) -> str:
    """Text that LaTeX prints as typed."""
    return "".join(_LATEX_TEXT.get(character, character) for character in text)


def latex_number(shown: str) -> str:
    power = re.sub("×10(.+)", lambda m: rf"\times10^{{{m[1].translate(_PLAIN_DIGITS)}}}", shown)
    return power.replace("−", "-").replace("∞", r"\infty")


class _Style(NamedTuple):
    term: Callable[[Term], str]
    fraction: Callable[[list[str], list[str]], str]
    times: str
    spaced_times: str
    minus: str
    function: str


def arithmetic_html(
    arithmetic: Arithmetic,
    paint: Callable[[Term], str] | None = None,
    posterior: Callable[[float], str] = share,
) -> Html:
    """Symbols, then numbers, then the result.

    `paint` gives a term's CSS colour, or "". `posterior` writes a γ or a ξ from its logarithm.
    """
    in_logs, colour = arithmetic.in_logs, paint or term_colour

    def lit(term: Term, content: str) -> str:
        style = colour(term)
        return tag("span.term", content, style=f"--tone:{style}") if style else content

    symbols = _Style(
        lambda t: lit(t, _symbol_html(t, in_logs)), _fraction_html, " ", " ", "−", "{}"
    )
    numbers = symbols._replace(
        term=lambda t: lit(t, _factor(t, in_logs, posterior)), times="×", spaced_times=" × "
    )
    name = tag("span", _symbol_html(arithmetic.result, in_logs))
    value = tag("b", _value(arithmetic.result, in_logs, posterior))
    if (expression := arithmetic.expression) is None:
        return tag("div.formula", name, tag("span", "= ", value))
    general, worked = (_write(expression, style, in_logs) for style in (symbols, numbers))
    return tag(
        "div.formula.quotient" if _divides(expression) and not in_logs else "div.formula",
        name,
        tag("span", "= ", general),
        tag("span"),
        tag("span.worked", "= ", worked, " = ", value, _candidates(arithmetic)),
    )


def arithmetic_latex(arithmetic: Arithmetic) -> str:
    in_logs = arithmetic.in_logs
    symbols = _Style(
        lambda term: _symbol_latex(term, in_logs),
        _fraction_latex, r"\,", r"\,", "-", r"\operatorname{{{}}}",
    )  # fmt: skip
    numbers = symbols._replace(
        term=lambda t: latex_number(_factor(t, in_logs)), times=r"\times", spaced_times=r" \times "
    )
    expression = arithmetic.expression
    middle = ["".join(_write(expression, s, in_logs)) for s in (symbols, numbers) if expression]
    value = latex_number(_value(arithmetic.result, in_logs))
    return " = ".join([_symbol_latex(arithmetic.result, in_logs), *middle, value])


def term_colour(term: Term) -> str:
    """A term takes its state's colour. The emission that closes a cell stays neutral."""
    if term.source is None or term.source.table == "likelihood":
        return ""
    return "var(--ink)" if term.state is None else tone(term.state)


def _symbol_html(term: Term, in_logs: bool) -> Html:
    prefix = "log " * in_logs
    if not term.letter:
        return tag("span.words", prefix, term.argument)
    subscript = term.subscript and tag("sub", term.subscript)
    return joined(
        prefix, tag("var", term.letter), subscript, term.argument and f"({term.argument})"
    )


def _symbol_latex(term: Term, in_logs: bool) -> str:
    pieces = re.split(r"(→| \| )", term.argument)
    joints = {"→": r"\to", " | ": r"\mid"}
    argument = "".join(joints.get(piece) or rf"\text{{{latex_text(piece)}}}" for piece in pieces)
    prefix, bare = r"\log " * in_logs, term.letter.removesuffix("\u0302")
    if not bare:
        return prefix + argument
    letter = _LATEX_LETTERS.get(bare, bare)
    letter = letter if bare == term.letter else rf"\hat{{{letter}}}"
    subscript = f"_{{{term.subscript}}}" if term.subscript else ""
    return prefix + letter + subscript + (f"({argument})" if term.argument else "")


def _fraction_html(top: list[str], bottom: list[str]) -> Html:
    return tag("span.fraction", tag("span", top), tag("i", " / "), tag("span", bottom))


def _fraction_latex(top: list[str], bottom: list[str]) -> str:
    return "".join([r"\frac{", *top, "}{", *bottom, "}"])


def _value(term: Term, in_logs: bool, posterior: Callable[[float], str] = share) -> str:
    if in_logs:
        return number(term.log_value, 6)
    if term.letter in ("γ", "ξ"):
        return posterior(term.log_value)
    return ("−" if term.negative else "") + from_log(term.log_value)


def _factor(term: Term, in_logs: bool, posterior: Callable[[float], str] = share) -> str:
    """A value among others, in brackets if it has a sign or a power of ten."""
    text = _value(term, in_logs, posterior)
    return f"({text})" if text[0] == "−" or "×" in text else text


def _candidates(arithmetic: Arithmetic) -> Html | None:
    """For δ, the candidates worked out, with the winner marked."""
    node = arithmetic.expression
    while isinstance(node, Operation) and node.kind != "max":
        node = node.parts[0]
    if not isinstance(node, Operation) or all(isinstance(part, Term) for part in node.parts):
        return None
    logs = [part.log_value for part in node.parts]
    values = [_value(Term("", "", "", value), arithmetic.in_logs) for value in logs]
    winner = next(k for k, value in enumerate(logs) if value >= max(logs) - 1e-12)
    values[winner] = tag("b", values[winner])
    return tag("span.aside", "candidates ", _between(", ", [[value] for value in values]))


def _divides(node: Expression) -> bool:
    return isinstance(node, Operation) and (node.kind == "ratio" or any(map(_divides, node.parts)))


def _write(node: Expression, style: _Style, in_logs: bool, depth: int = 0) -> list[str]:
    """In pieces, since joining them as strings would lose which are markup."""
    if isinstance(node, Term):
        return [style.term(node)]
    parts = [_write(part, style, in_logs, depth + (node.kind != "ratio")) for part in node.parts]
    if node.kind == "max" or (node.kind == "sum" and in_logs):
        name = style.function.format("max" if node.kind == "max" else "logsumexp")
        return [name, "(", *_between(", ", parts), ")"]
    if node.kind == "ratio":
        return _between(f" {style.minus} ", parts) if in_logs else [style.fraction(*parts)]
    if node.kind == "sum" or in_logs:
        return _between(" + ", parts)
    bracketed = [
        ["(", *pieces, ")"] if isinstance(part, Operation) and part.kind == "sum" else pieces
        for part, pieces in zip(node.parts, parts, strict=True)
    ]
    return _between(style.times if depth else style.spaced_times, bracketed)


def _between(separator: str, parts: list[list[str]]) -> list[str]:
    return [piece for part in parts for piece in (separator, *part)][1:]
