"""The best paths, all paths of a tiny problem, and a path that the user draws."""

import math
from itertools import groupby

import numpy as np

from hmmviz.arrays import Ints
from hmmviz.figures import marks
from hmmviz.figures.html import Html, joined, tag
from hmmviz.figures.tables import plain_row, plain_table, state_name
from hmmviz.figures.timeline import Timeline
from hmmviz.inference import Path, score_path
from hmmviz.inference.top_paths import best_and_next
from hmmviz.notation import from_log
from hmmviz.scenes.context import Context
from hmmviz.scenes.controls import act, button, hint, number_field, prompt, row, stack, viewing
from hmmviz.scenes.scene import Layer
from hmmviz.scenes.trellis.lighting import Lighting
from hmmviz.teaching.solution import Solution

TINY = 32  # with no more paths than this, all are listed
MOST_PATHS = 50
MOST_NAMED = 10


def percent(log_share: float) -> str:
    return from_log(min(log_share, 0) + math.log(100), 3) + "%"


def path_names(states: tuple[str, ...], path: Ints, timeline: Timeline) -> Html:
    stop = min(timeline.stop, timeline.begin + MOST_NAMED)
    shown = path[timeline.begin : stop].tolist()
    runs = (
        [(i, len(list(run))) for i, run in groupby(shown)]
        if len(shown) > 5
        else [(i, 1) for i in shown]
    )
    letters = 14 if len(runs) <= 4 else 5
    names = [
        (state_name(states, i, letters), f"\N{NO-BREAK SPACE}×{count}" * (count > 1), " ")
        for i, count in runs
    ]
    return joined("… " * (timeline.begin > 0), names, "…" * (stop < len(path)))


def paths_panel(
    context: Context, lighting: Lighting, tables: list[str], base: Layer
) -> tuple[Html, dict[str, Layer]]:
    """The panel and its previews. The user's own path is marked on `base`."""
    solution, timeline = context.solution, lighting.trellis.timeline
    n, steps = context.model.n_states, solution.obs.steps
    is_tiny = steps * math.log(n) <= math.log(TINY) + 1e-9
    most = max(2, min(MOST_PATHS, 10**8 // steps))
    k = n**steps if is_tiny else context.view.integer("paths", 1, most, min(5, most))
    paths = context.memory.keep("paths", (solution, k), lambda: best_and_next(solution.best, k))
    total = solution.posterior.log_likelihood

    def drawn(path: Path, tone: str) -> dict[str, list[marks.Mark]]:
        nodes = [(t, int(path.path[t])) for t in range(timeline.begin, timeline.stop)]
        lit = [lighting.route(nodes, tone), *(lighting.ring(node, tone) for node in nodes)]
        return dict.fromkeys(tables, lit)

    def listed(name: str, path: Path, **attributes: object) -> Html:
        share = path.log_probability - total
        bar = tag("span.bar", style=f"--share:{100 * math.exp(min(share, 0)):.1f}%")
        names = joined(
            tag("span.muted", name, " "), path_names(context.model.states, path.path, timeline)
        )
        changed = np.flatnonzero(path.path != solution.best.path).tolist()
        if changed and steps > MOST_NAMED:
            more = f" and {len(changed) - 1:,} more" * (len(changed) > 1)
            names += tag("span.hint", f" differs at {timeline.name(changed[0])}{more}")
        return plain_row(names, from_log(path.log_probability), (percent(share), bar), **attributes)

    rows = [
        listed(f"{rank + 1}.", path, data_preview=rank, tabindex=0)
        for rank, path in enumerate(paths)
    ]
    if own := _own_path(context):
        base.marks |= drawn(own, marks.SECOND)
        rows.insert(0, listed("Yours:", own, aria_current="true"))
    if is_tiny:
        summed = math.fsum(math.exp(path.log_probability - total) for path in paths)
        impossible = f" ({k - len(paths)} more have probability 0)" * (len(paths) < k)
        cells = f"Sum{impossible}", from_log(total + math.log(summed)), "= P(O)"
        rows.append(tag("tr.total", (tag("td", cell) for cell in cells)))
    panel = stack(
        row(
            hint("Hover over a path to see it. ", prompt("Click nodes to draw your own.")),
            button("Clear mine", viewing(own=None), "quiet") if own else None,
            None if is_tiny else number_field("Paths", k, act("view", key="paths")),
        ),
        plain_table(["path", "P(O, path)", "share of P(O)"], rows),
        hint(_costs(solution)),
    )
    return panel, {
        str(rank): Layer(marks=drawn(path, marks.INK)) for rank, path in enumerate(paths)
    }


def _own_path(context: Context) -> Path | None:
    """Viterbi's path with the nodes that the user has clicked."""
    best, changed = context.solution.best, False
    path = best.path.copy()
    for step, state in context.view.mapping("own").items():
        if (
            step.isdecimal()
            and int(step[:12]) < len(path)
            and state in range(context.model.n_states)
        ):
            path[int(step)], changed = state, True
    return score_path(context.model, best.evidence, path) if changed else None


def _costs(solution: Solution) -> str:
    n, steps, ends = solution.model.n_states, solution.obs.steps, solution.model.end is not None
    log_paths = steps * math.log(n)
    brute = from_log(log_paths + math.log(2 * steps - 1 + ends))
    recursion = n + (steps - 1) * n * (n + 1) + n * ends
    return (
        f"Adding up all {from_log(log_paths)} paths one by one takes {brute} multiplications. "
        f"The forward recursion takes {recursion:,}."
    )
