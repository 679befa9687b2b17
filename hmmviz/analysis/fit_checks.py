"""Faults that show against the observations, found exactly."""

from collections.abc import Iterator

import numpy as np

from hmmviz.analysis.column_order import swapped_columns
from hmmviz.analysis.findings import Finding, Fix, Severity, named
from hmmviz.analysis.measures import Measures
from hmmviz.analysis.model_checks import indices, reachable, removal
from hmmviz.analysis.repairs import smoothed
from hmmviz.analysis.simulation_checks import check_against_simulations, in_column
from hmmviz.arrays import Bools, Floats, Ints
from hmmviz.errors import ImpossibleSequenceError
from hmmviz.model import HMM, Categorical, Gaussian
from hmmviz.model.freedom import count_parameters
from hmmviz.model.names import listed
from hmmviz.notation import counted, decimals

FALSE_ALARMS = 0.001  # at most, for each check on a right model
FEWEST_STEPS = 20  # fewer say nothing about the fit as a whole
VALUES_PER_PARAMETER = 3
MOST_SAMPLED = 100_000
WORST_STEPS = 20
RANKED_STEPS = 20_000
LEAST_DRIFT = 0.02  # long data expose any model; a smaller miss is not worth a warning


def check_fit(measures: Measures) -> Iterator[Finding]:
    model, obs = measures.model, measures.data
    try:
        _ = measures.posterior
    except ImpossibleSequenceError as error:
        cure = smoothed(model)
        fix = None if cure == model else Fix("Smooth the zeros", cure)
        steps = ((error.sequence, error.step),)
        yield Finding("impossible-observations", "error", str(error), "diagram", (), steps, fix)
        return
    if not measures.observed.any():
        return
    if finding := swapped_columns(measures, FALSE_ALARMS):
        yield finding
        return  # any other fault would follow from this one
    if states := tuple(_collapsed(measures)):
        yield collapse(model, states, removal(model, states))
    if states := indices(is_unused(measures.occupancy, obs.steps) & reachable(model)):
        paths = measures.simulations.paths
        expected = any((paths == state).any(axis=1).all() for state in states)
        yield unused(model, states, "warning" if expected else "note", removal(model, states))
    yield from _outliers(measures)
    if measures.observed.sum() >= FEWEST_STEPS:
        yield from check_against_simulations(measures)
        yield from _residuals(measures)
        yield from _memory(measures)
        for finding in too_little(count_parameters(model), measures):
            text = f"{finding.message} If the model came from these data, check it on others."
            yield finding._replace(message=text, fix=None)


def _collapsed(measures: Measures) -> Iterator[int]:
    """A wild outlier makes every variance look tiny, so a state's own values must bear it out."""
    emission, obs = measures.model.emission, measures.data
    if not isinstance(emission, Gaussian):
        return
    for state in indices(emission.collapsed(obs.numbers, obs.float_counts[None])):
        away = obs.numbers[obs.codes] - emission.moments[0][state]
        weights = measures.posterior.gamma[:, state] * ~np.isnan(away).any(axis=1)
        away = np.nan_to_num(away) * np.sqrt(weights)[:, None]
        scores = np.linalg.solve(np.linalg.cholesky(emission.matrices[state]), away.T)
        if np.linalg.svd(scores, compute_uv=False)[-1] <= 0.01 * np.sqrt(weights.sum()):
            yield state


def collapse(model: HMM, states: tuple[int, ...], fix: Fix | None) -> Finding:
    message = (
        f"The variance of {named(model, states)} has collapsed onto a few equal values. "
        "That makes the likelihood as high as you like, and explains nothing."
    )
    return Finding("collapsed-variance", "error", message, "emissions", states, fix=fix)


def is_unused(occupancy: Floats, steps: int) -> Bools:
    return occupancy < min(0.5 / steps, 0.01 / len(occupancy))


def unused(model: HMM, states: tuple[int, ...], severity: Severity, fix: Fix | None) -> Finding:
    message = (
        f"These observations leave {named(model, states)} unused, "
        "so they say nothing about the parameters there."
    )
    return Finding("unused-state", severity, message, "occupancy", states, fix=fix)


def _outliers(measures: Measures) -> Iterator[Finding]:
    obs, seen = measures.data, np.flatnonzero(measures.observed)
    order = np.argpartition(-measures.step_surprises[seen], min(WORST_STEPS, len(seen)) - 1)
    worst = seen[order[:WORST_STEPS]]
    worst = worst[np.lexsort((worst, -measures.step_surprises[worst]))]
    flagged = worst[_rarity(measures, worst) * len(seen) < FALSE_ALARMS].tolist()
    if flagged:
        first, more = flagged[0], len(flagged) - 1
        least = "at least " * (len(flagged) == WORST_STEPS)
        message = (
            f"{listed([obs.shown(first)])} at {obs.place(first)} is far too unlikely under this "
            f"model{f', as with {least}' + counted(more, 'other step') if more else ''}. "
            "Check the data there, or allow for it with another state."
        )
        steps = tuple(map(obs.locate, flagged))
        yield Finding("surprising-steps", "warning", message, "surprise", steps=steps)


def _rarity(measures: Measures, steps: Ints) -> Floats:
    """An upper bound on the chance of a step as odd as each of these, given those before it."""
    model, posterior = measures.model, measures.posterior
    if isinstance(model.emission, Categorical):
        return np.exp(-measures.step_surprises[steps]) * len(model.emission.symbols)
    width, tails = measures.data.width, np.ones((len(steps), model.n_states))
    for column in range(width):
        below, up_to = measures.cumulative(steps, column)
        tails = np.fmin(tails, 2 * width * np.minimum(up_to, 1 - below))
    return model.n_states * (np.exp(posterior.log_predicted_at(steps)) * tails).sum(axis=1)


def _residuals(measures: Measures) -> Iterator[Finding]:
    """Each value's rank in its forecast is uniform, which the DKW inequality tests."""
    if isinstance(measures.model.emission, Categorical):
        return
    obs, rng = measures.data, np.random.default_rng(0)
    steps = np.arange(0, obs.steps, 1 + obs.steps * obs.width // RANKED_STEPS)
    weights = np.exp(measures.posterior.log_predicted_at(steps))
    for column in range(obs.width):
        below, up_to = ((weights * x).sum(axis=1) for x in measures.cumulative(steps, column))
        ranks = below + rng.random(len(steps)) * (up_to - below)  # a count spans a range of ranks
        if not (n := len(ranks := np.sort(ranks[~np.isnan(ranks)]))):
            continue
        drift = np.abs(ranks - (np.arange(n) + 0.5) / n).max()
        if drift > max(np.sqrt(np.log(2 * obs.width / FALSE_ALARMS) / (2 * n)), LEAST_DRIFT):
            message = (
                f"The values{in_column(obs, column)} {_describe(ranks, drift)} "
                "the model forecasts from the steps before them."
            )
            yield Finding("residuals", "warning", message, "residuals", column=column)
            return


def _describe(ranks: Floats, drift: float) -> str:
    shift, spread = ranks.mean() - 0.5, np.abs(ranks - 0.5).mean() - 0.25
    if abs(shift) > drift / 3:
        return f"tend to be {'higher' if shift > 0 else 'lower'} than"
    if abs(spread) > drift / 4:
        return f"scatter {'more' if spread > 0 else 'less'} than"
    return "are not distributed as"


def _memory(measures: Measures) -> Iterator[Finding]:
    if measures.model.n_states > 1 and not measures.model.mixture and measures.memory_gain < 1:
        message = (
            "The order of the observations hardly helps this model: its gain in log-likelihood "
            f"over the same states with no memory is {decimals(measures.memory_gain, 1)}."
        )
        yield Finding("no-memory", "note", message, "autocorrelation")


def too_little(parameters: int, result: Measures) -> Iterator[Finding]:
    steps = int(result.observed.sum())
    if steps * result.data.width < VALUES_PER_PARAMETER * parameters:
        message = (
            f"{counted(steps, 'observation')} cannot pin down "
            f"{counted(parameters, 'free parameter')}, so a model "
            "fitted to them only memorises them."
        )
        wanted = int(np.clip(round(30 * parameters, -2), 300, MOST_SAMPLED))
        fix = Fix(f"Use {wanted:,} sampled steps instead", sample_steps=wanted)
        yield Finding("too-little-data", "note", message, "occupancy", fix=fix)
