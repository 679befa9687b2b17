"""P(O), from a forward pass that keeps only its latest row."""

import numpy as np

from hmmviz.arrays import Floats
from hmmviz.inference.evidence import Evidence
from hmmviz.inference.sweeps import forward_only
from hmmviz.model import HMM, Observations, ObservationsLike
from hmmviz.model.batch import Batch


def log_likelihood(model: HMM, obs: ObservationsLike) -> float:
    """log P(O), summed over the sequences; −inf if the model cannot produce them."""
    return float(batch_log_likelihoods(Batch.of([model]), model.observe(obs))[0])


def log_likelihoods(model: HMM, obs: ObservationsLike) -> Floats:
    """log P(O) of each sequence."""
    observations = model.observe(obs)
    totals, evidence = _forward(Batch.of([model]), observations)
    return totals[0] + np.add.reduceat(evidence.step_peaks, observations.bounds[:-1])


def batch_log_likelihoods(batch: Batch, obs: Observations) -> Floats:
    """log P(O) under each model of the batch."""
    totals, evidence = _forward(batch, obs)
    return totals.sum(axis=1) + evidence.peak_totals()


def _forward(batch: Batch, obs: Observations) -> tuple[Floats, Evidence]:
    evidence = Evidence(batch.emission, batch.n_states, obs, batch.emission.read(obs))
    return forward_only(batch, evidence, rows=2).totals, evidence
