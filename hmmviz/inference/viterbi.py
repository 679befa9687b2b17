"""The most probable path through one sequence."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from hmmviz.arrays import Floats, Ints, frozen, log
from hmmviz.inference.chain import Chain
from hmmviz.inference.evidence import Evidence, Steps, one_sequence
from hmmviz.inference.impossible import impossibility
from hmmviz.inference.stretches import Stretches, has_large_tables
from hmmviz.inference.tracing import Tracing
from hmmviz.kernels.best_path import count_ties, winner
from hmmviz.model import HMM, Observations, ObservationsLike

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


@dataclass(frozen=True, eq=False)
class BestPath(Path):
    observations: Observations = field(repr=False)
    chain: Chain = field(repr=False)

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence.of(self.model, self.observations)

    @cached_property
    def relative_delta(self) -> Floats:
        """log δ without the evidence's peaks."""
        return frozen(self.chain.fill(self.evidence, None, self.path[-1:].copy())[0])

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
    sequence = one_sequence(model, obs)
    if not has_large_tables(model, sequence):
        return viterbi_with_table(model, sequence)
    chain = Chain(*model.log_moves)
    traced = Tracing(chain, Stretches(model, sequence, model.emission.read(sequence)))
    if traced.log_probability == -np.inf:
        raise impossibility(model, Evidence.of(model, sequence))
    return BestPath(frozen(traced.path), float(traced.log_probability), model, sequence, chain)


def viterbi_with_table(model: HMM, sequence: Observations) -> BestPath:
    """For callers that will read δ, which is otherwise filled again if it is large."""
    evidence, chain = Evidence.of(model, sequence), Chain(*model.log_moves)
    path = np.empty(sequence.steps, np.int32)
    delta, peaks = chain.fill(evidence, None, path)
    total = chain.ending(delta, path) + float(peaks)
    if total == -np.inf:
        raise impossibility(model, evidence)
    chain.complete(delta, path, len(path) - 1)
    best = BestPath(frozen(path), total, model, sequence, chain)
    vars(best).update(evidence=evidence, relative_delta=frozen(delta))
    return best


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
