"""Faults that show in the parameters alone."""

from collections.abc import Iterator

import numpy as np

from hmmviz.analysis.chain import dwell_times, reached_from
from hmmviz.analysis.findings import Finding, Fix, named
from hmmviz.analysis.repairs import merged, smoothed, without_states
from hmmviz.arrays import Bools
from hmmviz.model import HMM

SAME_EMISSION = 0.9999  # an overlap that takes some 10,000 observations to see through
SAME_TRANSITION = 0.01
OVERLAP_CELLS = 2_000_000

FOR_GOOD = 1e7  # steps: training takes the chance of leaving close to 0, not to it


def check_model(model: HMM) -> Iterator[Finding]:
    live = reachable(model)
    if states := indices(~live):
        message = (
            f"No path leads to {named(model, states)}, which will stay unused whatever the data."
        )
        yield Finding("unreachable-state", "warning", message, "diagram", states, (),
                      removal(model, states))  # fmt: skip
    if model.end is not None:
        if states := indices(live & ~reached_from(model.end > 0, model.transition.T > 0)):
            message = f"A sequence that enters {named(model, states)} can never end."
            fix = Fix("Smooth the zeros", smoothed(model))
            yield Finding("never-ends", "warning", message, "diagram", states, fix=fix)
    elif live.sum() > 1 and (states := indices(live & (dwell_times(model) > FOR_GOOD))):
        message = (
            f"Once in {named(model, states)}, the model stays for good. "
            "That is right only if the change is permanent."
        )
        yield Finding("absorbing-state", "note", message, "diagram", states)
    for group in _twins(model, live):
        message = (
            f"No data can tell {named(model, group)} apart: they emit alike and go on alike. "
            "One state would do the same work."
        )
        fix = Fix("Merge them", merged(model, group))
        yield Finding("indistinguishable-states", "warning", message, "emissions", group, fix=fix)


def reachable(model: HMM) -> Bools:
    return reached_from(model.start > 0, model.transition > 0)


def indices(flags: Bools) -> tuple[int, ...]:
    return tuple(np.flatnonzero(flags).tolist())


def removal(model: HMM, states: tuple[int, ...]) -> Fix | None:
    if len(states) == model.n_states:
        return None
    return Fix(f"Remove {named(model, states)}", without_states(model, states))


def _twins(model: HMM, live: Bools) -> Iterator[tuple[int, ...]]:
    """Groups of states with one emission and the same chances of moving to each other kind."""
    emission, n = model.emission, model.n_states
    # Gaussians compare a D×D matrix for each pair of states.
    rows = max(1, OVERLAP_CELLS // (n * getattr(emission, "width", 1) ** 2))
    overlaps = [emission.take(slice(i, i + rows)).overlaps(emission) for i in range(0, n, rows)]
    alike = (np.vstack(overlaps) > SAME_EMISSION) & live & live[:, None] | np.eye(n, dtype=bool)
    kinds = alike.argmax(axis=1)
    while len(set(kinds.tolist())) < n:
        onward = model.transition @ (kinds[:, None] == np.unique(kinds))
        alike &= np.array([np.abs(onward - row).max(axis=1) < SAME_TRANSITION for row in onward])
        if np.array_equal(kinds, finer := alike.argmax(axis=1)):
            break
        kinds = finer
    for kind in np.flatnonzero(np.bincount(kinds) > 1):
        yield indices(kinds == kind)
