"""Changes to a model's cells, states and symbols, each leaving a valid model."""

import re
from collections.abc import Collection, Sequence
from fractions import Fraction

import numpy as np

from hmmviz.arrays import Floats, normalised
from hmmviz.errors import HMMError
from hmmviz.limits import check_limit
from hmmviz.model.emissions import Categorical, Emission
from hmmviz.model.emissions.numeric import Numeric
from hmmviz.model.hmm import HMM
from hmmviz.model.names import shortened
from hmmviz.model.rows import with_cell


def parse_number(text: str) -> float:
    """0.25, 1/4, 25% or 0,25."""
    plain = text.strip().replace("−", "-")
    if plain.startswith(("0,", "-0,")) or len(plain.rpartition(",")[2]) != 3:  # not 1,500
        plain = plain.replace(",", ".")
    top, slash, bottom = plain.removesuffix("%").partition("/")
    try:
        # Through Fraction, so that 7% is the float nearest to 0.07, and "nan" is refused.
        value = Fraction(repr(float(top))) / Fraction(repr(float(bottom)) if slash else 1)
        return float(value / 100 if plain.endswith("%") else value)
    except ValueError, ArithmeticError:
        message = f"“{shortened(text, 20)}” is not a number. Type it like 0.25, 1/4 or 25%."
        raise HMMError(message) from None


def parse_whole_number(text: str) -> int:
    """300, 10,000 or 1e6."""
    value = parse_number(re.sub(r"[,_ ](?=\d{3}\b)", "", text))
    if not value.is_integer():
        raise HMMError(f"“{shortened(text, 20)}” is not a whole number.")
    return int(value)


def holds_probabilities(model: HMM, matrix: str) -> bool:
    return matrix != "emission" or isinstance(model.emission, Categorical)


def with_value(
    model: HMM,
    matrix: str,
    row: int,
    column: int,
    value: float,
    typed: Sequence[int] = (),
    locked: Collection[int] = (),
) -> HMM:
    """The model with one cell set. See `rows.with_cell` for how its row makes room."""
    if model.mixture and matrix == "transition":
        matrix, row = "start", 0
    table = model.table(matrix).copy()
    if holds_probabilities(model, matrix):
        table[row] = with_cell(table[row], column, value, typed, set(locked) - {column})
    else:
        table[row, column] = value
    return model.with_table(matrix, table)


def resized(model: HMM, states: Sequence[str]) -> HMM:
    """The model with these states: the first ones stay, and new ones start flat."""
    check_limit("states", len(states))
    kept = min(len(states), model.n_states)
    result = _keeping(model, range(kept))
    added = len(states) - kept
    if not added:
        return result.replace(states=states)
    flat = np.full(len(states), 1 / len(states))
    outgoing = np.vstack([_widened(result.transition, added), *[flat] * added])
    end = None if result.end is None else np.append(result.end, [result.end.mean()] * added)
    if end is not None:
        outgoing[kept:] *= 1 - end[-1]
    return HMM(
        _widened(result.start[None], added)[0],
        None if model.mixture else outgoing,
        _with_new_states(result.emission, added),
        states,
        end,
        model.mixture,
    )


def without_state(model: HMM, state: int) -> HMM:
    if model.n_states == 1:
        raise HMMError("A model needs at least one state.")
    return _keeping(model, [i for i in range(model.n_states) if i != state])


def with_symbols(model: HMM, added: Sequence[str]) -> HMM:
    """New symbols take an even share of each row."""
    emission = model.emission
    check_limit("states × symbols", model.n_states * (len(emission.headings) + len(added)))
    table = _widened(emission.table, len(added))
    return model.replace(emission=Categorical(table, [*emission.headings, *added]))


def without_symbol(model: HMM, column: int) -> HMM:
    symbols = list(model.emission.headings)
    if len(symbols) == 1:
        raise HMMError("A model needs at least one symbol.")
    del symbols[column]
    table = _refilled(np.delete(model.emission.table, column, axis=1))
    return model.replace(emission=Categorical(table, symbols))


def with_end(model: HMM, wanted: bool) -> HMM:
    if wanted:
        rows = _refilled(model.transition)
        return model.replace(transition=0.9 * rows, end=np.full(len(rows), 0.1), mixture=False)
    return model.replace(transition=_refilled(model.transition), end=None)


def _keeping(model: HMM, states: Sequence[int]) -> HMM:
    kept, n = list(states), model.n_states
    if len(kept) == n:
        return model
    outgoing = _refilled(model.outgoing[np.ix_(kept, kept + [n] * (model.end is not None))])
    return HMM(
        _refilled(model.start[None, kept])[0],
        None if model.mixture else outgoing[:, : len(kept)],
        model.emission.take(kept),
        [model.states[i] for i in kept],
        None if model.end is None else outgoing[:, -1],
        model.mixture,
    )


def _refilled(rows: Floats) -> Floats:
    """Rows that lost cells, as distributions again. One that lost everything becomes flat."""
    return normalised(np.where(rows.any(axis=1, keepdims=True), rows, 1.0))


def _widened(rows: Floats, added: int) -> Floats:
    width = rows.shape[1] + added
    share = rows.sum(axis=1, keepdims=True) / width
    return np.hstack([rows * (1 - added / width), np.repeat(share, added, axis=1)])


def _with_new_states(emission: Emission, added: int) -> Emission:
    top = int(emission.centres.argmax())
    new = emission.take([top] * added)
    table = new.table.copy()
    if isinstance(emission, Numeric):
        steps = np.arange(1, added + 1)[:, None]
        deviations = emission.moments[1][top]
        table[:, : emission.width] += 2 * steps * np.where(deviations > 0, deviations, 1)
    else:
        table[:] = 1 / table.shape[1]
    return emission.stacked([new.with_table(table)])
