"""Two models side by side, with their states matched."""

from dataclasses import replace

import numpy as np

from hmmviz.analysis import SideBySide, compare
from hmmviz.figures.html import Content, Html, tag
from hmmviz.figures.strips import path_strips
from hmmviz.figures.tables import parameter_table, parameter_tables
from hmmviz.figures.timeline import Timeline
from hmmviz.notation import decimals, number
from hmmviz.scenes import changes
from hmmviz.scenes import controls as ui
from hmmviz.scenes.context import Context
from hmmviz.scenes.scene import Layer


def rivals_part(context: Context, base: Layer) -> Content:
    workspace = context.workspace
    other = workspace.rival or workspace.truth
    keep = ui.button(
        "Keep the current model to compare with",
        context.offer("keep", lambda w: replace(w, rival=w.model)),
    )
    load = ui.button("Open a model…", ui.act("dialog", name="open"))
    if other is None:
        return ui.message("Keep this model and then change it, or open a second one.", keep, load)
    name = "Kept" if workspace.rival else "True"
    swap = context.offer_result(
        "swap", lambda w: replace(changes.with_model(w, other), rival=w.model)
    )
    inputs = context.model, other, workspace.observations
    both = context.memory.job("Comparing models", inputs, lambda _: compare(*inputs))
    differences = [
        parameter_table(both.first, matrix, values, write=_signed)
        for matrix, values in both.differences.items()
        if values is not None
    ]
    return [
        ui.row(keep, load, ui.button("Swap the two", swap)),
        _paths(context, both, name, base),
        ui.stack(
            tag("h2", f"{name} model, with its states matched to the current one's"),
            parameter_tables(both.second),
            kind="card",
        ),
        ui.stack(tag("h2", f"{name} minus current"), tag("div.matrices", differences), kind="card")
        if differences
        else None,
    ]


def _signed(value: float) -> str:
    return "+" * (value > 0) + number(value, 3) if abs(value) > 1e-12 else "0"


def _paths(context: Context, both: SideBySide, name: str, base: Layer) -> Html | None:
    if both.log_likelihoods is None:
        return None
    obs, (mine, theirs) = context.observations, both.paths
    scores = [
        ui.stat(f"{label} model's ℓ", decimals(score))
        for label, score in zip(("Current", name), both.log_likelihoods, strict=True)
    ]
    if mine is None or theirs is None or both.differing is None:
        return ui.stats(
            scores, ui.hint("A model that cannot produce the observations has no path.")
        )
    steps = slice(*obs.bounds[context.sequence_index :][:2])
    spare = both.partners < 0
    places = np.where(spare, both.first.n_states + np.cumsum(spare) - 1, both.partners)
    states = (
        *both.first.states,
        *(f"{state}′" for state, extra in zip(both.second.states, spare, strict=True) if extra),
    )
    paths = {"Current": mine[steps], name: places[theirs[steps]]}
    timeline = Timeline(context.sequence, origin=context.origin)
    strips = path_strips(
        paths, states, timeline, with_axis=True, differing=paths["Current"] != paths[name]
    )
    scores.append(
        ui.stat("▼ the paths differ at", f"{len(both.differing):,}", f"of {obs.steps:,} steps")
    )
    return ui.stack(ui.stats(scores), base.figure("rivals", strips, "The two Viterbi paths", True))
