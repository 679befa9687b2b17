"""What the controls do. Each action is a function of the session, named by its control."""

from typing import Any

from hmmviz.errors import HMMError
from hmmviz.ui.actions import cells, observations, pages, structure
from hmmviz.ui.actions.registry import ACTIONS
from hmmviz.ui.session import Problem, Session

__all__ = ["cells", "observations", "pages", "perform", "structure"]


def perform(session: Session, action: dict[str, Any]) -> None:
    """A refused action changes nothing, and its message is shown where it came from."""
    details = dict(action)
    name, place = details.pop("do"), details.pop("place", "stage")
    details.pop("replaces", None)
    if name != "poll":
        session.problem = None
    try:
        ACTIONS[name](session, **details)
    except HMMError as error:
        session.problem = Problem(place, str(error))
