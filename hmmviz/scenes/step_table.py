"""ξ at one step, as an N×N table whose rows sum to γ."""

import numpy as np
from markupsafe import Markup

from hmmviz.arrays import Floats
from hmmviz.figures.html import Content, Html, tag
from hmmviz.figures.tables import state_name, tint
from hmmviz.model.names import visible
from hmmviz.notation import number, share
from hmmviz.scenes.controls import act, hint, row, stack
from hmmviz.teaching.solution import Solution

MOST_STATES = 4


def step_table(solution: Solution, step: int) -> Html:
    posterior, name = solution.posterior, step + solution.origin
    when = "" if solution.obs.times is None else f" ({visible(str(solution.obs.times[step]), 20)})"
    title = tag(
        "h2",
        f"Step {name:,}{when} ",
        tag("span.hint", "shows ", visible(solution.obs.shown(step, 4))),
    )
    gamma = posterior.log_gamma_at(step)
    if step == solution.obs.steps - 1:
        shares = [
            (state_name(solution.model.states, i), f" {share(gamma[i])} ")
            for i in _likeliest(gamma)
        ]
        return stack(
            title,
            tag("p", "γ: ", shares),
            hint("No move follows the last step, so it has no ξ."),
            kind="tight",
        )
    xi = posterior.log_xi_at(np.array([step]))[0]
    note = "Each row of ξ sums to γ." + " Only the likeliest states are shown." * (
        len(xi) > MOST_STATES
    )
    return stack(title, _matrix(solution, step, xi, gamma, pickable=True), hint(note), kind="tight")


def product_panel(solution: Solution, step: int) -> Html:
    """γₜ(i)·γₜ₊₁(j) beside ξₜ(i, j), which course notes often take to be equal."""
    if solution.obs.steps < 2:
        return hint("ξ needs at least two steps.")
    step = min(step, solution.obs.steps - 2)
    xi = solution.posterior.log_xi_at(np.array([step]))[0]
    here, there = solution.posterior.log_gamma_at(slice(step, step + 2))
    product = here[:, None] + there
    apart = float(np.abs(np.exp(xi) - np.exp(product)).max())
    verdict = (
        "They agree here: given the observations, these two "
        "states are independent, as in a mixture."
        if apart < 1e-9
        else f"They differ by up to {number(apart, 2)}. The product treats the two states as "
        "independent given the observations. That holds in a "
        "mixture, where every row of A is the same."
    )
    t = step + solution.origin
    titles = (
        Markup("ξ<sub>{}</sub>(i, j)").format(t),
        Markup("γ<sub>{}</sub>(i) · γ<sub>{}</sub>(j)").format(t, t + 1),
    )
    tables = [
        stack(tag("h3", title), _matrix(solution, step, logs, here), kind="tight")
        for title, logs in zip(titles, (xi, product), strict=True)
    ]
    return stack(row(tables, style="gap:8px 36px"), hint(verdict))


def _likeliest(logs: Floats) -> list[int]:
    return sorted(np.argsort(-logs, kind="stable")[:MOST_STATES].tolist())


def _matrix(
    solution: Solution, step: int, logs: Floats, sums: Floats, pickable: bool = False
) -> Html:
    states = solution.model.states
    rows = _likeliest(sums)
    columns = rows if len(rows) == len(states) else _likeliest(logs.max(axis=0))

    def cell(value: float, table: str, *index: int) -> Html:
        action = act("pick", table=table, at=[step, *index]) if pickable else None
        return tag(
            "td",
            share(value, 2 if len(states) < 3 else 1),
            style=tint(np.exp(value)),
            data_act=action,
            tabindex=action and 0,
        )

    letters = 9 if len(states) < 3 else 6
    names: list[Content] = [visible(states[j], letters) for j in columns]
    head = tag(
        "tr", tag("td", "from ╲ to"), (tag("th", name, scope="col") for name in [*names, "= γ"])
    )
    body = [
        tag(
            "tr",
            tag("th", state_name(states, i, letters), scope="row"),
            (cell(logs[i, j], "xi", i, j) for j in columns),
            cell(sums[i], "gamma", i),
        )
        for i in rows
    ]
    return tag("div.scroll", tag("table.matrix.compact", tag("thead", head), tag("tbody", body)))
