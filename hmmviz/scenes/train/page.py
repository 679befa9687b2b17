"""How does Baum-Welch improve the model, step by step?"""

from dataclasses import asdict, replace
from functools import partial

from hmmviz.analysis import distance, training_traps
from hmmviz.errors import HMMError
from hmmviz.figures import marks
from hmmviz.figures.curves import thinned, training_curve
from hmmviz.figures.heatmaps import left_margin
from hmmviz.figures.html import Content, Html, joined, tag
from hmmviz.inference import log_likelihood
from hmmviz.learning import Training, baum_welch
from hmmviz.learning.baum_welch import Progress
from hmmviz.model.freedom import Cell
from hmmviz.model.hmm import MATRICES
from hmmviz.model.workspace import Workspace
from hmmviz.notation import counted, decimals, number
from hmmviz.scenes import changes
from hmmviz.scenes import controls as ui
from hmmviz.scenes.code import code_panel
from hmmviz.scenes.context import Context
from hmmviz.scenes.scene import PLAYBACK, Film, Layer, Scene
from hmmviz.scenes.train.frames import Frames, Moment
from hmmviz.scenes.trouble import finding_message
from hmmviz.scenes.window import Window

FEW_STEPS = 10
SAMPLED_STEPS = 500
MOST_FRAMES = 48
BINS = 150
PACES = {"whole": "Whole iterations", "apart": "E and M apart"}
ENDINGS = {
    "converged": "The run converges after {}.",
    "max_iter": "The run stops at the limit of {}, before it converges.",
    "stopped": "You stopped it after {}.",
    "identical_states": "The run is stuck after {}, with identical states.",
}


def train_scene(context: Context) -> Scene:
    return _TrainPage(context).scene()


def trained(context: Context) -> Training:
    model, obs, settings = context.model, context.observations, context.workspace.settings
    return context.memory.job(
        "Training",
        (model, obs, settings),
        lambda progress: baum_welch(model, obs, **asdict(settings), progress=progress),
    )


class _TrainPage:
    def __init__(self, context: Context) -> None:
        self.context, self.training, view = context, trained(context), context.view
        self.pace = view.choice("pace", PACES) if self.training.iterations else "whole"
        self.window = Window(context, "window", left_margin(context.model.states), bins=BINS)
        entry = view.cell("entry", {name: context.model.table(name).shape for name in MATRICES})
        self.pick: Cell | None = (entry[0], *entry[1]) if entry and self.pace == "apart" else None  # type: ignore[assignment]
        self.now = _moment(context.workspace, self.training, self.pace)

    def scene(self) -> Scene:
        context, timeline = self.context, self.window.timeline
        frames = Frames(self.training, timeline, context.sequence_index, self.pick)
        base, slots = frames.full(self.now)
        truth = self._truth()
        curve = base.figure(
            "curve", training_curve(self.training, truth, 180), "The likelihood by iteration"
        )
        posteriors = ui.stack(
            self._navigator(base),
            slots["data"],
            ui.row(
                tag("h2", "γ and ξ"),
                ui.key("Viterbi path", marks.ACCENT),
                ui.at_end(self.window.buttons()),
            ),
            slots["gamma"],
            slots["xi"],
            kind="tight",
        )
        score = base.part("score")
        parameters = [
            base.part("parameters"),
            ui.hint(self._ending(truth), ui.prompt(" Click an entry to see how it was counted.")),
        ]
        if self.pace == "whole":
            body = [
                score,
                ui.split(curve, parameters, "63%", "top"),
                ui.split(posteriors, slots["diagram"], "290px"),
            ]
        else:  # the counts, their arithmetic and its lit cells must all be in sight
            arithmetic = tag("div.card", base.part("explanation"))
            below = ui.split(posteriors, [slots["diagram"], curve], "290px")
            body = [score, parameters[0], ui.stack(arithmetic, below, data_key="counting")]
        html = joined(
            ui.heading("How does Baum-Welch improve the model?", self._switches()),
            self._notices(),
            PLAYBACK,
            body,
            self._code(),
        )
        return Scene(html, base, self._film(frames))

    def _navigator(self, base: Layer) -> Html | None:
        return (
            self.window.navigator(base) if self.window.timeline.size < self.window.steps else None
        )

    def _switches(self) -> Content:
        settings, training = self.context.workspace.settings, self.training

        def adopt(workspace: Workspace) -> Workspace:
            moment = _moment(workspace, training, self.pace)
            model = training.models[moment.iteration - (moment.phase == "E")]
            return changes.with_model(workspace, model).viewing(iteration=[0, ""])

        fields = {
            "max_iter": "Most iterations",
            "tol": "Stop at a gain below",
            "pseudocount": "Pseudocount",
        }
        return [
            ui.choice("pace", PACES, self.pace, "Pace"),
            ui.menu(
                "Settings",
                [
                    ui.number_field(label, getattr(settings, name), ui.act("setting", name=name))
                    for name, label in fields.items()
                ],
                ui.hint("To hold a parameter, use Lock in the model panel."),
            ),
            ui.button("Adopt this iteration", self.context.offer_result("adopt", adopt), "primary"),
        ]

    def _notices(self) -> Content:
        context, obs, training = self.context, self.context.observations, self.training
        if self.pace == "apart":
            return None  # the room goes to the arithmetic
        fixed = context.workspace.settings.fixed
        traps = context.memory.keep(
            "traps", training, lambda: training_traps(context.model, obs, training, fixed)
        )
        if any(trap.kind == "identical-states" for trap in traps):  # such a model's sample is noise
            traps = [trap for trap in traps if trap.kind != "too-little-data"]
        relearn = None
        if obs.steps < FEW_STEPS:
            offer = context.offer("relearn", partial(changes.relearning, steps=SAMPLED_STEPS))
            relearn = ui.message(
                f"With {counted(obs.steps, 'observation')}, training can only learn them by heart.",
                ui.button(f"Sample {SAMPLED_STEPS} and relearn the model", offer),
            )
            traps = [trap for trap in traps if trap.kind != "too-little-data"][:1]
        shown = (finding_message(context, trap, f"trap {k}") for k, trap in enumerate(traps[:2]))
        return (
            ui.stack(shown, relearn, data_key="traps", style="gap:5px")
            if traps or relearn
            else None
        )

    def _truth(self) -> float | None:
        truth, obs = self.context.workspace.truth, self.context.observations
        if truth is None:
            return None
        try:
            return self.context.memory.keep(
                "truth", (truth, obs), lambda: log_likelihood(truth, obs)
            )
        except HMMError:
            return None

    def _ending(self, truth: float | None) -> str:
        training, source = self.training, self.context.workspace.truth
        text = ENDINGS[training.stop_reason].format(counted(training.iterations, "iteration"))
        if truth is not None and source is not None:
            text += f" The true model scores {decimals(truth, 2)}."
            if (apart := distance(source, training.model)) < float("inf"):
                text += (
                    " With states matched, the result is within "
                    f"{number(apart, 2)} of it in every entry."
                )
        return text

    def _code(self) -> Html:
        shown = self.context.view.flag("train_code")
        switch = ui.toggle("One iteration as code", shown, ui.viewing(train_code=not shown))
        panel = tag("div.card", code_panel(self.context, "baum_welch")) if shown else None
        return ui.stack(ui.row(switch), panel, data_key="code")

    def _film(self, frames: Frames) -> Film:
        obs, n = self.context.observations, self.context.model.n_states
        most = max(8, min(MOST_FRAMES, 600_000_000 // (obs.steps * (n + 2) ** 2)))
        phases = ("E", "M") if self.pace == "apart" else ("",)
        iterations = thinned(self.training.iterations + 1, most // len(phases)).tolist()
        if self.now.iteration not in iterations:
            iterations = sorted([*iterations, self.now.iteration])
        moments = [Moment(0), *(Moment(k, phase) for k in iterations[1:] for phase in phases)]

        def draw(progress: Progress | None) -> list[Layer]:
            layers: list[Layer] = []
            while len(layers) < len(moments) and not (
                progress and progress(len(layers), len(moments))
            ):
                layers.append(_without_layouts(frames.full(moments[len(layers)])[0]))
            return layers

        timeline = self.window.timeline
        inputs = (
            self.training,
            timeline.obs,
            timeline.begin,
            timeline.stop,
            timeline.origin,
            self.pick,
            moments,
        )
        layers = self.context.memory.later("film", inputs, draw) or list(
            map(frames.outline, moments)
        )
        seconds = 1.2 if self.pace == "apart" else min(0.5, 8 / len(moments))
        return Film(layers, "iteration", moments.index(self.now), seconds)


def _moment(workspace: Workspace, training: Training, pace: str) -> Moment:
    """Where playback was left; at first the result, or with E and M apart, the first E-step."""
    stored = workspace.view.get("iteration")
    known = isinstance(stored, list) and len(stored) == 2 and type(stored[0]) is int
    iteration, phase = stored if known else (training.iterations if pace == "whole" else 1, "E")  # type: ignore[misc]
    iteration = min(max(iteration, 0), training.iterations)
    return Moment(
        iteration, "" if pace == "whole" or not iteration else "E" if phase == "E" else "M"
    )


def _without_layouts(layer: Layer) -> Layer:
    """Frames use the base's layouts that hold no shapes. Marks stay clear where they add none."""
    slots = {
        name: {"data": part["data"]}
        if isinstance(part, dict) and "shapes" not in part["layout"]
        else part
        for name, part in layer.slots.items()
    }
    return replace(layer, slots=slots, marks={"gamma": [], "xi": []} | layer.marks)
