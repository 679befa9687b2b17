"""The landscape: ℓ over two parameters, and where EM goes from any start."""

from collections.abc import Sequence

import numpy as np

from hmmviz.figures.bound import landscape_map
from hmmviz.figures.html import Html, joined, tag
from hmmviz.figures.theme import text
from hmmviz.learning.baum_welch import identical_states
from hmmviz.learning.climb import landscape, trajectory
from hmmviz.learning.dials import Dials
from hmmviz.model.freedom import Cell
from hmmviz.notation import counted, decimals, number
from hmmviz.scenes import controls as ui
from hmmviz.scenes.context import Context
from hmmviz.scenes.scene import Layer, Scene, cell_id
from hmmviz.scenes.why_em.naming import full_name, short_name

WORK = 2e9  # grid points × steps × (states + 2)²


def terrain_scene(context: Context, dials: Dials, heading: Html) -> Scene:
    model, view, memory = context.model, context.view, context.memory
    across = {
        cell_id(*cell): cell for cell in sorted(dials.cells, key=lambda cell: cell[0] != "emission")
    }
    first = across[view.choice("across", across)]
    up = {key: cell for key, cell in across.items() if cell[:2] != first[:2]}
    if not up:
        return Scene(
            joined(
                heading, ui.message("The landscape needs free parameters in two different rows.")
            )
        )
    cells = first, up[view.choice("up", up)]
    side = int(np.clip((WORK / dials.obs.steps / (model.n_states + 2) ** 2) ** 0.5, 20, 100))
    grid = memory.job(
        "Mapping ℓ", (dials, cells), lambda progress: landscape(dials, cells, side, progress)
    )
    start = _start(context, dials, cells, [(axis[0], axis[-1]) for axis in grid[:2]])
    trail, heights = memory.job(
        "Climbing",
        (dials, cells, start),
        lambda progress: trajectory(dials, cells, start, progress=progress),
    )

    base, names = Layer(), [full_name(model, cell) for cell in cells]
    picture = base.figure(
        "landscape",
        landscape_map(*grid, trail, [text(name, 60) for name in names]),
        "The log-likelihood over two parameters. Click to start EM there.",
        data_free=True,
        data_act=ui.act("view", key="launch"),
    )
    choosers = [
        ui.menu_field(
            label,
            {k: full_name(model, c) for k, c in options.items()},
            cell_id(*cell),
            ui.act("view", key=key, changes={"launch": None}),
        )
        for label, key, options, cell in (
            ("Across", "across", across, cells[0]),
            ("Up", "up", up, cells[1]),
        )
    ]
    end = ", ".join(
        f"{short_name(model, cell)} {number(value)}"
        for cell, value in zip(cells, trail[-1], strict=True)
    )
    summit, stuck = np.nanmax(grid[2]), identical_states(dials.at(cells, trail[-1]))
    verdict = (
        "That is as high as this map goes."
        if heights[-1] >= summit - 1e-3
        else "It has stalled on the symmetric ridge: identical states stay identical."
        if stuck
        else f"The map goes higher, to {decimals(summit, 2)}: EM only climbs the hill it starts on."
    )
    middle = float(np.mean(dials.span(first))) * 0.7
    is_pair = (first[0], first[2]) == (cells[1][0], cells[1][2]) and first[0] == "emission"
    side_panel = [
        choosers,
        ui.hint(
            "Only these two move. The rest of each row keeps its ratios. "
            "Click anywhere to start from there."
        ),
        ui.stats(ui.stat("ℓ from", decimals(heights[0])), ui.stat("to", decimals(heights[-1]))),
        tag("p", f"After {counted(len(trail) - 1, 'iteration')}: {end}. {verdict}"),
        ui.row(ui.button("Start with both equal", ui.viewing(launch=[middle, middle])))
        if is_pair
        else None,
    ]
    return Scene(joined(heading, ui.split(picture, side_panel, "330px")), base)


def _start(
    context: Context, dials: Dials, cells: Sequence[Cell], spans: Sequence[tuple[float, float]]
) -> list[float]:
    clicked = context.view.numbers("launch", 2)
    if clicked is None:
        return [dials.value(cell) for cell in cells]
    x, y = (float(np.clip(value, *span)) for value, span in zip(clicked, spans, strict=True))
    on_diagonal = spans[0] == spans[1] and abs(x - y) < 0.012 * (spans[0][1] - spans[0][0])
    return [x, x if on_diagonal else y]  # nobody can click exactly on a ridge
