"""Exercises on paper: the questions, and a separate key that works them in full."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hmmviz.errors import HMMError
from hmmviz.figures.formula import arithmetic_html
from hmmviz.figures.html import Content, Html, joined, tag
from hmmviz.inference import viterbi
from hmmviz.model.hmm import MATRICES
from hmmviz.notation import from_log, number
from hmmviz.teaching.exercises import KINDS, Exercise, Part, Section, exercise
from hmmviz.teaching.expression import Arithmetic, Term
from hmmviz.teaching.marking.problem import Problem

MOST_VARIANTS = 500
STYLE = Path(__file__).with_name("sheets.css")
_MODEL_TITLES = {"start": "Start π", "transition": "Transitions A", "emission": "Emissions B"}
_CORNERS = {"start": "", "transition": "from ↓ to →", "emission": "state", "path": "step"}
_META = Html(
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
)


class Sheets(NamedTuple):
    """Two HTML documents that need nothing else."""

    questions: str
    key: str


def exercise_sheets(
    kinds: Iterable[str], count: int, first_seed: int = 1, origin: int = 0
) -> Sheets:
    """`count` variants, numbered from `first_seed`. Each has a page for each of the `kinds`."""
    chosen = [kinds] if isinstance(kinds, str) else list(dict.fromkeys(kinds))
    if not chosen:
        raise HMMError(f"Choose at least one kind of exercise: {', '.join(KINDS)}.")
    if not isinstance(count, Integral) or not 1 <= count <= MOST_VARIANTS:
        raise HMMError(f"The number of variants must be from 1 to {MOST_VARIANTS}, not {count!r}.")
    tasks = [exercise(kind, first_seed + k, origin) for k in range(count) for kind in chosen]
    return Sheets(
        _document("Exercises on hidden Markov models", map(_question, tasks)),
        _document("Key to the exercises", (_key(task, origin) for task in tasks)),
    )


def _document(title: str, pages: Iterable[Html]) -> str:
    head = tag("head", _META, tag("title", title), tag("style", Html(STYLE.read_text("utf-8"))))
    body = tag("body", ((page, "\n") for page in pages))
    return f"<!doctype html>\n{tag('html', head, body, lang='en')}\n"


def _page(task: Exercise, role: str, label: str, *body: Content) -> Html:
    header = tag("header", tag("h1", task.title), tag("p.variant", f"{label} {task.seed}"))
    return tag(f"article.{role}.{task.kind}", header, body)


def _question(task: Exercise) -> Html:
    total = tag("p.line", "P(O) =")
    grids = (_grid(part, note=total if part.table == "alpha" else None) for part in task.parts)
    story, request = task.question.split("\n\n")
    body = [
        tag("div.signature", tag("p.line", "Name"), tag("p.line", "Date")),
        tag("p", story),
        _model(task),
        tag("p", request),
        tag("h2", "Your answers"),
        tag("div.tables.blank", grids),
        tag("h2", "Working"),
        tag("div.space"),
    ]
    return _page(task, "question", "Variant", body)


def _key(task: Exercise, origin: int) -> Html:
    solved = list(zip(task.parts, task.working(origin), strict=True))
    answers = (
        _grid(part, _answers(task, part, section), _total(part, section))
        for part, section in solved
    )
    seen = tag("div", tag("h3", "Observations"), ", ".join(task.observations.sequences[0]))
    body = [
        _model(task, seen),
        tag("h2", "Answers"),
        tag("div.tables.answers", answers),
        tag("h2", "Working"),
        tag("div.working", (_worked(part, section) for part, section in solved)),
    ]
    return _page(task, "key", "Key to variant", body)


def _model(task: Exercise, beside: Content = None) -> Html:
    grids = []
    for matrix in MATRICES:
        labels = Problem(task.model, task.observations, matrix).labels
        cells = [[number(value) for value in row] for row in task.model.table(matrix)]
        grids.append(_grid(Part(matrix, _MODEL_TITLES[matrix], *labels), cells))
    return tag("div.tables.model", grids, beside)


def _answers(task: Exercise, part: Part, section: Section) -> list[list[str]]:
    if part.table == "path":
        return [list(viterbi(task.model, task.observations).states)]
    problem = Problem(task.model, task.observations, part.table)
    cells = np.empty(problem.shape, dtype=object)
    for cell, step in zip(problem.cells(), section.steps, strict=False):  # α ends with P(O)
        cells[cell] = from_log(step.result.log_value)
    return cells.tolist()


def _total(part: Part, section: Section) -> Html | None:
    value = from_log(section.steps[-1].result.log_value)
    return tag("p.total", f"P(O) = {value}") if part.table == "alpha" else None


def _grid(part: Part, cells: Sequence[Sequence[str]] | None = None, note: Content = None) -> Html:
    corner = tag("th.corner", _CORNERS.get(part.table, "step"))
    head = tag("tr", corner, (tag("th", name, scope="col") for name in part.columns))
    blanks = [[""] * len(part.columns)] * len(part.rows)
    body = (
        tag("tr", tag("th", name, scope="row"), (tag("td", cell) for cell in row))
        for name, row in zip(part.rows, cells or blanks, strict=True)
    )
    table = tag("table", tag("caption", part.title), tag("thead", head), tag("tbody", body))
    return tag("div", table, note)


def _worked(part: Part, section: Section) -> Html:
    write = _choice if part.table == "path" else _formula
    return tag(f"section.{part.table}", tag("h3", section.title), map(write, section.steps))


def _formula(step: Arithmetic) -> Html:
    if isinstance(step.expression, Term):  # the last β is 1 by definition
        step = step._replace(expression=None)
    # The sheet asks for significant digits, so γ and ξ get them too.
    in_black = arithmetic_html(step, paint=lambda _: "", posterior=from_log)
    return in_black.replace(" | ", "\u00a0|\u2060\u00a0")  # no line break inside a symbol


def _choice(step: Arithmetic) -> Html:
    """A choice within δ has been worked out already, so the backtrace only points to it."""
    is_new = step.result.source is not None and step.result.source.table == "best"
    return joined(_formula(step) if is_new else None, tag("p", step.meaning))
