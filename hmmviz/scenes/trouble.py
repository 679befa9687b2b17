"""A refusal as a message, with the cures that fit it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from hmmviz.analysis import Finding, smoothed
from hmmviz.errors import HMMError, ImpossibleSequenceError, UnknownSymbolError
from hmmviz.figures.html import Content, Html, tag
from hmmviz.model.edits import with_symbols
from hmmviz.model.names import listed
from hmmviz.model.workspace import Workspace
from hmmviz.scenes import changes
from hmmviz.scenes.context import Change, Context, NoObservationsError, Unfinished
from hmmviz.scenes.controls import act, button, message


def trouble(context: Context, error: HMMError, stale: bool) -> Html:
    buttons = [
        button(label, context.offer(f"cure {k}", change))
        for k, (label, change) in enumerate(_cures(error).items())
    ]
    if changes.misfit(context.workspace):
        buttons.append(button("Build a model for these observations", act("starter")))
    return message((str(error), " The picture is out of date." * stale), buttons, kind="error")


def progress(unfinished: Unfinished) -> Html:
    job, done, total = unfinished.job, unfinished.done, unfinished.total
    bar = tag("progress", value=done or None, max=total or None, aria_label=job)
    return message(
        f"{job}…" + f" {done:,} of at most {total:,}" * bool(done),
        bar,
        button("Stop", act("stop", job=job)) if total else None,
        data_key="progress",
    )


def attempt(build: Callable[[], Content]) -> Content:
    """A part of a page whose controls must stay up while it is refused or unfinished."""
    try:
        return build()
    except HMMError as error:
        return message(str(error), kind="error")
    except Unfinished as unfinished:
        return progress(unfinished)


def finding_message(
    context: Context, finding: Finding, name: str, *more: Content, **attributes: object
) -> Html:
    fix = finding.fix
    cure = fix and button(fix.label, context.offer_result(name, partial(changes.with_fix, fix=fix)))
    return message(finding.message, cure, more, kind=finding.severity, role=None, **attributes)


def _cures(error: HMMError) -> dict[str, Change]:
    if isinstance(error, NoObservationsError):
        return {"Sample 20 steps": partial(changes.sampled, steps=20)}
    if isinstance(error, ImpossibleSequenceError):
        return {"Smooth the model's zeros": lambda w: changes.with_model(w, smoothed(w.model))}
    if isinstance(error, UnknownSymbolError):
        symbols = error.symbols
        return {
            f"Add {listed(symbols, 2)}": lambda w: changes.with_model(
                w, with_symbols(w.model, symbols)
            ),
            "Treat as missing": partial(_without, symbols=symbols),
        }
    return {}


def _without(workspace: Workspace, symbols: tuple[str, ...]) -> Workspace:
    obs = workspace.observations
    return replace(workspace, observations=obs and obs.renamed(dict.fromkeys(symbols)))
