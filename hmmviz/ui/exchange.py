"""The route that takes a tab's actions and answers with what to show.

A Streamlit run would add about 40 ms to each edit, so one is asked for only when Streamlit has
work of its own: another page, or a dialog.
"""

from typing import Any
from weakref import WeakValueDictionary

from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from hmmviz.figures.html import to_json
from hmmviz.kernels.dispatch import PYTHON_WORK, prepare
from hmmviz.ui.actions import perform
from hmmviz.ui.panel import model_panel
from hmmviz.ui.session import Session
from hmmviz.ui.stage import staged

PATH = "/hmmviz/actions"
MOST_STATES_AHEAD = 16

# By their secrets, which reach a tab only over Streamlit's own connection.
SESSIONS: WeakValueDictionary[str, Session] = WeakValueDictionary()


async def exchange(request: Request) -> Response:
    session = SESSIONS.get(request.headers.get("hmmviz-secret", ""))
    if session is None:
        return Response(status_code=404)
    try:
        body = await run_in_threadpool(answer, session, await request.json())
    except Exception:
        await run_in_threadpool(session.save)
        raise
    return Response(body, media_type="application/json", background=BackgroundTask(_tidy, session))


def answer(session: Session, batch: dict[str, Any]) -> bytes:
    with session.lock:
        # After a restart, Streamlit gives the URL that the tab began with, not the one it has now.
        if session.handled is None and batch.get("workspace"):
            session.open(batch["workspace"], "")
        if batch["id"] != session.handled:  # a batch whose answer was lost is sent again
            session.handled = batch["id"]
            for action in batch["actions"]:
                perform(session, action)
        is_leaving = session.destination not in ("", session.page)
        if is_leaving or session.dialog not in ("", session.shown_dialog):
            return to_json({"rerun": True})
        session.destination = ""
        mid_gesture = any("gesture" in action for action in batch["actions"])
        return to_json({"stage": staged(session, mid_gesture), "panel": model_panel(session)})


def _tidy(session: Session) -> None:
    """Save; and if the data need compiled kernels, have them ready for a state more or fewer."""
    session.save()
    n, obs = session.workspace.model.n_states, session.workspace.observations
    if obs and obs.steps * (n + 3) > PYTHON_WORK and n <= MOST_STATES_AHEAD:
        for size in (n, n + 1, max(n - 1, 1)):
            prepare(size)
