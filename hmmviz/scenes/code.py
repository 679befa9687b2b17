"""A recursion as a few lines of NumPy, with this model filled in."""

from hmmviz.figures.html import Html, tag
from hmmviz.scenes.context import Context
from hmmviz.scenes.controls import at_end, choice, copy_button, row, stack
from hmmviz.teaching.snippets import snippet

FORMS = {"loops": "Loops", "vectorised": "Vectorised"}


def code_panel(context: Context, algorithm: str) -> Html:
    form = context.view.choice("form", FORMS)
    code = snippet(algorithm, form, context.model, context.sequence)
    switches = row(choice("form", FORMS, form, "Form"), at_end(copy_button("Copy code", code)))
    return stack(switches, tag("pre", code, tabindex=0))
