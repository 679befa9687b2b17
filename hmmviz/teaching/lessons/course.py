"""Moving through a lesson. The user's own workspace waits inside the lesson's."""

from dataclasses import replace

from hmmviz.model.workspace import Workspace
from hmmviz.teaching.lessons.lesson import LIBRARY, Lesson, resumed_lesson

LESSON_KEYS = ("lesson", "lesson_step", "prediction")


def current_lesson(workspace: Workspace) -> Lesson | None:
    """The view holds a lesson's name in the library, or else its whole text."""
    source = workspace.view.get("lesson")
    if not isinstance(source, str):
        return None
    return resumed_lesson(LIBRARY[source].read_text("utf-8") if source in LIBRARY else source)


def started(workspace: Workspace, source: str) -> Workspace:
    own = workspace.set_aside or left(workspace)
    return at_step(replace(workspace.viewing(lesson=source), set_aside=own), 0)


def at_step(workspace: Workspace, step: int, prediction: int | None = None) -> Workspace:
    """With a prediction, even −1 for none, the step's answer is revealed."""
    lesson = current_lesson(workspace)
    if lesson is None:
        return workspace
    setup = lesson.steps[step].before if prediction is None else lesson.steps[step].after
    kept = {key: workspace.view.get(key) for key in ("lesson", "presenting")}
    shown = setup.workspace.viewing(**kept, lesson_step=step, prediction=prediction)
    return replace(shown, set_aside=workspace.set_aside)


def left(workspace: Workspace) -> Workspace:
    own = workspace.set_aside or workspace.viewing(**dict.fromkeys(LESSON_KEYS))
    return own.viewing(presenting=workspace.view.get("presenting"))
