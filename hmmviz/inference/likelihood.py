"""P(O), from a forward pass that keeps only its latest row."""

from functools import partial

import numpy as np

from hmmviz.arrays import Floats
from hmmviz.inference.evidence import Evidence, evidence_for_sweeps
from hmmviz.inference.meeting import Meeting
from hmmviz.inference.stretches import fills_two_stretches
from hmmviz.inference.sweeps import forward_only
from hmmviz.kernels.threads import run_all, worth_splitting
from hmmviz.model import HMM, Observations, ObservationsLike
from hmmviz.model.batch import Batch


def log_likelihood(model: HMM, obs: ObservationsLike) -> float:
    """log P(O), summed over the sequences; −inf if the model cannot produce them."""
    observations = model.observe(obs)
    if fills_two_stretches(model, observations):
        return Meeting(model, observations).log_likelihood
    return float(batch_log_likelihoods(Batch.of([model]), observations)[0])


def log_likelihoods(model: HMM, obs: ObservationsLike) -> Floats:
    """log P(O) of each sequence."""
    observations = model.observe(obs)
    totals, evidence = _forward(Batch.of([model]), observations)
    return totals[0] + np.add.reduceat(evidence.step_peaks, observations.bounds[:-1])


def batch_log_likelihoods(batch: Batch, obs: Observations) -> Floats:
    """log P(O) under each model of the batch."""
    totals, evidence = _forward(batch, obs)
    return evidence.log_likelihoods(totals)


def _forward(batch: Batch, obs: Observations) -> tuple[Floats, Evidence]:
    evidence = evidence_for_sweeps(batch, obs)
    run = partial(forward_only, batch, evidence, 2)
    if len(obs) == 1 or not worth_splitting(batch.n_states, obs.steps):
        return run(obs.bounds).totals, evidence
    _ = evidence.weights  # computed once, before the threads part
    middle = len(obs) // 2
    halves = run_all([partial(run, obs.bounds[: middle + 1]), partial(run, obs.bounds[middle:])])
    return np.hstack([half.totals for half in halves]), evidence
