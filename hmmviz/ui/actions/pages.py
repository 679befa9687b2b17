"""The controls of the pages."""

from dataclasses import replace
from typing import Any

from hmmviz.errors import HMMError
from hmmviz.limits import check_count
from hmmviz.model.edits import parse_number, parse_whole_number
from hmmviz.scenes.view import View
from hmmviz.teaching.lessons import current_lesson, started
from hmmviz.ui.actions.registry import action
from hmmviz.ui.session import Session


@action
def poll(session: Session) -> None:
    """Only draw again, because a job may have finished."""


@action
def view(
    session: Session,
    changes: dict[str, Any] | None = None,
    key: str | None = None,
    value: Any = None,
    at: list[float] | None = None,
    fields: dict[str, str] | None = None,
    page: str = "",
) -> None:
    """Make `changes`, and store under `key` what the control gave: a value, a point or a form."""
    given = {key: next((x for x in (value, at, fields) if x is not None), None)} if key else {}
    session.look(**(changes or {}) | given)
    session.destination = page or session.destination


@action
def pick(session: Session, table: str, at: list[int]) -> None:
    session.look(pick=[table, *at], panel=None)


@action
def draw(session: Session, at: list[int]) -> None:
    session.look(own={**View(session.workspace.view).mapping("own"), str(at[0]): at[1]})


@action
def entry(session: Session, cell: list[Any]) -> None:
    """Show how a new entry was counted, in the M-step that made it."""
    iteration, *_ = View(session.workspace.view).items("iteration") or [1]
    session.look(entry=cell, pace="apart", iteration=[iteration or 1, "M"])


@action
def setting(session: Session, name: str, value: str) -> None:
    number: Any = parse_whole_number(value) if name == "max_iter" else parse_number(value)
    if name == "max_iter":
        check_count("iterations", number)
    elif not 0 <= number < 1e100:
        raise HMMError(f"This setting must be 0 or more, not {value}.")
    workspace = session.workspace.viewing(iteration=None)
    session.commit(replace(workspace, settings=replace(workspace.settings, **{name: number})))


@action
def accept(session: Session, offer: str, page: str = "") -> None:
    if offer in session.offers:  # after a restart, the page may offer what this process never did
        session.commit(session.offers[offer](session.workspace))
        session.destination = page


@action
def lesson(session: Session, source: str) -> None:
    session.commit(started(session.workspace, source))
    running = current_lesson(session.workspace)
    session.destination = running.steps[0].before.page if running else ""


@action
def stop(session: Session, job: str) -> None:
    if job in session.memory.jobs:
        session.memory.jobs[job].stopping = True


@action
def again(session: Session, job: str) -> None:
    if job in session.memory.jobs:
        session.memory.jobs[job].dropped = True


@action
def dialog(session: Session, name: str) -> None:
    session.dialog = name
