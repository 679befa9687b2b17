"""EM as a climb: ℓ and each iteration's bound along one axis, and ℓ over a plane."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from hmmviz.arrays import Floats
from hmmviz.errors import HMMError
from hmmviz.learning.baum_welch import Progress
from hmmviz.learning.bound import Bound, Expectation
from hmmviz.learning.dials import Dials
from hmmviz.learning.em_step import EM
from hmmviz.model import HMM
from hmmviz.model.batch import Batch
from hmmviz.model.freedom import Cell
from hmmviz.model.hmm import MATRICES

POINTS = 121
RUNGS = 8
SETTLED = 1e-7


@dataclass(frozen=True, eq=False)
class Rung:
    """One iteration. On the axis `x`, θᵗ is at `here` and θᵗ⁺¹ at `top`."""

    expectation: Expectation
    models: Callable[[Floats], Batch]  # the model at each x
    x: Floats
    likelihoods: Floats
    bounds: Floats
    here: float
    top: float
    after: HMM
    step: Bound  # read at θᵗ⁺¹

    def model_at(self, x: float) -> HMM:
        return self.models(np.array([min(max(x, self.x[0]), self.x[-1])])).model()


def climb(dials: Dials, cell: Cell | None, em: EM, progress: Progress | None = None) -> list[Rung]:
    """Along one parameter; or with None, along each iteration's own step, from 0 to 1."""
    model, rungs = dials.model, list[Rung]()
    while len(rungs) < RUNGS:
        expectation = Expectation(model, dials.obs)
        if cell is None:
            after = em.maximise(Batch.of([model]), expectation.counts).model()
            models, here, top = partial(_on_line, model, after), 0.0, 1.0
            span = _reach(models, 0, -1), _reach(models, 1, 3)
        else:
            models, span = partial(_on_dial, dials, cell), dials.span(cell)
            here, top = float(model.table(cell[0])[cell[1:]]), dials.top(expectation, cell)
            after = dials.at([cell], [top])
        if cell and rungs:
            x, likelihoods = rungs[0].x, rungs[0].likelihoods
        else:
            # Closer together at the ends, where a probability's curve bends most sharply.
            x = np.interp(
                -np.cos(np.linspace(0, np.pi, POINTS)),
                [-1, 1],
                [min(span[0], top), max(span[1], top)],
            )
            likelihoods = dials.scan(models, x)
        bounds = (
            dials.scan(models, x, expectation.q)
            - expectation.q_current
            + expectation.log_likelihood
        )
        step = expectation.bound_at(after)
        rungs.append(Rung(expectation, models, x, likelihoods, bounds, here, top, after, step))
        model = after
        if step.log_likelihood - step.current_log_likelihood < SETTLED or (
            progress and progress(len(rungs), RUNGS)
        ):
            break
    return rungs


def _on_dial(dials: Dials, cell: Cell, x: Floats) -> Batch:
    return dials.turned([cell], x[:, None])


def _on_line(before: HMM, after: HMM, x: Floats) -> Batch:
    along = x[:, None, None]
    tables = {
        name: (1 - along) * before.table(name) + along * after.table(name) for name in MATRICES
    }
    return Batch.varying(before, tables)


def _reach(models: Callable[[Floats], Batch], valid: float, wanted: float) -> float:
    """How far beyond the step the line still holds valid models."""
    for _ in range(12):
        try:
            models(np.array([wanted])).model()
        except HMMError:
            wanted = valid + (wanted - valid) * 0.6
        else:
            return wanted
    return valid


def landscape(
    dials: Dials, cells: Sequence[Cell], side: int = 100, progress: Progress | None = None
) -> tuple[Floats, Floats, Floats]:
    """x, y, and ℓ at the middle of each cell of the grid, indexed [y, x]."""
    x, y = (
        low + (high - low) * (np.arange(side) + 0.5) / side for low, high in map(dials.span, cells)
    )
    grid = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    return (
        x,
        y,
        dials.scan(partial(dials.turned, cells), grid, progress=progress).reshape(side, side),
    )


def trajectory(
    dials: Dials,
    cells: Sequence[Cell],
    start: Sequence[float],
    max_iter: int = 150,
    progress: Progress | None = None,
) -> tuple[Floats, Floats]:
    """EM with only these cells free, each in its own row: their values, and ℓ, by iteration."""
    places, likelihoods = [list(start)], list[float]()
    while True:
        expectation = Expectation(dials.at(cells, places[-1]), dials.obs)
        likelihoods.append(expectation.log_likelihood)
        settled = len(places) > 1 and likelihoods[-1] - likelihoods[-2] < SETTLED
        if settled or len(places) > max_iter or (progress and progress(len(places), max_iter)):
            return np.array(places), np.array(likelihoods)
        places.append([dials.top(expectation, cell) for cell in cells])
