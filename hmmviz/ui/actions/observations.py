"""Typing and sampling observations."""

from contextlib import suppress
from dataclasses import replace

from hmmviz.errors import HMMError
from hmmviz.limits import check_count
from hmmviz.model.edits import parse_whole_number
from hmmviz.model.text import parse_numbers, parse_symbols
from hmmviz.scenes import changes
from hmmviz.ui.actions.registry import action
from hmmviz.ui.session import Session, Typed


@action
def observe(session: Session, text: str, gesture: str | None = None) -> None:
    workspace = session.workspace
    try:
        obs = workspace.model.emission.parse(text) if text.strip() else None
    except HMMError as error:
        session.typed = Typed(text, workspace.observations, error)
        return
    session.commit(changes.with_observations(workspace, obs), gesture)
    session.typed = Typed(text, obs)


@action
def sample(session: Session, fields: dict[str, str]) -> None:
    steps = parse_whole_number(fields["steps"])
    check_count("steps", steps, least=1)
    session.commit(changes.sampled(session.workspace, steps).viewing(sample_steps=steps))


@action
def starter(session: Session) -> None:
    """Typed text is read again without the old model, whose symbols no longer decide."""
    workspace = session.workspace
    if (typed := session.current_text) and typed.text.strip():
        obs = parse_symbols(typed.text)
        with suppress(HMMError):
            obs = numbers if (numbers := parse_numbers(typed.text)).lengths.max() > 1 else obs
        workspace = replace(workspace, observations=obs)
    if workspace.observations:
        session.commit(changes.with_starter(workspace))
