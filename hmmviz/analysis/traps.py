"""What went wrong in a run of Baum-Welch, and what to try instead."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from hmmviz.analysis.findings import Finding, Fix, by_severity, named
from hmmviz.analysis.fit_checks import collapse, is_unused, too_little, unused
from hmmviz.analysis.measures import Measures
from hmmviz.analysis.model_checks import indices, removal
from hmmviz.analysis.repairs import open_zeros, smoothed
from hmmviz.learning import Training, baum_welch
from hmmviz.learning.baum_welch import stuck_together
from hmmviz.learning.starts import perturbed
from hmmviz.model import HMM, Categorical, Observations, ObservationsLike
from hmmviz.model.freedom import Fixed, count_parameters
from hmmviz.model.hmm import MATRICES
from hmmviz.model.names import listed
from hmmviz.notation import decimals

TRIAL_ITERATIONS = 6
TRIAL_MASS = 0.05


def training_traps(
    start: HMM, obs: ObservationsLike, training: Training, fixed: Fixed = ()
) -> list[Finding]:
    """The traps that this run fell into. A fix's model is one to start again from."""
    fixed = [fixed] if isinstance(fixed, str) else list(fixed)
    result = Measures(training.model, start.observe(obs))
    findings = [
        *_identical(start, training.model, fixed),
        *_stuck_zero(start, result.data, training, fixed),
        *_unseen(start, result.data, training.model),
        *too_little(count_parameters(start, fixed), result),
    ]
    if states := training.collapsed:
        findings.append(collapse(start, states, removal(start, states)))
    if states := indices(is_unused(result.occupancy, result.data.steps)):
        findings.append(unused(start, states, "warning", removal(start, states)))
    return by_severity(findings)


def _identical(start: HMM, trained: HMM, fixed: Fixed) -> Iterator[Finding]:
    if pair := stuck_together(start, trained):
        message = (
            f"Training cannot tell {named(start, pair)} apart. They are identical, so they get "
            "the same update at every iteration, and stay identical."
        )
        nudged = perturbed(start, seed=0, fixed=fixed)
        fix = None if nudged == start else Fix("Break the symmetry", nudged)
        yield Finding("identical-states", "warning", message, "emissions", pair, fix=fix)


def _stuck_zero(start: HMM, obs: Observations, run: Training, fixed: Fixed) -> Iterator[Finding]:
    """A zero is a trap only if a short trial without it does clearly better."""
    zeros = {matrix: cells for matrix, cells in open_zeros(start, fixed).items() if cells.any()}
    if not zeros:
        return
    carry_on = partial(
        baum_welch, obs=obs, max_iter=TRIAL_ITERATIONS, fixed=fixed, pseudocount=run.em.pseudocount
    )
    trial = carry_on(smoothed(run.model, TRIAL_MASS, fixed))
    grown = {matrix: trial.model.table(matrix) * cells for matrix, cells in zeros.items()}
    by_chance = 1 + sum((table > TRIAL_MASS / 5).sum() for table in grown.values()) / 2
    if trial.log_likelihood - run.log_likelihood <= by_chance:
        return
    if (gain := trial.log_likelihood - carry_on(run.model).log_likelihood) <= by_chance:
        return
    matrix = max(grown, key=lambda name: grown[name].max())
    row, column = np.argwhere(grown[matrix] == grown[matrix].max())[0].tolist()
    origin = "" if matrix == "start" else f" in row {listed([start.states[row]])}"
    message = (
        f"{MATRICES[matrix]} has a 0{origin} for {listed([start.headings(matrix)[column]])}, and "
        "training can never leave a 0: nothing is counted where nothing can happen. Without its "
        f"zeros, the model gains at least {decimals(gain, 1)} in log-likelihood."
    )
    states, fix = (column if matrix == "start" else row,), smoothed(start, TRIAL_MASS, fixed)
    yield Finding(
        "stuck-zero", "warning", message, "emissions" if matrix == "emission" else "diagram",
        states, fix=Fix("Smooth the zeros", fix),
    )  # fmt: skip


def _unseen(start: HMM, obs: Observations, trained: HMM) -> Iterator[Finding]:
    if not isinstance(emission := start.emission, Categorical):
        return
    fallen = ((emission.table > 0) & (trained.emission.table == 0)).any(axis=0)
    shown = emission.read(obs)[obs.counts > 0]
    fallen[shown[shown >= 0]] = False
    if symbols := [emission.symbols[k] for k in indices(fallen)]:
        message = (
            f"The observations never show {listed(symbols, 6)}, so training sets the probability "
            "to 0. The trained model would call any such observation impossible."
        )
        fix = Fix("Add a pseudocount of 0.1", pseudocount=0.1)  # more could swamp a short sequence
        yield Finding("unseen-symbol", "warning", message, "emissions", fix=fix)
