"""Draw a page's scene. If it cannot be drawn, the last good one stays up, marked as out of date."""

from hmmviz.errors import HMMError
from hmmviz.figures.html import Content, Html, joined, tag
from hmmviz.model.workspace import PAGES
from hmmviz.scenes import controls as ui
from hmmviz.scenes.context import Unfinished
from hmmviz.scenes.lesson_bar import lesson_bar
from hmmviz.scenes.scene import Scene
from hmmviz.scenes.trouble import progress, trouble
from hmmviz.ui.session import Session


def staged(session: Session, mid_gesture: bool) -> dict[str, object]:
    """What the browser needs to show the page."""
    context, failure = session.context(), None
    session.memory.begin_drawing(mid_gesture)
    try:
        if (typed := session.current_text) and typed.error:
            raise typed.error.with_traceback(None)
        session.scenes = {session.page: session.draw(context)}
    except HMMError as error:
        failure = trouble(context, error, stale=session.page in session.scenes)
    except Unfinished as unfinished:
        failure = progress(unfinished)
    presenting = context.view.flag("presenting")
    lesson, lesson_keys = lesson_bar(context)
    # An out-of-date scene keeps its offers, which then refuse. Otherwise only this drawing's hold.
    session.offers = (session.offers if failure else {}) | context.offers
    shortcuts = {"p": ui.viewing(presenting=not presenting)} | lesson_keys
    if presenting:
        shortcuts |= {str(k + 1): ui.act("view", page=page) for k, page in enumerate(PAGES)}
        shortcuts["Escape"] = shortcuts["p"]
    return {
        "id": session.address,
        "scene": session.scenes.get(session.page) or Scene(Html()),
        "banner": joined(
            _presenting_keys() if presenting else None,
            lesson,
            session.unsaved and ui.message(session.unsaved, kind="error"),
            _problem(session),
            map(_cut_short, session.memory.cut_short),
            failure,
        ),
        "stale": failure is not None,
        "waiting": session.memory.waiting,
        "presenting": presenting,
        "shortcuts": shortcuts,
    }


def _problem(session: Session) -> Content:
    problem = session.problem
    return (
        ui.message(problem.message, kind="error") if problem and problem.place == "stage" else None
    )


def _cut_short(job: str) -> Html:
    again = ui.button("Run again", ui.act("again", job=job))
    return ui.message(f"{job} was stopped early, so this is unfinished.", again, kind="warning")


def _presenting_keys() -> Html:
    keys = f"1–{len(PAGES)}: pages · M: model · ← →: step · space: play"
    return tag(
        "div.row.keys", ui.hint(keys), ui.button("Leave (P)", ui.viewing(presenting=None), "quiet")
    )
