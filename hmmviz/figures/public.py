"""The pictures as Plotly figures. `window` is (first step, step after the last)."""

from typing import TYPE_CHECKING

import orjson

from hmmviz.errors import HMMError
from hmmviz.figures import bound, curves, heatmaps
from hmmviz.figures.diagram import diagram
from hmmviz.figures.html import to_json
from hmmviz.figures.lattice import MOST_STEPS, NUMBERED_STEPS, Trellis, left_margin
from hmmviz.figures.moves import moves_in
from hmmviz.figures.theme import Spec
from hmmviz.figures.timeline import Timeline
from hmmviz.learning import Fit, Training
from hmmviz.learning import climb as climbing
from hmmviz.learning.dials import Dials
from hmmviz.learning.em_step import EM
from hmmviz.model import HMM, ObservationsLike
from hmmviz.model.freedom import Cell, Fixed
from hmmviz.teaching.solution import SCALES, Solution

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Window = tuple[int, int] | None


def trellis(
    model: HMM,
    obs: ObservationsLike,
    table: str = "alpha",
    scale: str = "raw",
    window: Window = None,
    origin: int = 0,
) -> "Figure":
    """α, β or δ ("alpha", "beta", "delta"); "raw", "normalised" or "log". At most 60 steps."""
    if table not in ("alpha", "beta", "delta") or scale not in SCALES:
        raise HMMError("The table is alpha, beta or delta, and the scale raw, normalised or log.")
    solution = Solution(model, model.observe(obs), origin)
    timeline = Timeline(
        solution.obs, window or (0, NUMBERED_STEPS), origin, left_margin(model.states)
    )
    if timeline.size > MOST_STEPS:
        raise HMMError(f"A trellis shows at most {MOST_STEPS} steps. For more, draw gamma.")
    return _figure(Trellis(solution, timeline).figure(table, scale))


def gamma(model: HMM, obs: ObservationsLike, window: Window = None, origin: int = 0) -> "Figure":
    """γ over time, with the Viterbi path."""
    solution, timeline = _over_time(model, obs, window, origin)
    return _figure(heatmaps.gamma_map(solution.posterior, solution.best.path, timeline))


def xi(model: HMM, obs: ObservationsLike, window: Window = None, origin: int = 0) -> "Figure":
    """ξ over time, one row for each pair of states."""
    solution, timeline = _over_time(model, obs, window, origin)
    moves = moves_in(solution.posterior, timeline)
    return _figure(heatmaps.xi_map(solution.posterior, timeline, moves))


def state_diagram(model: HMM) -> "Figure":
    return _figure(diagram(model))


def likelihood_curve(training: Training) -> "Figure":
    """The objective at each iteration of a `baum_welch` result."""
    return _figure(curves.training_curve(training, height=300))


def restarts(fit: Fit) -> "Figure":
    """The climb of every run of a `fit` result."""
    return _figure(curves.restart_curves(fit))


def climb(
    model: HMM,
    obs: ObservationsLike,
    along: Cell | str | None = None,
    iteration: int = 0,
    fixed: Fixed = (),
) -> "Figure":
    """ℓ and EM's bound along a cell such as ("transition", 0, 1), or along EM's own "step"."""
    dials = Dials(model, model.observe(obs), fixed := tuple(fixed))
    if not dials.cells or along not in (None, "step", *dials.cells):
        raise HMMError(
            f"{along!r} is not a free parameter. Try “step”, or one of {dials.cells[:4]}."
        )
    cell = None if isinstance(along, str) else along or dials.cells[0]
    rungs = climbing.climb(dials, cell, EM(model, dials.obs, fixed))
    title = f"{cell[0]}[{cell[1]}, {cell[2]}]" if cell else "along the step"
    return _figure(bound.climb_curves(rungs, min(iteration, len(rungs) - 1), True, title))


def _over_time(
    model: HMM, obs: ObservationsLike, window: Window, origin: int
) -> tuple[Solution, Timeline]:
    solution = Solution(model, model.observe(obs), origin)
    return solution, Timeline(solution.obs, window, origin, heatmaps.left_margin(model.states))


def _figure(spec: Spec) -> "Figure":
    from plotly.graph_objects import Figure  # slow, and the app does without it

    return Figure(orjson.loads(to_json(spec))).update_layout(template="none")
