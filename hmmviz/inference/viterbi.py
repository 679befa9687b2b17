"""The most probable path through one sequence."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hmmviz.arrays import Floats, Ints, frozen, log
from hmmviz.inference.evidence import Evidence, Steps, one_sequence
from hmmviz.inference.impossible import impossibility
from hmmviz.kernels.best_path import backtrace, count_ties, fill_delta, winner
from hmmviz.model import HMM, ObservationsLike

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Path:
    """A state for each step, with log P(O, path)."""

    path: Ints
    log_probability: float
    model: HMM = field(repr=False)

    @cached_property
    def states(self) -> tuple[str, ...]:
        return tuple(np.array(self.model.states, dtype=object)[self.path])

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame({"state": self.states}).rename_axis("step")

    def _repr_html_(self) -> str:
        table = self.to_frame().to_html(max_rows=20)
        return f"<p>log P(O, path) = {self.log_probability:.6g}</p>{table}"


class Chain(NamedTuple):
    """A model's probabilities of moving, as logs."""

    start: Floats
    matrix: Floats
    into: Floats  # the matrix transposed
    closing: Floats

    @classmethod
    def of(cls, model: HMM) -> "Chain":
        rows = np.empty((model.n_states + 2, model.n_states))
        rows[:-2], rows[-2], rows[-1] = (
            model.transition,
            model.start,
            1 if model.end is None else model.end,
        )
        logs = log(rows)
        return cls(logs[-2], logs[:-2], logs[:-2].T.copy(), logs[-1])

    def complete(self, delta: Floats, path: Ints, step: int) -> None:
        """Overwrite `path` before `step` with the best way to its state at `step`."""
        backtrace(len(self.start), delta, self.matrix, self.into, step, path, steps=len(path))


@dataclass(frozen=True, eq=False)
class BestPath(Path):
    evidence: Evidence = field(repr=False)
    chain: Chain = field(repr=False)
    relative_delta: Floats = field(repr=False)  # log δ without the evidence's peaks

    @cached_property
    def log_delta(self) -> Floats:
        """T×N: log P(o₀…oₜ, the best path that is in state i at step t)."""
        return frozen(self.log_delta_at(slice(None)))

    def log_delta_at(self, steps: Steps) -> Floats:
        return self.relative_delta[steps] + self._scale[steps, None]

    @cached_property
    def _scale(self) -> Floats:
        return np.cumsum(self.evidence.step_peaks)

    def back_pointer(self, step: int, state: int) -> int:
        """ψ: the state at `step` − 1 on the best path to `state`."""
        return winner(self.relative_delta[step - 1] + self.chain.into[state])

    @cached_property
    def ties(self) -> int:
        """How many paths share the best probability, this one included. Exact up to 2⁵³."""
        chain, delta = self.chain, self.relative_delta
        return int(
            count_ties(self.model.n_states, delta, chain.into, chain.closing, steps=len(delta))
        )


def viterbi(model: HMM, obs: ObservationsLike) -> BestPath:
    """The path that maximises P(O, path). Ties go to the lowest state index."""
    evidence = Evidence.of(model, one_sequence(model, obs))
    n, codes, chain = model.n_states, evidence.obs.codes, Chain.of(model)
    delta, path = np.empty((len(codes), n)), np.empty(len(codes), dtype=np.int32)
    emitted = evidence.log_weights[0], evidence.peaks[0]
    total = fill_delta(
        n, chain.start, chain.matrix, chain.closing, *emitted, codes, delta, path, steps=len(codes)
    )
    if total == -np.inf:
        raise impossibility(model, evidence)
    chain.complete(delta, path, len(codes) - 1)
    return BestPath(frozen(path), float(total), model, evidence, chain, frozen(delta))


def score_path(model: HMM, evidence: Evidence, states: Sequence[int] | Ints) -> Path:
    """log P(O, path) for any path; −inf if it is impossible."""
    path = np.array(states, dtype=np.int32)
    total = (
        log(model.start[path[0]])
        + log(model.transition)[path[:-1], path[1:]].sum()
        + evidence.log_weight_along(path)
        + evidence.peak_totals()[0]
        + log(model.closing[path[-1]])
    )
    return Path(frozen(path), float(total), model)
