"""Arithmetic written out, as HTML and as LaTeX."""

import re
from collections.abc import Callable
from html import escape
from typing import NamedTuple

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
    times: str
    spaced_times: str
    minus: str
    function: str
    fraction: str


def arithmetic_html(arithmetic: Arithmetic, paint: Callable[[Term], str] | None = None) -> str:
    """Symbols, then numbers, then the result. `paint` gives a term's CSS colour, or ""."""
    in_logs, colour = arithmetic.in_logs, paint or term_colour

    def lit(term: Term, content: str) -> str:
        style = colour(term)
        return f'<span class="term" style="--tone:{style}">{content}</span>' if style else content

    fraction = '<span class="fraction"><span>{}</span><i> / </i><span>{}</span></span>'
    symbols = _Style(lambda t: lit(t, symbol_html(t, in_logs)), " ", " ", "−", "{}({})", fraction)
    numbers = symbols._replace(
        term=lambda t: lit(t, _value(t, in_logs)), times="×", spaced_times=" × "
    )
    name = symbol_html(arithmetic.result, in_logs)
    value = f"<b>{_value(arithmetic.result, in_logs, alone=True)}</b>"
    if arithmetic.expression is None:
        return f'<div class="formula"><span>{name}</span><span>= {value}</span></div>'
    general, worked = (_write(arithmetic.expression, s, in_logs) for s in (symbols, numbers))
    kind = "formula quotient" if 'class="fraction"' in worked else "formula"
    return (
        f'<div class="{kind}"><span>{name}</span><span>= {general}</span><span></span>'
        f'<span class="worked">= {worked} = {value}{_candidates(arithmetic)}</span></div>'
    )


def arithmetic_latex(arithmetic: Arithmetic) -> str:
    in_logs = arithmetic.in_logs
    symbols = _Style(
        lambda term: _symbol_latex(term, in_logs),
        r"\,", r"\,", "-", r"\operatorname{{{}}}({})", r"\frac{{{}}}{{{}}}",
    )  # fmt: skip
    numbers = symbols._replace(
        term=lambda t: latex_number(_value(t, in_logs)), times=r"\times", spaced_times=r" \times "
    )
    expression = arithmetic.expression
    middle = [_write(expression, style, in_logs) for style in (symbols, numbers) if expression]
    value = latex_number(_value(arithmetic.result, in_logs, alone=True))
    return " = ".join([_symbol_latex(arithmetic.result, in_logs), *middle, value])


def term_colour(term: Term) -> str:
    """A term takes its state's colour. The emission that closes a cell stays neutral."""
    if term.source is None or term.source.table == "likelihood":
        return ""
    return "var(--ink)" if term.state is None else tone(term.state)


def symbol_html(term: Term, in_logs: bool = False) -> str:
    argument = escape(term.argument)
    if not term.letter:
        return f'<span class="words">{"log " * in_logs}{argument}</span>'
    subscript = f"<sub>{term.subscript}</sub>" if term.subscript else ""
    return f"{'log ' * in_logs}<var>{term.letter}</var>{subscript}{argument and f'({argument})'}"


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


def _value(term: Term, in_logs: bool, alone: bool = False) -> str:
    sign = "−" if term.negative else ""
    text = number(term.log_value, 6) if in_logs else sign + from_log(term.log_value)
    if not in_logs and term.letter in ("γ", "ξ"):
        text = share(term.log_value)
    return f"({text})" if not alone and (text[0] == "−" or "×" in text) else text


def _candidates(arithmetic: Arithmetic) -> str:
    """For δ, the candidates worked out, with the winner marked."""
    node = arithmetic.expression
    while isinstance(node, Operation) and node.kind != "max":
        node = node.parts[0]
    if not isinstance(node, Operation) or all(isinstance(part, Term) for part in node.parts):
        return ""
    logs = [part.log_value for part in node.parts]
    values = [_value(Term("", "", "", value), arithmetic.in_logs, alone=True) for value in logs]
    winner = next(k for k, value in enumerate(logs) if value >= max(logs) - 1e-12)
    values[winner] = f"<b>{values[winner]}</b>"
    return f'<span class="aside">candidates {", ".join(values)}</span>'


def _write(node: Expression, style: _Style, in_logs: bool, depth: int = 0) -> str:
    if isinstance(node, Term):
        return style.term(node)
    parts = [_write(part, style, in_logs, depth + (node.kind != "ratio")) for part in node.parts]
    if node.kind == "max" or (node.kind == "sum" and in_logs):
        return style.function.format("max" if node.kind == "max" else "logsumexp", ", ".join(parts))
    if node.kind == "sum":
        return " + ".join(parts)
    if node.kind == "ratio":
        return f"{parts[0]} {style.minus} {parts[1]}" if in_logs else style.fraction.format(*parts)
    if in_logs:
        return " + ".join(parts)
    bracketed = [
        f"({text})" if isinstance(part, Operation) and part.kind == "sum" else text
        for part, text in zip(node.parts, parts, strict=True)
    ]
    return (style.times if depth else style.spaced_times).join(bracketed)
