"""Changes to a workspace that more than one control offers."""

from dataclasses import replace

import numpy as np

from hmmviz.analysis import Fix
from hmmviz.errors import HMMError
from hmmviz.inference.sampling import sample_sequences
from hmmviz.learning.starts import family_named, perturbed, random_start
from hmmviz.model import HMM, Observations
from hmmviz.model.workspace import Workspace
from hmmviz.teaching.lessons import LESSON_KEYS
from hmmviz.teaching.presets import PRESETS

# How the user likes to look at things outlives any one model.
PREFERENCES = ("from_one", "presenting", "scale", "table", *LESSON_KEYS)
PLACES = ("steps", "window", "pick", "own", "sequence", "iteration", "run")


def opened(current: Workspace, other: Workspace) -> Workspace:
    """Another workspace in place of this one."""
    kept = {key: current.view[key] for key in PREFERENCES if key in current.view}
    return replace(other, view=kept | dict(other.view), set_aside=current.set_aside)


def with_file(current: Workspace, saved: Workspace) -> Workspace:
    """A saved workspace as it was, unless a lesson is keeping the user's own: then that goes on."""
    return opened(current, saved) if current.set_aside else saved


def with_model(workspace: Workspace, model: HMM) -> Workspace:
    """Locks name cells by position, so they last only while the tables keep their shapes."""
    old, settings = workspace.model, workspace.settings
    fixed = tuple(c for c in settings.fixed if old.table(c[0]).shape == model.table(c[0]).shape)
    return replace(workspace, model=model, settings=replace(settings, fixed=fixed))


def with_new_model(workspace: Workspace, model: HMM) -> Workspace:
    """A model from elsewhere. A preset's observations that it cannot read give way to a sample."""
    result = replace(
        workspace, model=model, preset="", settings=replace(workspace.settings, fixed=())
    )
    return sampled(result, 20) if has_preset_data(workspace) and misfit(result) else result


def has_preset_data(workspace: Workspace) -> bool:
    preset, obs = PRESETS.get(workspace.preset), workspace.observations
    return bool(preset and obs and obs.shows_the_same(preset.workspace.observations))


def misfit(workspace: Workspace) -> str:
    """Why the model cannot read the observations, or "" if it can."""
    try:
        if workspace.observations:
            workspace.model.emission.read(workspace.model.observe(workspace.observations))
    except HMMError as error:
        return str(error)
    return ""


def with_observations(
    workspace: Workspace, obs: Observations | None, truth: HMM | None = None
) -> Workspace:
    return replace(workspace, observations=obs, truth=truth).viewing(**dict.fromkeys(PLACES))


def sampled(workspace: Workspace, steps: int, source: HMM | None = None) -> Workspace:
    model = source or workspace.model
    return with_observations(workspace, sample_sequences(model, steps), model)


def relearning(workspace: Workspace, steps: int) -> Workspace:
    """Observations from the model, and a model that has forgotten much of it."""
    start = perturbed(workspace.model, fixed=workspace.settings.fixed)
    return with_model(sampled(workspace, steps), start)


def with_fix(workspace: Workspace, fix: Fix) -> Workspace:
    if fix.model is not None:
        workspace = with_model(workspace, fix.model)
    if fix.pseudocount is not None:
        workspace = replace(
            workspace, settings=replace(workspace.settings, pseudocount=fix.pseudocount)
        )
    if fix.sample_steps is not None:
        workspace = sampled(workspace, fix.sample_steps, workspace.truth)
    return workspace.viewing(iteration=None)


def likely_family(obs: Observations) -> str:
    """Symbols, unless the values are numbers and too varied to be names."""
    if not obs.is_numeric:
        return "categorical"
    values = obs.values[obs.counts > 0]
    values = values[~np.isnan(values).all(axis=1)]
    if obs.width > 1 or (values % 1).any():
        return "gaussian"
    if len(values) <= 6:
        return "categorical"
    return "poisson" if values.min() >= 0 and np.median(values) < 100 else "gaussian"


def with_starter(workspace: Workspace, family: str = "", covariance: str = "diagonal") -> Workspace:
    """A first model for the workspace's observations, made from their own alphabet or range."""
    obs = workspace.observations
    assert obs is not None
    pooled = family_named(family or likely_family(obs)).pooled(obs, covariance)
    labels = obs.true_states.alphabet if obs.true_states else ()
    states = labels if 1 < len(labels) <= 64 else ("S1", "S2")
    model = random_start(pooled, obs, len(states), "sticky", seed=0).replace(states=states)
    settings = replace(workspace.settings, fixed=())
    return replace(workspace, model=model, settings=settings, preset="")
