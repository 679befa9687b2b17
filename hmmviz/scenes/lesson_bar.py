"""The bar that runs a lesson above whichever page its step uses."""

from functools import partial

from markupsafe import Markup

from hmmviz.errors import HMMError
from hmmviz.figures.html import Content, Html, tag
from hmmviz.scenes import controls as ui
from hmmviz.scenes.context import Context
from hmmviz.teaching.lessons import Lesson, at_step, current_lesson, left

NO_PREDICTION = -1
POINTED = "outline:2.5px solid var(--second);outline-offset:3px;border-radius:6px"


def lesson_bar(context: Context) -> tuple[Html | None, dict[str, ui.Action]]:
    """The bar, and the keys that drive it. A presenter's clicker sends PageDown and PageUp."""
    leave = context.offer("leave lesson", left, "learn")
    try:
        lesson = current_lesson(context.workspace)
    except HMMError as error:
        return ui.message(str(error), ui.button("Leave the lesson", leave), kind="error"), {}
    return _bar(context, lesson, leave) if lesson else (None, {})


def _bar(context: Context, lesson: Lesson, leave: ui.Action) -> tuple[Html, dict[str, ui.Action]]:
    last = len(lesson.steps) - 1
    index = context.view.integer("lesson_step", 0, last)
    step, revealed = lesson.steps[index], "prediction" in context.view.settings
    setup = step.after if revealed else step.before

    def go(to: int, prediction: int | None = None) -> ui.Action:
        page = (lesson.steps[to].before if prediction is None else lesson.steps[to].after).page
        return context.offer(
            f"lesson {to} {prediction}", partial(at_step, step=to, prediction=prediction), page
        )

    onward = go(index, NO_PREDICTION) if not revealed else go(index + 1) if index < last else leave
    back = go(index if revealed else max(index - 1, 0))
    body: Content
    if revealed:
        guess = context.view.integer("prediction", NO_PREDICTION, len(step.choices) - 1)
        verdict = (
            "Right: "
            if guess == step.answer
            else ""
            if guess == NO_PREDICTION
            else "Not quite. The answer is: "
        )
        body = (
            ui.hint(step.question),
            tag("p", tag("b", verdict, step.choices[step.answer], ". "), step.reveal),
        )
    else:
        choices = (ui.button(choice, go(index, k)) for k, choice in enumerate(step.choices))
        body = tag("p", step.text), ui.row(tag("b", step.question), choices)
    title = ui.row(
        tag("h2", lesson.title, " ", tag("span.hint", f"step {index + 1} of {last + 1}")),
        ui.at_end(
            ui.button("Leave the lesson", leave, "quiet"),
            ui.button("Back", back, disabled=not (index or revealed)),
            ui.button(
                "Reveal" if not revealed else "Next" if index < last else "Finish",
                onward,
                "primary" * revealed,
            ),
        ),
    )
    rules = f"{_part(setup.point)}{{{POINTED}}}"
    rules += "".join(f"{_part(name)}{{filter:blur(9px)}}" for name in setup.cover)
    bar = tag(
        "section.stack.tight.message.good.lesson",
        title,
        body,
        tag("style", Markup(rules)),
        aria_label="Lesson",
        data_point=_part(setup.point),
        data_step=f"{index} {revealed}",
        aria_live="polite",
    )
    return bar, {"PageDown": onward, "PageUp": back}


def _part(name: str) -> str:
    return f'.scene :is([data-slot="{name}"],[data-key="{name}"])'
