"""Exercises to work by hand. The same kind and seed always give the same one."""

from dataclasses import dataclass
from functools import lru_cache
from numbers import Integral
from typing import NamedTuple

import numpy as np

from hmmviz.arrays import Floats, log
from hmmviz.errors import HMMError
from hmmviz.model import HMM, Categorical, Observations
from hmmviz.teaching.arithmetic import Explainer
from hmmviz.teaching.expression import Arithmetic, Source
from hmmviz.teaching.marking.mistakes import MISTAKES
from hmmviz.teaching.marking.problem import TABLES, Problem
from hmmviz.teaching.marking.recipes import RIGHT, Worker
from hmmviz.teaching.solution import Solution
from hmmviz.teaching.stories import STORIES, Story


class _Kind(NamedTuple):
    title: str
    steps: int
    tables: tuple[str, ...]
    task: str


_KINDS = {
    "forward": _Kind(
        "The forward algorithm",
        3,
        ("alpha",),
        "Work out α for each step and state, and from it P(O), the probability of the "
        "observations. Keep four significant digits.",
    ),
    "backward": _Kind(
        "The backward algorithm",
        4,
        ("beta",),
        "Work out β for each step and state. Keep four significant digits.",
    ),
    "viterbi": _Kind(
        "The Viterbi algorithm",
        4,
        ("delta", "path"),
        "Work out δ for each step and state, and then find the most probable path of states. "
        "Keep four significant digits.",
    ),
    "baum_welch": _Kind(
        "One step of Baum-Welch",
        3,
        ("alpha", "beta", "gamma", "xi", "start", "transition", "emission"),
        "Work out α and β, then γ and ξ, and from them the new π, A and B. "
        "Keep four significant digits.",
    ),
}
KINDS = {key: kind.title for key, kind in _KINDS.items()}
CLASSIC = (
    "transposed", "max_for_sum", "sum_for_max", "no_first_emission", "no_emission",
    "emission_step", "emission_state", "symbols_off_by_one", "beta_forwards",
)  # fmt: skip
VISIBLE = 0.08  # the least difference of logs that nobody would put down to rounding


class Part(NamedTuple):
    """A blank grid. Once filled in, it can go straight to `check_work` as `table`."""

    table: str
    title: str
    rows: tuple[str, ...]
    columns: tuple[str, ...]


class Section(NamedTuple):
    title: str
    steps: tuple[Arithmetic, ...]


@dataclass(frozen=True, eq=False)
class Exercise:
    kind: str
    seed: int
    title: str
    model: HMM
    observations: Observations
    question: str  # plain text in two paragraphs; π, A and B are left to be shown as tables
    parts: tuple[Part, ...]

    def working(self, origin: int = 0) -> tuple[Section, ...]:
        """The whole solution: a section for each part, in the order of computation."""
        return tuple(Section(part.title, self._steps(part.table, origin)) for part in self.parts)

    def _steps(self, table: str, origin: int) -> tuple[Arithmetic, ...]:
        problem = Problem(self.model, self.observations, table, origin=origin)
        if table == "path":
            return _backtrace(problem)
        steps = [problem.arithmetic(*cell) for cell in problem.cells()]
        if table == "alpha":
            steps.append(Explainer(problem.solution).explain(Source("likelihood")))
        return tuple(steps)


def _backtrace(problem: Problem) -> tuple[Arithmetic, ...]:
    """The choices that settle the path, from its end. Each one's meaning says what it settles."""
    states, steps = problem.solution.best.states, []
    for _, t in problem.cells():
        why = (
            "has the largest δ" if t == len(states) - 1 else f"is the best way into {states[t + 1]}"
        )
        meaning = f"Step {t + problem.origin} is {states[t]}, which {why}."
        steps.append(problem.arithmetic(0, t)._replace(meaning=meaning))
    return tuple(steps)


def exercise(kind: str, seed: int, origin: int = 0) -> Exercise:
    """`origin` is the number that the grids show for the first step."""
    if kind not in KINDS:
        raise HMMError(f"There is no exercise “{kind}”. Choose one of {', '.join(KINDS)}.")
    if not isinstance(seed, Integral) or seed < 0:
        raise HMMError(f"A variant's number must be a whole number from 0, not {seed!r}.")
    story = STORIES[(seed + list(KINDS).index(kind)) % len(STORIES)]
    model, obs = _variant(kind, int(seed), story)
    seen = ", ".join(obs.sequences[0])
    question = f"{story.setting} {story.lead} {seen}.\n\n{_KINDS[kind].task}"
    parts = tuple(
        Part(table, TABLES[table], *Problem(model, obs, table, origin=origin).labels)
        for table in _KINDS[kind].tables
    )
    return Exercise(kind, int(seed), f"{KINDS[kind]}: {story.title}", model, obs, question, parts)


@lru_cache(maxsize=256)
def _variant(kind: str, seed: int, story: Story) -> tuple[HMM, Observations]:
    rng = np.random.default_rng([list(KINDS).index(kind), seed])
    # With two symbols in three steps, the new B has something to add up and no zeros.
    symbols = story.symbols[::2] if kind == "baum_welch" else story.symbols
    while True:
        first, (stay, other_stay) = rng.integers(2, 9), rng.integers(4, 10, 2).tolist()
        shown = rng.integers(0, len(symbols), _KINDS[kind].steps)
        is_varied = len(set(shown[1:])) > 1 and list(shown[1:]) != list(shown[:0:-1])
        if first == 5 or stay == other_stay or not is_varied:
            continue
        model = HMM(
            np.array([first, 10 - first]) / 10,
            np.array([[stay, 10 - stay], [10 - other_stay, other_stay]]) / 10,
            Categorical(_leaning(rng, len(symbols)), symbols),
            story.states,
        )
        obs = Observations.of([symbols[k] for k in shown])
        rows = [*model.transition, *model.emission.table, model.start]
        is_distinct = len({row.tobytes() for row in rows}) == len(rows)  # or mix-ups would not show
        if is_distinct and _is_instructive(model, obs, _KINDS[kind].tables):
            return model, obs


def _leaning(rng: np.random.Generator, width: int) -> Floats:
    """Rows of tenths, in which the first state favours the first symbol and the other the last."""
    while True:
        rows = 1 + rng.multinomial(10 - width, np.ones(width) / width, size=2)
        rows.sort(axis=1)
        rows[0] = rows[0, ::-1]
        if (rows[0] != rows[1]).all() and (np.ptp(rows, axis=1) > 1).all():
            return rows / 10


def _is_instructive(model: HMM, obs: Observations, tables: tuple[str, ...]) -> bool:
    if "path" in tables and not _needs_backtrace(Solution(model, obs)):
        return False
    if "xi" in tables:
        posterior = Solution(model, obs).posterior
        # Counting the last step must show in A, and rounding α must not show in γ.
        if posterior.gamma.min() < 0.1 or posterior.log_likelihood < np.log(0.04):
            return False
    for table in {"alpha", "beta", "delta"}.intersection(tables):
        worker = Worker(Problem(model, obs, table))
        right = worker.table(RIGHT)
        if np.ptp(right[:-1] if table == "beta" else right, axis=1).min() < VISIBLE:
            return False  # equal cells would hide a mix-up of the states
        for recipe in (recipe for slug in CLASSIC for recipe in MISTAKES[slug].recipes(table)):
            if np.abs(worker.table(recipe) - right).max() < VISIBLE:
                return False
    return True


def _needs_backtrace(solution: Solution) -> bool:
    """Whether no choice is close, and the largest δ of each step is not the path."""
    delta = solution.best.log_delta
    ways = delta[:-1, :, None] + log(solution.model.transition)
    closest = min(np.ptp(ways, axis=1).min(), np.ptp(delta, axis=1).min())
    path = solution.best.path
    return bool(closest > VISIBLE and len(set(path)) > 1 and (delta.argmax(axis=1) != path).any())
