"""A model counted from known states, and how well it finds them again."""

from typing import NamedTuple

from hmmviz.analysis import Confusion, confusion
from hmmviz.errors import ImpossibleSequenceError
from hmmviz.figures.html import Content, Html, tag
from hmmviz.figures.tables import parameter_tables, tint
from hmmviz.learning import baum_welch, fit_labelled
from hmmviz.learning.baum_welch import Progress
from hmmviz.learning.labelled import with_unknown
from hmmviz.model import HMM, Observations
from hmmviz.model.names import visible
from hmmviz.scenes import controls as ui
from hmmviz.scenes.context import Context
from hmmviz.scenes.fit.options import FAMILIES, Options, adopt_button, smoothing_of
from hmmviz.scenes.scene import Layer
from hmmviz.scenes.trouble import attempt

UNKNOWN = "(unseen)"
REFINEMENTS = 20
FEWEST_TO_HOLD_OUT = 5
MOST_STATES = 24


class Counted(NamedTuple):
    model: HMM
    seen: Confusion
    held_out: Confusion | None
    note: str = ""


def labelled_part(context: Context, base: Layer) -> Content:
    obs, options, view = context.observations, Options.of(context), context.view
    if obs.true_states is None:
        text = (
            "These observations have no true states. Open a file with a column of "
            "states or tags, or sample from the model."
        )
        return ui.message(text, ui.button("Open…", ui.act("dialog", name="open")))
    smoothing, refine = smoothing_of(context), view.flag("refine")
    controls = ui.row(
        ui.menu_field("Emissions", FAMILIES, options.family, ui.act("view", key="family")),
        ui.number_field("Add to every count", smoothing, ui.act("view", key="smoothing")),
        ui.toggle("Then refine with Baum-Welch", refine, ui.viewing(refine=not refine)),
    )

    def body() -> Content:
        inputs = obs, options, smoothing, refine
        result = context.memory.job("Counting", inputs, lambda progress: _count(*inputs, progress))
        scores = [
            ui.stat("Viterbi is right on", f"{result.seen.accuracy:.1%}", "of the steps counted")
        ]
        if result.held_out:
            scores.append(
                ui.stat(
                    "and on",
                    f"{result.held_out.accuracy:.1%}",
                    "of the last fifth, when that is held out",
                )
            )
        return [
            ui.row(ui.stats(scores), ui.at_end(adopt_button(context, result.model))),
            result.note and ui.hint(result.note),
            _confusion_table(
                result.held_out or result.seen, "held-out" if result.held_out else "all"
            ),
            tag("div.card.scroll", parameter_tables(result.model)),
        ]

    return controls, attempt(body)


def _count(
    obs: Observations, options: Options, smoothing: float, refine: bool, progress: Progress | None
) -> Counted:
    def learn(data: Observations, unknown: str | None) -> HMM:
        model = fit_labelled(
            data,
            None,
            smoothing,
            family=options.family,
            covariance=options.covariance,
            unknown=unknown,
        )
        return (
            baum_welch(model, data, REFINEMENTS, pseudocount=smoothing, progress=progress).model
            if refine
            else model
        )

    model = learn(obs, None)
    seen, cut = confusion(model, obs), len(obs) * 4 // 5
    if len(obs) < FEWEST_TO_HOLD_OUT:
        return Counted(model, seen, None)
    head, tail, note = obs.select(range(cut)), obs.select(range(cut, len(obs))), ""
    symbolic = options.family == "categorical"
    earlier = learn(head, UNKNOWN if symbolic else None)
    if symbolic:
        tail = with_unknown(tail, earlier, UNKNOWN)
        note = (
            "Held-out symbols never seen in counting are read as one symbol, which each "
            "state emits as often as it does those seen only once."
        )
    try:
        return Counted(model, seen, confusion(earlier, tail), note)
    except ImpossibleSequenceError:
        return Counted(
            model,
            seen,
            None,
            "Some held-out sequences are impossible. Add something to every count.",
        )


def _confusion_table(table: Confusion, steps: str) -> Html:
    names = (tag("th", visible(name, 6), scope="col") for name in table.states[:MOST_STATES])
    rows = [
        tag(
            "tr",
            tag("th", visible(label), scope="row"),
            (
                tag("td", f"{count:,}" if count else "·", style=tint(count / max(sum(counts), 1)))
                for count in counts[:MOST_STATES]
            ),
        )
        for label, counts in zip(table.labels[:MOST_STATES], table.counts.tolist(), strict=False)
    ]
    cut = f", first {MOST_STATES} states" * (len(table.states) > MOST_STATES)
    caption = tag("caption", tag("b", "Confusion"), f" on {steps} steps{cut}")
    head = tag("thead", tag("tr", tag("td", "true ╲ found"), names))
    return tag(
        "div.scroll",
        tag("table.matrix.compact.counts", caption, head, tag("tbody", rows)),
        tabindex=0,
    )
