"""α, β, γ and ξ for one sequence."""

from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from hmmviz.arrays import Floats, Ints, frozen, log, log_normalised
from hmmviz.errors import HMMError
from hmmviz.inference.evidence import Evidence, Steps, evidence_for_sweeps, one_sequence
from hmmviz.inference.impossible import impossibility
from hmmviz.inference.meeting import Meeting
from hmmviz.inference.stretches import has_large_tables
from hmmviz.inference.sweeps import Sweep, Sweeps
from hmmviz.kernels.second_look import TRUSTED
from hmmviz.kernels.summaries import largest_products, log_scales
from hmmviz.kernels.threads import BLOCK, in_blocks
from hmmviz.kernels.wide import to_logs
from hmmviz.model import HMM, Observations, ObservationsLike
from hmmviz.model.batch import Batch

if TYPE_CHECKING:
    import pandas as pd

ALL = slice(None)


def forward_backward(model: HMM, obs: ObservationsLike) -> Posterior:
    """What one sequence says about its hidden states."""
    sequence = one_sequence(model, obs)
    if not has_large_tables(model, sequence):
        return posterior_with_tables(model, sequence)
    table = np.empty((sequence.steps, model.n_states))
    meeting = Meeting(model, sequence, table)
    if not meeting.is_possible:
        raise impossibility(model, Evidence.of(model, sequence))
    meeting.turn_into_gamma(table)
    posterior = Posterior(model, sequence, table)
    posterior.log_likelihood = meeting.log_likelihood
    return posterior


def posterior_with_tables(model: HMM, sequence: Observations) -> Posterior:
    """For callers that will read α or β, which are otherwise filled again if they are large."""
    sweeps = _sweeps(model, sequence)
    if sweeps.totals[0, 0] == -np.inf:
        raise impossibility(model, sweeps.evidence)
    return Posterior.of(model, sweeps)


def _sweeps(model: HMM, sequence: Observations) -> Sweeps:
    batch = Batch.of([model])
    return Sweeps(batch, evidence_for_sweeps(batch, sequence))


class Posterior:
    """Tables are T×N. The `…_at` methods give some of a table's rows without building it all."""

    def __init__(self, model: HMM, obs: Observations, gamma: Floats) -> None:
        self._model, self._obs, self._gamma = model, obs, frozen(gamma)

    @classmethod
    def of(cls, model: HMM, sweeps: Sweeps) -> Self:
        posterior = cls(model, sweeps.evidence.obs, sweeps.gamma()[0])
        posterior.sweeps = sweeps
        return posterior

    @cached_property
    def sweeps(self) -> Sweeps:
        return _sweeps(self._model, self._obs)

    @property
    def model(self) -> HMM:
        return self._model

    @property
    def evidence(self) -> Evidence:
        return self.sweeps.evidence

    @property
    def observations(self) -> Observations:
        return self._obs

    @cached_property
    def log_likelihood(self) -> float:
        """log P(O)."""
        return float(self.sweeps.log_likelihoods()[0])

    @property
    def gamma(self) -> Floats:
        """P(qₜ = i | O)."""
        return self._gamma

    @cached_property
    def filtered(self) -> Floats:
        """P(qₜ = i | o₀…oₜ)."""
        return frozen(np.exp(self.log_filtered_at(ALL)))

    @cached_property
    def log_alpha(self) -> Floats:
        """log P(o₀…oₜ, qₜ = i)."""
        return frozen(self.log_alpha_at(ALL))

    @cached_property
    def log_beta(self) -> Floats:
        """log P(what follows step t | qₜ = i)."""
        return frozen(self.log_beta_at(ALL))

    def xi(self, t: int) -> Floats:
        """P(qₜ = i, qₜ₊₁ = j | O), N×N."""
        if not 0 <= t < len(self.gamma) - 1:
            raise HMMError(f"ξ needs steps {t} and {t + 1}, but there are {len(self.gamma)} steps.")
        return np.exp(self.log_xi_at(np.array([t]))[0])

    def filtered_path(self) -> Ints:
        """The likeliest state at each step, given the observations up to it."""
        table, codes = self.sweeps.forward.table[0], self.observations.codes
        path = _largest_products(table, self.evidence.weights[0], codes, TRUSTED)
        doubtful = np.flatnonzero(path < 0)
        path[doubtful] = self._forward(doubtful).argmax(axis=1)
        return path

    def smoothed_path(self) -> Ints:
        """The likeliest state at each step, given all the observations."""
        steps, n = self.gamma.shape
        return _largest_products(self.gamma, np.ones((1, n)), np.zeros(steps, np.int32), 0.0)

    def log_alpha_at(self, steps: Steps) -> Floats:
        return self._forward(steps) + self._forward_scale[steps, None]

    def log_beta_at(self, steps: Steps) -> Floats:
        return self._backward(steps) + self._backward_scale[steps, None]

    def log_filtered_at(self, steps: Steps) -> Floats:
        return log_normalised(self._forward(steps))

    def log_predicted_at(self, steps: Steps) -> Floats:
        """log P(qₜ = i | o₀…oₜ₋₁, and that there is a step t)."""
        return log_normalised(to_logs(self.sweeps.forward.table[0, steps]))

    def log_gamma_at(self, steps: Steps) -> Floats:
        return log_normalised(self._forward(steps) + self._backward(steps))

    def log_xi_at(self, steps: Ints) -> Floats:
        arriving = self.evidence.log_weight(steps + 1) + self._backward(steps + 1)
        joint = self._forward(steps)[:, :, None] + log(self.model.transition) + arriving[:, None]
        return log_normalised(joint.reshape(len(steps), self.model.transition.size)).reshape(
            joint.shape
        )

    def _forward(self, steps: Steps) -> Floats:
        return to_logs(self.sweeps.forward.table[0, steps]) + self.evidence.log_weight(steps)

    def _backward(self, steps: Steps) -> Floats:
        return to_logs(self.sweeps.backward.table[0, steps])

    @cached_property
    def _forward_scale(self) -> Floats:
        return self._scales(self.sweeps.forward, backwards=False)

    @cached_property
    def _backward_scale(self) -> Floats:
        return self._scales(self.sweeps.backward, backwards=True)

    def _scales(self, sweep: Sweep, backwards: bool) -> Floats:
        codes, peaks = self.observations.codes, self.evidence.peaks[0]
        scales = np.empty(len(codes))
        log_scales(peaks, codes, sweep.lifts[0], backwards, scales, steps=len(codes))
        return scales

    def to_frame(self) -> "pd.DataFrame":
        """One row a step, and a column for each table and state."""
        import pandas as pd

        times = self.observations.times
        index = pd.RangeIndex(len(self.gamma), name="step") if times is None else pd.Index(times)
        tables = {
            name: pd.DataFrame(getattr(self, name), index=index, columns=list(self.model.states))
            for name in ("gamma", "filtered", "log_alpha", "log_beta")
        }
        return pd.concat(tables, axis=1)

    def __repr__(self) -> str:
        return f"<Posterior: {len(self.gamma):,} steps, log P(O) = {self.log_likelihood:.6g}>"

    def _repr_html_(self) -> str:
        return f"<p>log P(O) = {self.log_likelihood:.6g}</p>{self.to_frame().to_html(max_rows=20)}"


def _largest_products(table: Floats, weights: Floats, rows: Ints, least: float) -> Ints:
    n, path = table.shape[1], np.empty(len(table), dtype=np.int32)

    def fill(k: slice) -> None:
        largest_products(n, table[k], weights, rows[k], least, path[k], steps=len(table))

    in_blocks(fill, len(table), BLOCK)
    return path
