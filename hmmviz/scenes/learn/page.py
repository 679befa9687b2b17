"""Guided lessons, exercises, and "where is my mistake?"."""

from functools import cache

from hmmviz.figures.html import Content, joined, tag
from hmmviz.scenes import controls as ui
from hmmviz.scenes.context import Context
from hmmviz.scenes.learn.exercises import exercises_part
from hmmviz.scenes.learn.mistakes import mistakes_part
from hmmviz.scenes.scene import Scene
from hmmviz.teaching.lessons import LIBRARY
from hmmviz.teaching.lessons.lesson import heading

TITLES = {"lessons": "Lessons", "exercises": "Exercises", "mistakes": "Where is my mistake?"}
QUESTIONS = {
    "lessons": "Five minutes each, on the live pages",
    "exercises": "Work one by hand, and have it marked",
    "mistakes": "Check a table from paper or from your code",
}


def learn_scene(context: Context) -> Scene:
    panel = context.view.choice("learn_panel", TITLES)
    part = {"lessons": _lessons_part, "exercises": exercises_part, "mistakes": mistakes_part}[panel]
    return Scene(
        joined(
            ui.heading(QUESTIONS[panel], ui.choice("learn_panel", TITLES, panel, "Activity")),
            part(context),
        )
    )


@cache
def _catalogue() -> dict[str, tuple[str, str]]:
    return {name: heading(path.read_text("utf-8")) for name, path in LIBRARY.items()}


def _lessons_part(context: Context) -> Content:
    cards = [
        ui.button(
            (tag("b", f"{k}. {title}"), tag("span.hint", summary)),
            ui.act("lesson", source=name),
            "card",
        )
        for k, (name, (title, summary)) in enumerate(_catalogue().items(), start=1)
    ]
    return [
        tag("div.cards", cards),
        ui.row(
            ui.hint(
                "Your own model and observations wait for you, and come back when the lesson ends."
            ),
            ui.at_end(ui.button("Write or load a lesson…", ui.act("dialog", name="lesson"))),
        ),
    ]
