"""The explanation panel, and the cells of the model panel that its terms come from."""

from collections.abc import Callable

from hmmviz.figures.formula import arithmetic_html, arithmetic_latex, term_colour
from hmmviz.figures.html import Html, tag
from hmmviz.model import Categorical
from hmmviz.scenes.controls import copy_button, stack
from hmmviz.scenes.scene import cell_id
from hmmviz.teaching.expression import Arithmetic, Term, terms
from hmmviz.teaching.solution import Solution


def explanation(arithmetic: Arithmetic, paint: Callable[[Term], str] | None = None) -> Html:
    copy = copy_button("Copy LaTeX", arithmetic_latex(arithmetic))
    return stack(
        arithmetic_html(arithmetic, paint),
        tag("div.row.caption", tag("p.hint", arithmetic.meaning), copy),
        kind="tight",
    )


def lit_cells(arithmetic: Arithmetic, solution: Solution) -> dict[str, str]:
    cells = {}
    for term in terms(arithmetic.expression):
        if term.source and term.source.table in ("start", "transition"):
            cells[cell_id(term.source.table, *term.source.index)] = term_colour(term)
        elif term.source and term.source.table == "emitted":
            step, state = term.source.index
            for column in _columns_behind(solution, step):
                cells[cell_id("emission", state, column)] = term_colour(term)
    return cells


def _columns_behind(solution: Solution, step: int) -> list[int]:
    emission = solution.model.emission
    if not isinstance(emission, Categorical):
        return list(range(len(emission.headings)))
    column = emission.alphabet.find(solution.obs.shown(step))
    return [] if column is None else [column]
