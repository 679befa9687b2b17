"""Does this model make sense, and does it fit?"""

import math

from hmmviz.analysis import Examination, Finding
from hmmviz.analysis.fit_checks import FEWEST_STEPS
from hmmviz.figures.html import Content, Html, joined
from hmmviz.model.freedom import count_parameters
from hmmviz.notation import decimals
from hmmviz.scenes import controls as ui
from hmmviz.scenes.check.pictures import Pictures, open_step
from hmmviz.scenes.check.rivals import rivals_part
from hmmviz.scenes.context import Context
from hmmviz.scenes.scene import Layer, Scene
from hmmviz.scenes.trouble import finding_message

TITLES = {"findings": "This model", "rivals": "Two models"}
FIRST_FINDINGS = 3


def check_scene(context: Context) -> Scene:
    base, panel = Layer(), context.view.choice("check_panel", TITLES)
    heading = ui.heading(
        "Does this model make sense, and does it fit?",
        ui.choice("check_panel", TITLES, panel, "Subject"),
    )
    return Scene(
        joined(heading, (rivals_part if panel == "rivals" else _findings_part)(context, base)), base
    )


def _examined(context: Context) -> Examination:
    model, obs = context.model, context.workspace.observations
    if obs:
        model.emission.read(obs)

    def examine(_: object) -> Examination:
        exam = Examination(model, obs)
        _ = exam.findings
        return exam

    return context.memory.job("Checking", (model, obs), examine)


def _findings_part(context: Context, base: Layer) -> Content:
    exam, view = _examined(context), context.view
    total = float(exam.sequence_scores.log_likelihoods.sum()) if exam.obs else -math.inf
    pictures = Pictures(context, exam, base, has_fit=total > -math.inf)
    titles, findings = pictures.available(), exam.findings
    faults = [finding for finding in findings if finding.severity != "note"]
    usual = faults[0].picture if faults else "surprise"
    shown = view.choice("picture", titles, usual if usual in titles else None)
    listed = findings if view.flag("all_findings") else findings[:FIRST_FINDINGS]
    scores = [
        ui.stat(
            "free parameters",
            f"{count_parameters(context.model, context.workspace.settings.fixed):,}",
        )
    ]
    if pictures.has_fit:
        gain = ui.stat("gain over a model with no memory", decimals(exam.memory_gain, 2))
        scores = [ui.stat("log P(O)", decimals(total)), gain, *scores]
    return [
        ui.stats(scores),
        ui.stack(
            None if faults else ui.message(_clean_bill(exam), kind="good"),
            [_finding(context, pictures, finding, k) for k, finding in enumerate(listed)],
            ui.row(
                ui.button(
                    f"Show {len(findings) - len(listed)} more",
                    ui.viewing(all_findings=True),
                    "quiet",
                )
            )
            if len(listed) < len(findings)
            else None,
            data_key="findings",
            style="gap:5px",
        ),
        ui.stack(ui.tabs("picture", titles, shown), getattr(pictures, shown)(), data_key="picture"),
    ]


def _clean_bill(exam: Examination) -> str:
    text = "A clean bill: nothing is wrong with the model."
    if not exam.obs:
        return text
    if exam.obs.steps < FEWEST_STEPS or any(f.kind == "too-little-data" for f in exam.findings):
        return f"{text} The observations are too few to test its fit."
    if (tested := exam.simulations.steps) < exam.obs.steps:
        return f"{text} It fits the first {tested:,} steps, which is as far as simulations go."
    return f"{text} It fits these observations."


def _finding(context: Context, pictures: Pictures, finding: Finding, index: int) -> Html:
    picture = finding.picture if finding.picture in pictures.available() else "occupancy"
    show = ui.viewing(
        picture=picture, column=finding.column, dwell_state=next(iter(finding.states), None)
    )
    steps = [
        ui.button(f"Step {pictures.place(*step)}", open_step(*step), "quiet")
        for step in finding.steps[:1]
        if pictures.has_fit
    ]
    misfit = finding.fix is None and finding.severity == "warning" and pictures.has_fit
    train = ui.button("Train the model", ui.act("view", page="train")) if misfit else None
    return finding_message(
        context, finding, f"fix {index}", train, steps, ui.button("Show", show, "quiet")
    )
