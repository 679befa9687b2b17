"""A short Python script that reproduces what a page shows."""

import re
from dataclasses import asdict
from pprint import pformat

import numpy as np

from hmmviz.figures.lattice import MOST_STEPS, NUMBERED_STEPS
from hmmviz.model import HMM, Observations
from hmmviz.model.workspace import Settings, Workspace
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
    return "\n".join([*lines, *_PAGES.get(page, _trellis)(context)]) + "\n"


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
        for name, value in model.arguments().items()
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
        arguments["times"] = f"np.array({_literal(obs.times.astype(str))})"
    if obs.true_states:
        arguments["true_states"] = _observations(obs.true_states)
    return _call("hv.Observations.of", arguments)


def _keywords(options: Settings | Options) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in asdict(options).items())


def _window(context: Context, key: str, *sizes: int) -> str:
    timeline = Window(context, key, 0, *sizes).timeline
    return f"window=({timeline.begin}, {timeline.stop}), origin={context.origin}"


def _trellis(context: Context) -> list[str]:
    table = context.view.choice("table", ["alpha", "beta", "delta", "both"])
    window = _window(context, "steps", NUMBERED_STEPS, MOST_STEPS)
    shown = f"scale={context.view.choice('scale', SCALES)!r}, {window}"
    return [
        'print("log P(O) =", hv.log_likelihood(model, sequence))',
        "print(hv.viterbi(model, sequence))",
        *(
            f"hv.figures.trellis(model, sequence, table={name!r}, {shown}).show()"
            for name in (["alpha", "delta"] if table == "both" else [table])
        ),
    ]


def _posteriors(context: Context) -> list[str]:
    window = _window(context, "window")
    return [
        "print(hv.forward_backward(model, sequence).to_frame())",
        *(f"hv.figures.{name}(model, sequence, {window}).show()" for name in ("gamma", "xi")),
    ]


def _train(context: Context) -> list[str]:
    return [
        f"training = hv.baum_welch(model, obs, {_keywords(context.workspace.settings)})",
        "print(training.stop_reason, training.log_likelihood, training.model)",
        "hv.figures.likelihood_curve(training).show()",
        f"hv.figures.gamma(training.model, sequence, {_window(context, 'window')}).show()",
    ]


def _why_em_works(context: Context) -> list[str]:
    text, fixed = context.view.text("along"), context.workspace.settings.fixed
    along: object = "step" if text == "step" else None
    if cell := re.fullmatch(r"(start|transition|emission):(\d+):(\d+)", text):
        along = cell[1], int(cell[2]), int(cell[3])
    iteration = context.view.integer("rung", 0, 99, 1) // 2
    return [
        f"after = hv.baum_welch(model, obs, max_iter=1, {fixed=}).model",
        "print(hv.em_bound(model, after, obs))",
        f"hv.figures.climb(model, obs, {along=}, {iteration=}, {fixed=}).show()",
    ]


def _fit(context: Context) -> list[str]:
    options, panel = Options.of(context), context.view.text("fit_panel")
    if panel == "selection":
        return [
            f"candidates = range(1, {most_states(context) + 1})",
            f"print(hv.select_states(obs, candidates, {_keywords(options)}))",
        ]
    if panel == "labelled" and context.observations.true_states:
        pseudocount, family = smoothing_of(context), options.family
        return [f"print(hv.fit_labelled(obs, {pseudocount=}, {family=}))"]
    return [
        f"result = hv.fit(obs, {states_to_fit(context)}, {_keywords(options)})",
        "print(result, result.model)",
        "hv.figures.restarts(result).show()",
    ]


def _check(context: Context) -> list[str]:
    return [
        "for finding in hv.diagnose(model, obs):",
        "    print(finding.severity, finding.message)",
    ]


_PAGES = {
    "posteriors": _posteriors,
    "train": _train,
    "why_em_works": _why_em_works,
    "fit": _fit,
    "check": _check,
}
