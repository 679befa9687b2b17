"""Presets, states, symbols, and the form of the model."""

from contextlib import suppress
from dataclasses import replace

from hmmviz.errors import HMMError
from hmmviz.learning.starts import family_named, random_start, with_structure
from hmmviz.model import HMM, Categorical, Emission, Gaussian, Poisson, edits
from hmmviz.model.names import unused_name
from hmmviz.model.workspace import Workspace
from hmmviz.scenes.changes import opened, with_model
from hmmviz.teaching.presets import PRESETS
from hmmviz.ui.actions.registry import action, still_there
from hmmviz.ui.session import Session, Typed


def _set(session: Session, model: HMM) -> None:
    session.commit(with_model(session.workspace, model))
    _read_again(session)


def _read_again(session: Session) -> None:
    """Text typed before its symbols existed may now split into them."""
    if (typed := session.current_text) and typed.text.strip():
        with suppress(HMMError):
            obs = session.workspace.model.emission.parse(typed.text)
            session.workspace, session.typed = (
                replace(session.workspace, observations=obs),
                Typed(typed.text, obs),
            )


@action
def preset(session: Session, value: str) -> None:
    if value in PRESETS:
        session.commit(opened(session.workspace, PRESETS[value].workspace))


@action
def add_state(session: Session) -> None:
    model = session.workspace.model
    _set(session, edits.resized(model, [*model.states, unused_name(model.states, "S")]))


@action
def remove_state(session: Session, index: int) -> None:
    model = session.workspace.model
    _set(session, edits.without_state(model, still_there(index, model.n_states)))


@action
def rename_state(session: Session, index: int, value: str) -> None:
    workspace, states = session.workspace, list(session.workspace.model.states)
    old, states[index] = states[still_there(index, len(states))], value.strip()
    workspace = with_model(workspace, workspace.model.replace(states=states))
    if (obs := workspace.observations) and obs.true_states:
        obs = replace(obs, true_states=obs.true_states.renamed({old: states[index]}))
    session.commit(replace(workspace, observations=obs))


@action
def add_symbol(session: Session) -> None:
    model = session.workspace.model
    if isinstance(model.emission, Categorical):
        _set(session, edits.with_symbols(model, [unused_name(model.emission.symbols, "x")]))


@action
def remove_symbol(session: Session, index: int) -> None:
    model = session.workspace.model
    if isinstance(model.emission, Categorical):
        _set(session, edits.without_symbol(model, still_there(index, len(model.emission.symbols))))


@action
def rename_symbol(session: Session, index: int, value: str) -> None:
    """The observations follow, and so does the model that they were sampled from."""
    workspace, new = session.workspace, value if value == " " else value.strip()
    symbols = workspace.model.emission.headings
    old = symbols[still_there(index, len(symbols))]

    def renamed(model: HMM) -> HMM:
        if not isinstance(model.emission, Categorical):
            return model
        names = [new if name == old else name for name in model.emission.symbols]
        return model.replace(emission=Categorical(model.emission.table, names))

    obs, model = workspace.observations, renamed(workspace.model)
    if obs and obs.width == 1 and old in obs.alphabet:
        obs = obs.renamed({old: new})
    truth = (
        workspace.truth
        if workspace.truth and new not in workspace.truth.emission.headings
        else None
    )
    session.commit(
        replace(workspace, model=model, observations=obs, truth=truth and renamed(truth))
    )
    _read_again(session)


@action
def structure(session: Session, value: str) -> None:
    if value:
        _set(session, with_structure(session.workspace.model, value))


@action
def ending(session: Session, wanted: bool) -> None:
    _set(session, edits.with_end(session.workspace.model, wanted))


@action
def family(session: Session, value: str) -> None:
    """`value` is a family, or "gaussian full"."""
    name, _, covariance = value.partition(" ")
    emission = _first_emission(session.workspace, name, covariance or "diagonal")
    session.commit(
        with_model(session.workspace, session.workspace.model.replace(emission=emission))
    )


def _first_emission(workspace: Workspace, name: str, covariance: str) -> Emission:
    """Spread over the observations if they suit the family."""
    n, obs, current = workspace.model.n_states, workspace.observations, workspace.model.emission
    if isinstance(current, Gaussian) and name == "gaussian" and current.width > 1:
        spread = current.matrices if covariance == "full" else current.moments[1] ** 2
        return Gaussian(current.means, spread)
    if obs:
        with suppress(HMMError):
            return random_start(
                family_named(name).pooled(obs, covariance), obs, n, "full", 0
            ).emission
    if name == "categorical":
        return Categorical([[(i + 1) / (n + 1), 1 - (i + 1) / (n + 1)] for i in range(n)], "ab")
    return (
        Poisson([2 + 5 * i for i in range(n)])
        if name == "poisson"
        else Gaussian(range(0, 3 * n, 3), [1] * n)
    )
