"""Exercises on paper: the questions, and a separate key that works them in full."""

from collections.abc import Iterable, Sequence
from html import escape
from numbers import Integral
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hmmviz.errors import HMMError
from hmmviz.figures.formula import arithmetic_html
from hmmviz.inference import viterbi
from hmmviz.model.hmm import MATRICES
from hmmviz.notation import from_log, number, share
from hmmviz.teaching.exercises import KINDS, Exercise, Part, Section, exercise
from hmmviz.teaching.expression import Arithmetic, Term
from hmmviz.teaching.marking.problem import Problem

MOST_VARIANTS = 500
STYLE = Path(__file__).with_name("sheets.css")
_MODEL_TITLES = {"start": "Start π", "transition": "Transitions A", "emission": "Emissions B"}
_CORNERS = {"start": "", "transition": "from ↓ to →", "emission": "state", "path": "step"}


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


def _document(title: str, pages: Iterable[str]) -> str:
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title}</title><style>{STYLE.read_text(encoding='utf-8')}</style></head>"
        f"<body>{''.join(pages)}</body></html>\n"
    )


def _page(task: Exercise, role: str, tag: str, body: str) -> str:
    return (
        f'<article class="{role} {task.kind}"><header><h1>{escape(task.title)}</h1>'
        f'<p class="variant">{tag} {task.seed}</p></header>{body}</article>\n'
    )


def _question(task: Exercise) -> str:
    total = '<p class="line">P(O) =</p>'
    grids = [_grid(part, note=total * (part.table == "alpha")) for part in task.parts]
    story, request = map(escape, task.question.split("\n\n"))
    body = (
        '<div class="signature"><p class="line">Name</p><p class="line">Date</p></div>'
        f"<p>{story}</p>{_model(task)}<p>{request}</p>"
        f'<h2>Your answers</h2><div class="tables blank">{"".join(grids)}</div>'
        '<h2>Working</h2><div class="space"></div>'
    )
    return _page(task, "question", "Variant", body)


def _key(task: Exercise, origin: int) -> str:
    solved = list(zip(task.parts, task.working(origin), strict=True))
    answers = "".join(
        _grid(part, _answers(task, part, section), _total(part, section))
        for part, section in solved
    )
    working = "".join(_worked(part, section) for part, section in solved)
    seen = escape(", ".join(task.observations.sequences[0]))
    body = (
        _model(task, f"<div><h3>Observations</h3>{seen}</div>")
        + f'<h2>Answers</h2><div class="tables answers">{answers}</div>'
        f'<h2>Working</h2><div class="working">{working}</div>'
    )
    return _page(task, "key", "Key to variant", body)


def _model(task: Exercise, beside: str = "") -> str:
    grids = []
    for matrix in MATRICES:
        labels = Problem(task.model, task.observations, matrix).labels
        cells = [[number(value) for value in row] for row in task.model.table(matrix)]
        grids.append(_grid(Part(matrix, _MODEL_TITLES[matrix], *labels), cells))
    return f'<div class="tables model">{"".join(grids)}{beside}</div>'


def _answers(task: Exercise, part: Part, section: Section) -> list[list[str]]:
    if part.table == "path":
        return [list(viterbi(task.model, task.observations).states)]
    problem = Problem(task.model, task.observations, part.table)
    cells = np.empty(problem.shape, dtype=object)
    write = share if part.table in ("gamma", "xi") else from_log
    for cell, step in zip(problem.cells(), section.steps, strict=False):  # α ends with P(O)
        cells[cell] = write(step.result.log_value)
    return cells.tolist()


def _total(part: Part, section: Section) -> str:
    value = from_log(section.steps[-1].result.log_value)
    return f'<p class="total">P(O) = {value}</p>' if part.table == "alpha" else ""


def _grid(part: Part, cells: Sequence[Sequence[str]] | None = None, note: str = "") -> str:
    head = "".join(f'<th scope="col">{escape(name)}</th>' for name in part.columns)
    body = "".join(
        f'<tr><th scope="row">{escape(name)}</th>'
        + "".join(f"<td>{escape(cell)}</td>" for cell in row)
        + "</tr>"
        for name, row in zip(
            part.rows, cells or [[""] * len(part.columns)] * len(part.rows), strict=True
        )
    )
    corner = f'<th class="corner">{_CORNERS.get(part.table, "step")}</th>'
    return (
        f"<div><table><caption>{escape(part.title)}</caption>"
        f"<thead><tr>{corner}{head}</tr></thead><tbody>{body}</tbody></table>{note}</div>"
    )


def _worked(part: Part, section: Section) -> str:
    write = _choice if part.table == "path" else _formula
    steps = "".join(map(write, section.steps))
    return f'<section class="{part.table}"><h3>{escape(section.title)}</h3>{steps}</section>'


def _formula(step: Arithmetic) -> str:
    if isinstance(step.expression, Term):  # the last β is 1 by definition
        step = step._replace(expression=None)
    in_black = arithmetic_html(step, paint=lambda _: "")
    return in_black.replace(" | ", "&#160;|&#8288;&#160;")  # no line break inside a symbol


def _choice(step: Arithmetic) -> str:
    """A choice within δ has been worked out already, so the backtrace only points to it."""
    is_new = step.result.source is not None and step.result.source.table == "best"
    return _formula(step) * is_new + f"<p>{escape(step.meaning)}</p>"
