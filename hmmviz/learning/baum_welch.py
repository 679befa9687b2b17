"""Baum-Welch: EM until the objective stops rising."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Literal

import numpy as np

from hmmviz.arrays import Floats, frozen
from hmmviz.errors import HMMError
from hmmviz.inference.evidence import Evidence
from hmmviz.inference.impossible import impossibility
from hmmviz.inference.sweeps import Sweeps
from hmmviz.learning.em_step import EM
from hmmviz.learning.history import History, keeping_interval
from hmmviz.limits import check_count
from hmmviz.model import HMM, ObservationsLike
from hmmviz.model.batch import Batch, lanes_for
from hmmviz.model.freedom import Fixed

if TYPE_CHECKING:
    import pandas as pd

MAX_ITER = 1000
TOLERANCE = 1e-6  # plateaus that EM later leaves can gain as little as 10⁻⁴ an iteration

Progress = Callable[[int, int], object]  # (done, at most); a true result stops the work
StopReason = Literal["converged", "max_iter", "stopped", "identical_states"]


@dataclass(frozen=True, eq=False)
class Training:
    """Index k is the model after k iterations. The objective is ℓ plus the pseudocounts' prior."""

    models: History = field(repr=False)
    log_likelihoods: Floats = field(repr=False)
    objectives: Floats = field(repr=False)
    stop_reason: StopReason
    em: EM = field(repr=False)

    @cached_property
    def model(self) -> HMM:
        return self.models[-1]

    @property
    def log_likelihood(self) -> float:
        return float(self.log_likelihoods[-1])

    @property
    def iterations(self) -> int:
        return len(self.log_likelihoods) - 1

    @cached_property
    def collapsed(self) -> tuple[int, ...]:
        """The states whose variance ended at its floor."""
        weights = self.em.obs.float_counts[None]
        flags = self.models.last.emission.collapsed(self.em.data, weights)
        return tuple(np.flatnonzero(flags).tolist())

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        columns = {"log_likelihood": self.log_likelihoods, "objective": self.objectives}
        return pd.DataFrame(columns).rename_axis("iteration")

    def _repr_html_(self) -> str:
        summary = f"{self.iterations} iterations, {self.stop_reason}: ℓ = {self.log_likelihood:.6g}"
        return f"<p>{summary}</p>{self.model._repr_html_()}"


def baum_welch(
    model: HMM,
    obs: ObservationsLike,
    max_iter: int = MAX_ITER,
    tol: float = TOLERANCE,
    fixed: Fixed = (),
    pseudocount: float = 0,
    progress: Progress | None = None,
) -> Training:
    """Train from `model` until an iteration gains less than `tol`; with 0, for all `max_iter`.

    Zeros stay zero, `fixed` parameters keep their values, and `pseudocount` is added to the
    expected count of every other probability.
    """
    check_settings(max_iter, tol)
    em = EM(model, model.observe(obs), fixed, pseudocount)
    keep_every = keeping_interval(model, em.obs.steps, max_iter)
    return train_together(em, [model], max_iter, tol, keep_every, progress)[0]


def check_settings(max_iter: int, tol: float) -> None:
    check_count("iterations", max_iter)
    if not tol >= 0:
        raise HMMError(f"The tolerance must be 0 or more, not {tol}.")


def train_together(
    em: EM,
    starts: Sequence[HMM],
    max_iter: int,
    tol: float,
    keep_every: int,
    progress: Progress | None,
) -> list[Training]:
    """Train all the starts in step. Each leaves the batch when it is done."""
    members, lanes = list(range(len(starts))), partial(lanes_for, starts[0].n_states, em.obs.steps)
    batch = Batch.of(starts).take(members, lanes(len(members)))
    curves: list[list[tuple[float, float]]] = [[] for _ in starts]
    kept: list[dict[int, Batch]] = [{} for _ in starts]
    results: dict[int, Training] = {}
    sweeps: Sweeps | None = None
    for iteration in range(max_iter + 1):
        sweeps = em.expect(batch, reuse=sweeps) if iteration < max_iter else None
        likelihoods = sweeps.log_likelihoods() if sweeps else em.score(batch)
        if iteration == 0 and likelihoods[0] == -np.inf:
            raise impossibility(starts[0], Evidence.of(starts[0], em.obs))
        points = zip(likelihoods.tolist(), em.objectives(batch, likelihoods).tolist(), strict=True)
        stopped = bool(progress and progress(iteration, max_iter))
        going = []
        for place, (member, point) in enumerate(zip(members, points, strict=True)):
            curve = curves[member]
            curve.append(point)
            settled = tol > 0 and iteration > 0 and point[1] - curve[-2][1] < tol
            done = settled or stopped or iteration == max_iter
            if done or iteration % keep_every == 0:
                kept[member][iteration] = batch.take([place])
            if done:
                reason: StopReason = "max_iter" if iteration == max_iter else "stopped"
                if settled:
                    stuck = stuck_together(starts[member], kept[member][iteration].model())
                    reason = "identical_states" if stuck else "converged"
                scores, objectives = frozen(np.array(curve).T)
                history = History(em, kept[member])
                results[member] = Training(history, scores, objectives, reason, em)
            else:
                going.append(place)
        if not (going and sweeps):
            break
        batch = em.maximise(batch, sweeps.counts())
        if len(going) < len(members):
            batch, members = batch.take(going, lanes(len(going))), [members[k] for k in going]
    return [results[member] for member in range(len(starts))]


def stuck_together(start: HMM, trained: HMM) -> tuple[int, int] | None:
    """Two states that began identical and still are. Those that only merged were free to part."""
    return identical_states(start) and identical_states(trained)


def identical_states(model: HMM) -> tuple[int, int] | None:
    """Two states that emit alike and go on alike, which EM cannot tell apart."""
    table = model.emission.table
    scale = np.abs(table).max(axis=0) * 1e-9
    for i in range(model.n_states):
        for j in i + 1 + np.flatnonzero((np.abs(table[i + 1 :] - table[i]) <= scale).all(axis=1)):
            # Moves within the pair do not matter: it is the pair as a whole that must act as one.
            pair = [i, int(j)]
            others = np.delete(model.outgoing[pair], pair, axis=1)
            if np.allclose(others[0], others[1], rtol=0, atol=1e-9):
                return i, int(j)
    return None
