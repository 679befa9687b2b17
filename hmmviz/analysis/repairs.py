"""Small changes to a model that cure what a check finds."""

from collections.abc import Sequence

import numpy as np

from hmmviz.arrays import Bools, Floats, normalised
from hmmviz.model import HMM, Categorical, Poisson
from hmmviz.model.freedom import Fixed, locked_cells


def open_zeros(model: HMM, fixed: Fixed = ()) -> dict[str, Bools]:
    """For each matrix, the probabilities or rates that are 0 and not fixed."""
    masks = locked_cells(model, fixed)
    if model.mixture:
        del masks["transition"]
    if not isinstance(model.emission, Categorical | Poisson):
        del masks["emission"]
    return {matrix: (model.table(matrix) == 0) & ~locked for matrix, locked in masks.items()}


def smoothed(model: HMM, mass: float = 0.01, fixed: Fixed = ()) -> HMM:
    """The model with `mass` shared between the zeros of each row. Fixed cells stay."""
    fixed = fixed if isinstance(fixed, str) else list(fixed)
    locked = locked_cells(model, fixed)
    for matrix, zeros in open_zeros(model, fixed).items():
        table = model.table(matrix)
        if matrix == "emission" and isinstance(model.emission, Poisson):
            model = model.with_table(matrix, table + mass * zeros)
            continue
        given = mass * table * ~locked[matrix] * zeros.any(axis=1, keepdims=True)
        shares = zeros / np.maximum(zeros.sum(axis=1, keepdims=True), 1)
        model = model.with_table(matrix, table - given + shares * given.sum(axis=1, keepdims=True))
    return model


def without_states(model: HMM, states: Sequence[int]) -> HMM:
    """The model less these states, with what remains of each row rescaled."""
    kept = np.delete(np.arange(model.n_states), states)
    outgoing = np.delete(model.outgoing[kept], states, axis=1)
    return _on_states(model, kept.tolist(), model.start[kept], outgoing)


def merged(model: HMM, group: Sequence[int]) -> HMM:
    """The model with the first state of the group standing for them all."""
    first, *others = group
    start, outgoing = model.start.copy(), model.outgoing.copy()
    start[first] += start[others].sum()
    outgoing[:, first] += outgoing[:, others].sum(axis=1)
    outgoing[first] = outgoing[list(group)].mean(axis=0)
    kept = np.delete(np.arange(model.n_states), others)
    return _on_states(model, kept.tolist(), start[kept], np.delete(outgoing[kept], others, axis=1))


def endless(model: HMM) -> HMM:
    """The model given that it goes on."""
    return (
        model
        if model.end is None
        else model.replace(transition=_rescaled(model.transition), end=None)
    )


def _on_states(model: HMM, kept: list[int], start: Floats, outgoing: Floats) -> HMM:
    rows, n = _rescaled(outgoing), len(kept)
    return model.replace(
        start=_rescaled(start),
        transition=None if model.mixture else rows[:, :n],
        end=None if model.end is None else rows[:, n],
        emission=model.emission.take(kept),
        states=[model.states[i] for i in kept],
    )


def _rescaled(rows: Floats) -> Floats:
    return normalised(np.where(rows.any(axis=-1, keepdims=True), rows, 1.0))
