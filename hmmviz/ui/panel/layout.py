"""The panel's parts, from the preset down to the observations."""

from hmmviz.figures.html import Content, Html, joined, tag
from hmmviz.model import HMM, Categorical, Gaussian, Observations
from hmmviz.model.freedom import locked_cells
from hmmviz.model.hmm import MATRICES
from hmmviz.model.names import visible
from hmmviz.model.text import to_text
from hmmviz.notation import counted
from hmmviz.scenes import controls as ui
from hmmviz.scenes.changes import has_preset_data
from hmmviz.scenes.context import Context
from hmmviz.scenes.fit.options import FAMILIES, STRUCTURES
from hmmviz.teaching.presets import PRESETS
from hmmviz.ui.panel.matrix import MatrixEditor
from hmmviz.ui.session import Session

EDITABLE_STEPS = 3000
LISTED_SEQUENCES = 30


def model_panel(session: Session) -> Html:
    context = session.context()
    locked = locked_cells(context.model, context.workspace.settings.fixed)
    obs = context.workspace.observations
    columns = (obs.columns or ()) if obs else ()
    return joined(
        _preset(session),
        _tools(context),
        _sequence_chooser(obs, context.sequence_index) if obs else None,
        _problem(session, "panel"),
        [
            (
                MatrixEditor(context.model, name, locked[name], context.view, columns).html(),
                _problem(session, name),
            )
            for name in MATRICES
        ],
        _observations(session, context),
        _problem(session, "observations"),
    )


def _problem(session: Session, place: str) -> Html | None:
    problem = session.problem
    if problem is None or problem.place != place:
        return None
    cures = (ui.button(label, action) for label, action in problem.cures)
    return ui.message(problem.message, cures, kind=problem.kind, data_key="problem")


def _preset(session: Session) -> Html:
    workspace = session.workspace
    preset = PRESETS.get(workspace.preset)
    intact = preset and preset.workspace.model == workspace.model and has_preset_data(workspace)
    options = {key: each.title for key, each in PRESETS.items()}
    if not intact:
        options = {"": f"{preset.title}, edited" if preset else "Your own model"} | options
    chooser = ui.select(
        options, workspace.preset if intact else "", ui.act("preset"), aria_label="Preset"
    )
    history = tag(
        "div.choice",
        ui.button(
            "↶", ui.act("undo"), aria_label="Undo", title="Undo (Ctrl+Z)", disabled=not session.past
        ),
        ui.button(
            "↷",
            ui.act("redo"),
            aria_label="Redo",
            title="Redo (Ctrl+Shift+Z)",
            disabled=not session.future,
        ),
    )
    # The notice keeps its place once it no longer holds, so that the cells do not jump mid-drag.
    notice = (
        preset.notice
        if preset and intact and "lesson" not in workspace.view  # it could give the answer away
        else "Type in a cell, press ↑ or ↓, drag sideways, or paste a whole matrix."
    )
    credit = f"After {preset.after}" if preset and preset.after else None
    return tag(
        "section",
        tag("div.preset", chooser, history),
        tag("p.hint.notice", notice, title=credit),
        data_key="preset",
    )


def _tools(context: Context) -> Html:
    locking = context.view.flag("locking")
    return tag(
        "div.row.tools",
        ui.button("Open…", ui.act("dialog", name="open")),
        ui.button("Export…", ui.act("dialog", name="export")),
        ui.toggle(
            "Lock",
            locking,
            ui.viewing(locking=not locking),
            title="Choose parameters that training must not change",
        ),
        ui.at_end(ui.menu("More", _options(context.model, context.origin))),
        data_key="tools",
    )


def _options(model: HMM, origin: int) -> Content:
    emission, families, ends = model.emission, dict(FAMILIES), model.end is not None
    family = emission.family
    if isinstance(emission, Gaussian) and emission.width > 1:
        families["gaussian full"] = "Gaussian, full covariance"
        family += " full" * emission.is_full
    return [
        ui.button("Randomise", ui.act("randomise")),
        ui.menu_field("Emissions", families, family, ui.act("family")),
        ui.menu_field("Reshape A", {"": "Choose…"} | STRUCTURES, "", ui.act("structure")),
        ui.toggle("End probabilities", ends, ui.act("ending", wanted=not ends)),
        ui.toggle("Count steps from 1", bool(origin), ui.viewing(from_one=not origin)),
        ui.button("Present (P)", ui.viewing(presenting=True)),
    ]


def _observations(session: Session, context: Context) -> Html:
    obs, emission = context.workspace.observations, context.model.emission
    symbols = emission.symbols if isinstance(emission, Categorical) else ()
    text, placeholder = "", "One sequence a line. ? is a missing one."
    if (typed := session.current_text) and len(typed.text) <= 20 * EDITABLE_STEPS:
        text = typed.text
    elif obs and obs.steps <= EDITABLE_STEPS:
        text = context.memory.keep("text", (obs, symbols), lambda: to_text(obs, symbols))
    elif obs:
        opening = to_text(obs.cut([(0, min(70, int(obs.lengths[0])))]), symbols)
        placeholder = f"{visible(opening, 70)}\nToo long to edit here. Type to replace it."
    size = f": {counted(obs.steps, 'step')}" if obs else ""
    size += f", {len(obs):,} sequences" if obs and len(obs) > 1 else ""
    steps = context.view.integer("sample_steps", 1, 10**9, 20)
    sampler = tag(
        "form.row",
        tag("button", "Sample"),
        tag(
            "label",
            tag(
                "input",
                name="steps",
                value=str(steps),
                inputmode="numeric",
                aria_label="Steps to sample",
            ),
            "steps",
        ),
        data_act=ui.act("sample", place="observations"),
    )
    return tag(
        "section",
        tag("h2", "O ", tag("span.hint", "observations", size)),
        tag(
            "textarea",
            "\n" + text,
            rows=4,
            aria_label="Observations",
            placeholder=placeholder,
            spellcheck="false",
            data_observations=True,
        ),
        sampler,
        data_key="observations",
    )


def _sequence_chooser(obs: Observations, index: int) -> Html | None:
    action = ui.act("view", key="sequence", changes=dict.fromkeys(("pick", "own")))
    if len(obs) > LISTED_SEQUENCES:
        return ui.number_field("Show sequence", index, action)
    names = {str(s): visible(obs.names[s], 10) if obs.names else str(s) for s in range(len(obs))}
    return ui.menu_field("Show sequence", names, str(index), action) if len(obs) > 1 else None
