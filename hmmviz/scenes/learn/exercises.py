"""One seeded exercise, with grids to answer in."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from hmmviz.figures.html import Content, Html, tag
from hmmviz.figures.tables import parameter_tables
from hmmviz.inference import log_likelihood
from hmmviz.model.edits import parse_number
from hmmviz.model.workspace import Workspace
from hmmviz.notation import from_log
from hmmviz.scenes import changes
from hmmviz.scenes import controls as ui
from hmmviz.scenes.context import Context
from hmmviz.scenes.explanation import explanation
from hmmviz.scenes.learn.marked import marked_table, verdict
from hmmviz.scenes.trouble import attempt
from hmmviz.teaching.exercises import KINDS, Exercise, Part, exercise
from hmmviz.teaching.marking import check_work

FRESH = dict.fromkeys(("answers", "worked"))
ROUNDING = 0.005


def exercises_part(context: Context) -> Content:
    view = context.view
    inputs = view.choice("exercise", KINDS), view.integer("variant", 1, 10**6), context.origin
    task = context.memory.keep("exercise", inputs, lambda: exercise(*inputs))
    answers, worked = view.mapping("answers"), view.flag("worked")
    explore = context.offer(
        "explore", lambda w: changes.opened(w, Workspace(task.model, task.observations)), "trellis"
    )
    form = tag(
        "form.stack",
        tag("div.matrices", (_grid(part, answers) for part in task.parts)),
        tag("label", "P(O) =", tag("input", name="total", value=str(answers.get("total", ""))))
        if task.kind == "forward"
        else None,
        ui.row(
            tag("button.primary", "Mark my answers"),
            ui.toggle("Worked answer", worked, ui.viewing(worked=not worked), type="button"),
            ui.button("Open in the explorer", explore, type="button"),
        ),
        data_act=ui.act("view", key="answers"),
        data_key=f"{task.kind} {task.seed}",
    )
    return [
        ui.row(
            ui.menu_field(
                "Exercise", KINDS, task.kind, ui.act("view", key="exercise", changes=FRESH)
            ),
            ui.number_field("Variant", task.seed, ui.act("view", key="variant", changes=FRESH)),
            ui.button("Another", ui.viewing(variant=task.seed + 1, **FRESH)),
            ui.at_end(ui.button("Printable sheets…", ui.act("dialog", name="sheets"))),
        ),
        ui.stack(
            (tag("p", paragraph) for paragraph in task.question.split("\n") if paragraph),
            parameter_tables(task.model, short=True),
            kind="card",
        ),
        form,
        attempt(partial(_marked, task, answers, context.origin)),
        [
            ui.stack(tag("h2", title), map(explanation, steps), kind="card")
            for title, steps in task.working(context.origin)
        ]
        if worked
        else None,
    ]


def _field(part: Part, row: int, column: int) -> str:
    return f"{part.table} {row} {column}"


def _grid(part: Part, answers: Mapping[str, Any]) -> Html:
    def cell(i: int, j: int) -> Html:
        name, label = _field(part, i, j), f"{part.title}: {part.rows[i]}, {part.columns[j]}"
        return tag(
            "td",
            tag(
                "input",
                name=name,
                value=str(answers.get(name, "")),
                aria_label=label,
                autocomplete="off",
            ),
        )

    head = tag("tr", tag("td"), (tag("th", name, scope="col") for name in part.columns))
    body = (
        tag("tr", tag("th", name, scope="row"), (cell(i, j) for j in range(len(part.columns))))
        for i, name in enumerate(part.rows)
    )
    return tag(
        "table.matrix", tag("caption", tag("b", part.title)), tag("thead", head), tag("tbody", body)
    )


def _typed(part: Part, answers: Mapping[str, Any]) -> list[list[Any]] | None:
    """A grid as `check_work` takes it, or None if it is all blank."""
    texts = [
        [str(answers.get(_field(part, i, j), "")).strip() for j in range(len(part.columns))]
        for i in range(len(part.rows))
    ]
    if not any(map(any, texts)):
        return None
    if part.table == "path":
        return texts
    return [[parse_number(text) if text else np.nan for text in row] for row in texts]


def _marked(task: Exercise, answers: Mapping[str, Any], origin: int) -> Content:
    """Later tables are worked from earlier ones, so marking stops at the first that is wrong."""
    right: list[str] = []
    settled: list[str] = []
    for part in task.parts:
        if (values := _typed(part, answers)) is None:
            continue
        marking = check_work(
            task.model, task.observations, part.table, values, origin=origin, settled=settled
        )
        if not marking.correct:
            return verdict(marking), marked_table(marking), right and ui.hint(" ".join(right))
        right.append(f"{part.title}: {marking.diagnosis}")
        if (marking.status == "right").all():
            settled.append(part.table)
    return _with_total(task, " ".join(right), str(answers.get("total", "")).strip())


def _with_total(task: Exercise, praise: str, total: str) -> Content:
    if total:
        likelihood = log_likelihood(task.model, task.observations)
        if not math.isclose(parse_number(total), math.exp(likelihood), rel_tol=ROUNDING):
            fault = f"P(O) is not {total}: add up the last step's α."
            return ui.message(f"{praise} {fault}", kind="error", role="status")
        praise += f" P(O) = {from_log(likelihood)} is right."
    return praise and ui.message(praise, kind="good", role="status")
