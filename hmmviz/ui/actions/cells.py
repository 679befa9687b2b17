"""Typing, dragging, pasting and locking the cells of π, A and B."""

from dataclasses import replace
from itertools import product

import numpy as np

from hmmviz.errors import RowSumError
from hmmviz.io import pasted
from hmmviz.io.matrix import read_matrix
from hmmviz.learning.starts import perturbed
from hmmviz.model.edits import parse_number, with_value
from hmmviz.model.freedom import locked_cells
from hmmviz.model.names import listed
from hmmviz.scenes.changes import with_model
from hmmviz.scenes.controls import act
from hmmviz.ui.actions.registry import action, still_there
from hmmviz.ui.session import Problem, Session


@action
def cell(session: Session, at: str, text: str, gesture: str | None = None) -> None:
    """`at` is "matrix:row:column". A drag starts afresh each time, so the row keeps its ratios."""
    matrix, *index = at.split(":")
    dragging = gesture is not None and gesture == session.gesture
    model = (session.past[-1] if dragging else session.workspace).model
    row, column = (
        still_there(int(i), size) for i, size in zip(index, model.table(matrix).shape, strict=True)
    )
    earlier = session.run[2] if session.run[:2] == (matrix, row) and gesture is None else []
    typed = [other for other in earlier if other != column]
    masks = locked_cells(model, session.workspace.settings.fixed)
    locked = np.flatnonzero(masks[matrix][row]).tolist()
    if len(set(locked) - {column}) == masks[matrix].shape[1] - 1:
        locked = []  # locks hold a row in training, but must not make it impossible to edit
    edited = with_value(model, matrix, row, column, parse_number(text), typed, locked)
    if edited != session.workspace.model:
        session.commit(with_model(session.workspace, edited), gesture)
    session.run = matrix, row, [*typed, column]
    moved = [
        k
        for k in typed
        if k < column and edited.table(matrix)[row, k] != model.table(matrix)[row, k]
    ]
    if moved:
        names = listed([model.headings(matrix)[k] for k in moved])
        text = f"As typed, this row did not sum to 1, so the entry for {names} has changed."
        session.problem = Problem(matrix, text, kind="warning")


@action
def paste(session: Session, at: str, text: str, repair: str | None = None) -> None:
    """A whole matrix, or one row of numbers into the row of the cell `at`."""
    (matrix, row, _), model = at.split(":"), session.workspace.model
    table, given = model.table(matrix).tolist(), read_matrix(text)
    if given.numbers.shape == (1, len(table[0])) and not (given.rows or given.columns):
        table[still_there(int(row), len(table))] = given.numbers[0].tolist()
        text = repr(table)
    try:
        session.commit(with_model(session.workspace, pasted(model, matrix, text, repair)))
    except RowSumError as error:
        cures = {"transpose": "Transpose"} if error.transposed else {}
        if not error.transposed or given.numbers.shape == model.table(matrix).shape:
            cures["rescale"] = "Rescale the rows"
        offers = [
            (label, act("paste", at=at, text=text, repair=name, place=matrix))
            for name, label in cures.items()
        ]
        session.problem = Problem(matrix, str(error), tuple(offers))


@action
def lock(session: Session, matrix: str, row: int | None = None, column: int | None = None) -> None:
    """Lock a cell, a row or a matrix; or unlock it if it is all locked."""
    workspace = session.workspace
    height, width = workspace.model.table(matrix).shape
    rows = range(height) if row is None else [still_there(row, height)]
    columns = range(width) if column is None else [still_there(column, width)]
    cells, fixed = set(product([matrix], rows, columns)), set(workspace.settings.fixed)
    fixed = fixed - cells if cells <= fixed else fixed | cells
    session.commit(
        replace(workspace, settings=replace(workspace.settings, fixed=tuple(sorted(fixed))))
    )


@action
def randomise(session: Session) -> None:
    workspace = session.workspace
    session.commit(
        with_model(workspace, perturbed(workspace.model, None, 1.0, workspace.settings.fixed))
    )


@action
def undo(session: Session) -> None:
    session.travel(backwards=True)


@action
def redo(session: Session) -> None:
    session.travel(backwards=False)
