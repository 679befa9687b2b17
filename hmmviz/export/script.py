"""A short Python script that reproduces what a page shows."""

import re
from dataclasses import asdict
from pprint import pformat

import numpy as np

from hmmviz.figures.lattice import MOST_STEPS, NUMBERED_STEPS
from hmmviz.model import HMM, Observations
from hmmviz.model.workspace import Workspace
from hmmviz.scenes.context import Context
from hmmviz.scenes.fit.options import Options, most_states, smoothing_of, states_to_fit
from hmmviz.scenes.window import Window
from hmmviz.teaching.solution import SCALES

WORKSPACE_FILE = "workspace.hmmviz"
MOST_VALUES = 2000  # more than this are read from the workspace file instead


def script(workspace: Workspace, page: str) -> str:
    context = Context(workspace)
    obs = context.observations
    if needs_workspace_file(workspace):
        lines = [
            "from pathlib import Path\n\nimport hmmviz as hv\nfrom "
            "hmmviz.io import load_workspace\n",
            "# Too large to write out here. Save the workspace from Export, beside this script.",
            f"workspace = load_workspace(Path({WORKSPACE_FILE!r}).read_bytes())",
            "model, obs = workspace.model, workspace.observations",
        ]
    else:
        imports = (
            "import numpy as np\n" * (obs.width > 1 or obs.times is not None)
            + "import hmmviz as hv\n"
        )
        lines = [imports, f"model = {_model(workspace.model)}", f"obs = {_observations(obs)}"]
    lines.append(f"sequence = obs.sequence({context.sequence_index})\n")
    return "\n".join([*lines, *_view(context, page)]) + "\n"


def needs_workspace_file(workspace: Workspace) -> bool:
    model, obs = workspace.model, workspace.observations
    return (
        model.emission.table.size + model.transition.size + (obs.steps * obs.width if obs else 0)
        > MOST_VALUES
    )


def _literal(value: object) -> str:
    plain = value.tolist() if isinstance(value, np.ndarray) else value
    return pformat(list(plain) if isinstance(plain, tuple) else plain, width=76, compact=True)


def _call(function: str, arguments: dict[str, str]) -> str:
    lines = "".join(f"\n{name}={text}," for name, text in arguments.items())
    return function + "(" + lines.replace("\n", "\n    ") + "\n)"


def _model(model: HMM) -> str:
    family = {name: _literal(value) for name, value in model.emission.arguments().items()}
    given = {
        name: value
        for name, value in vars(model).items()
        if value is not None and value is not False
    }
    arguments = {name: _literal(value) for name, value in given.items() if name != "emission"}
    return _call(
        "hv.HMM", arguments | {"emission": _call(f"hv.{type(model.emission).__name__}", family)}
    )


def _observations(obs: Observations) -> str:
    values = obs.values[obs.codes]
    steps = values.astype(object)
    steps[values != values] = None
    arguments = {"steps": _literal(steps.ravel() if obs.width == 1 else steps)}
    if obs.width > 1:
        arguments["steps"] = f"np.array({arguments['steps']}, dtype=float)"
    if len(obs) > 1:
        arguments["lengths"] = _literal(obs.lengths)
    if obs.times is not None:
        arguments["times"] = f"np.array({_literal(obs.times)})"
    if obs.true_states:
        arguments["true_states"] = _observations(obs.true_states)
    return _call("hv.Observations.of", arguments)


def _view(context: Context, page: str) -> list[str]:
    view, origin = context.view, f"origin={context.origin}"
    settings = ", ".join(
        f"{name}={value!r}" for name, value in asdict(context.workspace.settings).items()
    )

    def window(key: str, *sizes: int) -> str:
        timeline = Window(context, key, 0, *sizes).timeline
        return f"window=({timeline.begin}, {timeline.stop}), {origin}"

    if page == "posteriors":
        return [
            "print(hv.forward_backward(model, sequence).to_frame())",
            *(
                f"hv.figures.{name}(model, sequence, {window('window')}).show()"
                for name in ("gamma", "xi")
            ),
        ]
    if page == "train":
        return [
            f"training = hv.baum_welch(model, obs, {settings})",
            "print(training.stop_reason, training.log_likelihood, training.model)",
            "hv.figures.likelihood_curve(training).show()",
            f"hv.figures.gamma(training.model, sequence, {window('window')}).show()",
        ]
    if page == "why_em_works":
        along = re.fullmatch(r"(start|transition|emission):(\d+):(\d+)", view.text("along"))
        cell = (
            (along[1], int(along[2]), int(along[3]))
            if along
            else "step"
            if view.text("along") == "step"
            else None
        )
        rung, fixed = view.integer("rung", 0, 99, 1), context.workspace.settings.fixed
        return [
            f"after = hv.baum_welch(model, obs, max_iter=1, fixed={fixed!r}).model",
            "print(hv.em_bound(model, after, obs))",
            f"hv.figures.climb(model, obs, along={cell!r}, "
            f"iteration={rung // 2}, fixed={fixed!r}).show()",
        ]
    if page == "fit":
        options = ", ".join(
            f"{name}={value!r}" for name, value in asdict(Options.of(context)).items()
        )
        if view.text("fit_panel") == "selection":
            return [
                f"candidates = range(1, {most_states(context) + 1})",
                f"print(hv.select_states(obs, candidates, {options}))",
            ]
        if view.text("fit_panel") == "labelled" and context.observations.true_states:
            smoothing, family = smoothing_of(context), Options.of(context).family
            return [f"print(hv.fit_labelled(obs, pseudocount={smoothing!r}, family={family!r}))"]
        return [
            f"result = hv.fit(obs, {states_to_fit(context)}, {options})",
            "print(result, result.model)",
            "hv.figures.restarts(result).show()",
        ]
    if page == "check":
        return [
            "for finding in hv.diagnose(model, obs):",
            "    print(finding.severity, finding.message)",
        ]
    tables = (
        ["alpha", "delta"]
        if view.text("table") == "both"
        else [view.choice("table", ["alpha", "beta", "delta"])]
    )
    shown = f"scale={view.choice('scale', SCALES)!r}, {window('steps', NUMBERED_STEPS, MOST_STEPS)}"
    return [
        'print("log P(O) =", hv.log_likelihood(model, sequence))',
        "print(hv.viterbi(model, sequence))",
        *(
            f"hv.figures.trellis(model, sequence, table={table!r}, {shown}).show()"
            for table in tables
        ),
    ]
