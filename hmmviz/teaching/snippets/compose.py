"""Put a snippet together: the model, the observations, the algorithm, and what to print."""

import numpy as np

from hmmviz.arrays import Array, log
from hmmviz.errors import HMMError
from hmmviz.inference import forward_backward, log_likelihood
from hmmviz.inference.evidence import Evidence, one_sequence
from hmmviz.model import HMM, Observations, ObservationsLike
from hmmviz.notation import counted
from hmmviz.teaching.snippets import templates
from hmmviz.teaching.snippets.families import family_code
from hmmviz.teaching.snippets.literals import array, names

ALGORITHMS = ("forward", "backward", "viterbi", "posteriors", "baum_welch")
FORMS = ("loops", "vectorised")
MOST_STEPS = 30
LOG_RANGE = 600  # floats reach e^±708, and the smaller cells of a step need some room


def snippet(algorithm: str, form: str, model: HMM, obs: ObservationsLike) -> str:
    """A program that runs by itself on the first steps of one sequence, and prints the result."""
    for choice, choices in ((algorithm, ALGORITHMS), (form, FORMS)):
        if choice not in choices:
            raise HMMError(f"There is no code for “{choice}”. Choose one of {', '.join(choices)}.")
    whole = one_sequence(model, obs)
    model.emission.read(whole)  # refuses a misfit beyond the first steps too
    head, notes = _first_steps(model, whole)
    ends = model.end is not None
    if ends and head.steps < whole.steps and log_likelihood(model, head) == -np.inf:
        ends = False
        notes.append("# The model cannot end so soon, so its end probabilities are left out.")
    elif algorithm not in ("forward", "backward"):
        forward_backward(model, head)  # refuses impossible observations, and says why
    data, style = model.emission.read(head)[head.codes], FORMS.index(form)
    family = family_code(model.emission, data, loops=form == "loops")
    given = [
        names("states", model.states),
        array("pi", model.start),
        array("A", model.transition) + "  # row = from, column = to",
        *[array("end", model.closing)] * ends,
        *family.given,
        "T, N = len(obs), len(pi)",
    ]
    scoring = f"# b[t, j] = the likelihood of step t's observation in state j\n{family.scoring}"
    blocks, printed = _algorithm(algorithm, style)
    closing = {"closing": "end" if ends else "1", "ending": " * end" * ends}
    blocks = [block.format(**closing) for block in blocks]
    if algorithm == "baum_welch":
        chain = templates.NEW_ENDING_CHAIN if ends else templates.NEW_CHAIN
        blocks += [(templates.NEW_MIXTURE if model.mixture else chain)[style], family.update]
        parameters = ["pi", "A", *["end"] * ends, *family.parameters]
        printed = [f"new_{name}" for name in parameters]
        if ends != (model.end is not None) or _has_idle_state(model, head, data):
            blocks.insert(-2, 'np.seterr(invalid="ignore")  # an unused state gives 0 / 0')
            kept = [f"new_{x} = np.where(np.isnan(new_{x}), {x}, new_{x})" for x in parameters[1:]]
            blocks.append("\n".join(["# A state with no expected count keeps its values.", *kept]))
    prints = "\n".join(map(_print, printed))
    return "\n\n".join([family.imports, "\n".join(notes + given), scoring, *blocks, prints]) + "\n"


def _algorithm(algorithm: str, style: int) -> tuple[list[str], list[str]]:
    """Its blocks of code, and the variables that hold its results."""
    forward, backward = templates.FORWARD[style], templates.BACKWARD[style]
    if algorithm == "forward":
        return [forward], ["alpha", "likelihood"]
    if algorithm == "backward":
        return [f"{backward}\n{templates.BACKWARD_TOTAL[style]}"], ["beta", "likelihood"]
    if algorithm == "viterbi":
        return [templates.VITERBI[style], templates.BACKTRACE], ["delta", "path"]
    return [forward, backward, templates.POSTERIORS[style]], ["gamma", "xi"]


def _print(variable: str) -> str:
    if variable == "path":
        return 'print("best path:", [states[i] for i in path])'
    if variable == "likelihood":
        return 'print("P(O) =", likelihood)'
    return f'print("{variable} =", {variable}, sep="\\n")'


def _first_steps(model: HMM, obs: Observations) -> tuple[Observations, list[str]]:
    """As many as plain floats can hold, and the comments that say so."""
    head = obs.cut([(0, min(obs.steps, MOST_STEPS))])
    arriving, sizes = log(model.start), [0.0]
    for emitted in Evidence.of(model, head).log_emission(slice(None)):
        delta = arriving + emitted  # δ is the smallest of the tables
        sizes.append(float(delta.max()) if delta.max() > -np.inf else sizes[-1])
        arriving = (delta[:, None] + log(model.transition)).max(axis=0)
    spans = np.maximum.accumulate(sizes) - np.minimum.accumulate(sizes)
    steps = int((spans[1:] < LOG_RANGE).sum())
    notes = ["# Plain floats can barely hold even the first step: use logarithms."] * (not steps)
    if (steps := max(steps, 1)) < obs.steps:
        notes += [
            f"# Only the first {counted(steps, 'step')} of {obs.steps:,}: plain floats underflow",
            "# on long or unlikely sequences, which need rescaling or logarithms.",
        ]
    return head.cut([(0, steps)]), notes


def _has_idle_state(model: HMM, obs: Observations, data: Array) -> bool:
    gamma = forward_backward(model, obs).gamma
    seen = ~np.isnan(data) if data.ndim == 2 else (data >= 0)[:, None]
    return bool(min(gamma[:-1].sum(axis=0).min(), (gamma.T @ seen).min()) < 1e-40)
