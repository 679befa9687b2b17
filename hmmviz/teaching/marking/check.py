"""Mark a student's table, and say where and why it first goes wrong."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hmmviz.arrays import Array, frozen
from hmmviz.inference import forward_backward
from hmmviz.model import HMM, ObservationsLike
from hmmviz.model.freedom import Fixed
from hmmviz.model.hmm import MATRICES
from hmmviz.notation import counted, from_log, number
from hmmviz.teaching.expression import Arithmetic
from hmmviz.teaching.marking.mistakes import MISTAKES
from hmmviz.teaching.marking.numbers import mark_numbers
from hmmviz.teaching.marking.paths import mark_path
from hmmviz.teaching.marking.problem import Problem
from hmmviz.teaching.marking.recipes import Worker
from hmmviz.teaching.marking.verdict import Verdict
from hmmviz.teaching.solution import LETTERS


@dataclass(frozen=True, eq=False)
class Marking:
    """`correct` is about the cells filled in. Tables have a row a step; the path is one row."""

    correct: bool
    first_error: tuple[int, ...] | None  # (step, state), (step, from, to), (step,), (row, column)…
    diagnosis: str  # plain text
    causes: tuple[str, ...]  # the keys of `MISTAKES` that reproduce the table
    reading: str
    arithmetic: Arithmetic | None = field(repr=False)  # of the first wrong cell
    rows: tuple[str, ...] = field(repr=False)
    columns: tuple[str, ...] = field(repr=False)
    given: Array = field(repr=False)  # numbers, NaN where blank; for a path, names or ""
    expected: Array = field(repr=False)  # in the student's own scale
    status: Array = field(repr=False)  # "right", "new", "carried" or "blank"
    first_cell: tuple[int, int] | None = field(repr=False)


def check_work(
    model: HMM,
    obs: ObservationsLike,
    table: str,
    values: Any,
    *,
    fixed: Fixed = (),
    origin: int = 0,
    settled: Collection[str] = (),
) -> Marking:
    """Mark `values` as one of `TABLES`: an array, nested list, DataFrame or pasted text.

    It may lie either way round, be rescaled or in logarithms, be rounded, and have blanks.
    "start", "transition" and "emission" are after one Baum-Welch step that leaves `fixed` alone.
    `origin` is the number shown for the first step; indices always count from 0.
    `settled` names the tables that the student has right: no mistake that spoils one is blamed.
    """
    problem = Problem(model, model.observe(obs), table, fixed, origin, settled)
    # Wrong recipes overflow and divide by zero as freely as the programs that they imitate.
    with np.errstate(all="ignore"):
        worker = Worker(problem)
        if (totals := worker.log_likelihoods()).min() == -np.inf:
            forward_backward(model, problem.obs.sequence(int(totals.argmin())))  # says why
        verdict = (mark_path if table == "path" else mark_numbers)(worker, values)
    cell = next((cell for cell in problem.cells() if verdict.status[cell] == "new"), None)
    return Marking(
        cell is None,
        cell and problem.index(*cell),
        _fault(problem, verdict, cell) if cell else _praise(verdict),
        verdict.causes if cell else (),
        verdict.reading,
        problem.arithmetic(*cell, verdict.scale) if cell else None,
        *problem.labels,
        frozen(verdict.given),
        frozen(verdict.expected),
        frozen(verdict.status),
        cell,
    )


def _praise(verdict: Verdict) -> str:
    praise = "Every cell is right."
    if blank := int((verdict.status == "blank").sum()):
        praise = f"Right so far, with {counted(blank, 'cell')} still blank."
    if verdict.is_too_coarse:
        praise += " Rounding α and β has moved the numbers, though: keep four significant digits."
    return praise


def _fault(problem: Problem, verdict: Verdict, cell: tuple[int, int]) -> str:
    given, expected = verdict.given[cell], verdict.expected[cell]
    if problem.table != "path":
        # Enough digits to tell the two apart.
        digits = next((d for d in range(4, 9) if number(given, d) != number(expected, d)), 4)
        given, expected = number(given, digits), number(expected, digits)
        if verdict.log_expected is not None:
            expected = from_log(verdict.log_expected[cell], digits)
    sentences = [
        f"The first mistake is {_place(problem, *cell)}: you have {given}, "
        f"and it should be {expected}.",
        _explanation(verdict.causes),
    ]
    if verdict.is_too_coarse:
        sentences.append(
            "P(O) is small here, so α and β to this many decimal places could also be to blame: "
            "keep four significant digits."
        )
    if carried := int((verdict.status == "carried").sum()):
        sentences.append(f"An earlier error is only carried forward in {counted(carried, 'cell')}.")
    if others := int((verdict.status == "new").sum()) - 1:
        again = "The same happens" if verdict.causes else "There is a new error"
        sentences.append(f"{again} in {counted(others, 'other cell')}.")
    return " ".join(sentences)


def _place(problem: Problem, row: int, column: int) -> str:
    table, (rows, columns) = problem.table, problem.labels
    if table == "path":
        return f"at step {column + problem.origin}, tracing back from the end"
    if table in MATRICES:
        within = "" if table == "start" else f"row {rows[row]}, column "
        return f"in the new {MATRICES[table]}, at {within}{columns[column]}"
    return f"in {LETTERS[table]} at step {row + problem.origin}, for {columns[column]}"


def _explanation(causes: tuple[str, ...]) -> str:
    mistakes = [MISTAKES[slug] for slug in causes]
    if not mistakes:
        return "None of the usual mistakes gives your table, so look for a slip in that cell."
    if len(mistakes) == 1:
        return f"Your table is what comes out when {mistakes[0].name}. {mistakes[0].cure}"
    names = "; or ".join(mistake.name for mistake in mistakes)
    return f"Several mistakes give this same table: {names}. A longer example may tell them apart."
