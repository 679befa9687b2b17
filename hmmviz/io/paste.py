"""A pasted matrix put into a model, with its labels matched by name."""

import re
from collections.abc import Sequence

import numpy as np

from hmmviz.arrays import Floats, normalised
from hmmviz.errors import HMMError
from hmmviz.io.matrix import Labels, Matrix, read_matrix
from hmmviz.limits import check_limit
from hmmviz.model import HMM, Categorical
from hmmviz.model.edits import holds_probabilities, resized
from hmmviz.model.hmm import MATRICES
from hmmviz.model.names import Alphabet, listed, unused_name
from hmmviz.model.rows import PRINTED_ERROR, checked_rows


def pasted(model: HMM, matrix: str, text: str, repair: str | None = None) -> HMM:
    """The model with its "start", "transition" or "emission" table replaced.

    A table of another size resizes the model. `repair` is "rescale" or "transpose".
    """
    if matrix not in MATRICES:
        raise HMMError(f"Paste into {listed(list(MATRICES))}, not “{matrix}”.")
    if repair not in (None, "rescale", "transpose"):
        raise HMMError(f"The repair is “rescale” or “transpose”, not “{repair}”.")
    table = read_matrix(text)
    table = _upright(model, matrix, table.transposed if repair == "transpose" else table)
    if repair == "rescale" and holds_probabilities(model, matrix):
        table = table._replace(numbers=_rescaled(table.numbers))
    put = {"start": _with_start, "transition": _with_transition, "emission": _with_emission}
    return put[matrix](model, table)


def _upright(model: HMM, matrix: str, table: Matrix) -> Matrix:
    """The table turned, where its shape or its labels leave no doubt that it lies on its side."""
    height, width = table.numbers.shape
    if matrix == "start":
        turn = width == 1 and (height > 1 or table.rows is not None)
    elif matrix == "emission" and table.columns:
        states, headings = set(model.states), set(model.emission.headings)
        turn = set(table.columns) == states != headings and set(table.rows or ()) != states
        turn = turn and not _are_positions(table.columns)
    else:
        turn = matrix == "emission" and height == 1 and model.emission.headings == ("rate",)
    return table.transposed if turn else table


def _rescaled(rows: Floats) -> Floats:
    if (rows < 0).any() or not rows.any(axis=1).all():
        raise HMMError("A row of zeros, or with a negative number, cannot be rescaled. Correct it.")
    return normalised(rows / rows.max(axis=1, keepdims=True))


def _with_start(model: HMM, table: Matrix) -> HMM:
    height, width = table.numbers.shape
    if height > 1:
        raise HMMError(f"π is one row, with a number for each state, but this is {height}×{width}.")
    model, order = _with_states(model, table.columns, width)
    return model.with_table("start", table.numbers[:, order])


def _with_transition(model: HMM, table: Matrix) -> HMM:
    numbers, rows, columns = table
    n, width = numbers.shape
    ends = width == n + 1 and (columns[-1].lower() == "end" if columns else model.end is not None)
    if width != n + ends:
        raise HMMError(f"A needs a row and a column for each state, but this is {n}×{width}.")
    columns = columns and columns[:n]
    if rows and columns and (order := _order(columns, rows)) is not None:
        numbers = numbers[:, order + [n] * ends]
    elif rows and columns and _are_positions(rows):
        rows = columns
    elif rows and columns and not _are_positions(columns):
        raise HMMError(f"A's rows are {listed(rows)}, but its columns are {listed(columns)}.")
    model, order = _with_states(model, rows or columns, n, may_rename=True)
    numbers = numbers[np.ix_(order, order + [n] * ends)]
    if model.end is not None and not ends:
        kept = np.column_stack([numbers, model.end])
        numbers = kept if np.allclose(kept.sum(axis=1), 1, rtol=0, atol=PRINTED_ERROR) else numbers
    result = model.replace(mixture=False).with_table("transition", numbers)
    if model.mixture and result.end is None and (numbers == numbers[0]).all():
        return model.replace(start=numbers[0])
    return result


def _with_emission(model: HMM, table: Matrix) -> HMM:
    numbers, rows, columns = table
    headings, width = model.emission.headings, numbers.shape[1]
    order = _order(columns, headings) if columns else None
    if order is not None:
        numbers, columns = numbers[:, order], None
    elif columns and _are_positions(columns) and width == len(headings):
        columns = None
    if not isinstance(model.emission, Categorical):
        if columns or width != len(headings):
            found = listed(columns) if columns else f"{width} unlabelled"
            raise HMMError(f"This table needs the columns {listed(headings)}, but has {found}.")
        model, order = _with_states(model, rows, len(numbers))
        return model.with_table("emission", numbers[order])
    if columns and width == len(headings):
        _refuse_near_miss(columns, headings)
    checked_rows(numbers, "The emission matrix B", rows.__getitem__ if rows else int)
    model, order = _with_states(model, rows, len(numbers))
    symbols = columns or _extended(headings, width, "symbol ")
    return model.replace(emission=Categorical(numbers[order], symbols))


def _with_states(
    model: HMM, labels: Labels, count: int, may_rename: bool = False
) -> tuple[HMM, list[int]]:
    """The model with the table's states, and where in the table each of them is."""
    check_limit("states", count)
    if labels and (order := _order(labels, model.states)) is not None:
        return model, order
    if count == 1 < model.n_states:
        raise HMMError(f"This is for one state, but the model has {model.n_states}. Paste it all.")
    if not labels or _are_positions(labels):
        return resized(model, _extended(model.states, count, "S")), list(range(count))
    shared = [name for name in model.states if name in labels]
    # Only A names states twice over. In π or B, new names leave open which state is which.
    certain = len(shared) == model.n_states or (not shared and count != model.n_states)
    if not (certain or (may_rename and len(shared) in (0, count))):
        raise HMMError(
            f"This is for the states {listed(labels)}, but the model's are {listed(model.states)}. "
            "Correct the labels, or rename the states first."
        )
    names = shared + [name for name in labels if name not in shared]
    ranks = sorted(range(model.n_states), key=lambda i: model.states[i] not in shared)
    return resized(model.reordered(ranks), names), [labels.index(name) for name in names]


def _order(labels: Sequence[str], names: Sequence[str]) -> list[int] | None:
    """Where each name is among the labels, if they are the same but for order and case."""
    found = list(map(Alphabet(labels).find, names))
    order = [index for index in found if index is not None]
    return order if len(set(order)) == len(labels) == len(names) else None


def _are_positions(labels: Sequence[str]) -> bool:
    """The labels that programs make up: 0, 1, 2 or 1, 2, 3 or V1, V2, V3."""
    plain = [re.sub(r"^[VX](?=\d)", "", name) for name in labels]
    return any(plain == [str(first + i) for i in range(len(plain))] for first in (0, 1))


def _refuse_near_miss(labels: Sequence[str], names: Sequence[str]) -> None:
    """The same number of symbols, most of them known, is more likely a slip than a new alphabet."""
    strangers = sorted(set(labels) - set(names))
    if 2 * len(strangers) <= len(labels):
        raise HMMError(
            f"The model has no symbol {listed(strangers)}. Its symbols are {listed(names)}. "
            "Correct the labels, or rename the symbols first."
        )


def _extended(names: Sequence[str], count: int, stem: str) -> list[str]:
    """The first `count` names, with new ones if there are too few."""
    result = list(names[:count])
    if len(result) == count:
        return result
    taken, numbered = set(names), all(name.isdecimal() for name in names)
    first = int(unused_name(names, stem)) if numbered else len(names) + 1
    fresh = (f"{'' if numbered else stem}{k}" for k in range(first, first + count))
    return (result + [name for name in fresh if name not in taken])[:count]
