"""Reading a lesson file."""

import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from hmmviz.errors import HMMError
from hmmviz.inference.sampling import sample_sequences
from hmmviz.io import dump_workspace, load_workspace
from hmmviz.model import HMM, Categorical
from hmmviz.model.names import listed
from hmmviz.model.workspace import PAGES, Settings, Workspace
from hmmviz.teaching.lessons.quantities import filled_in
from hmmviz.teaching.lessons.views import VIEW_KEYS
from hmmviz.teaching.presets import PRESETS

LIBRARY = {path.stem: path for path in sorted((Path(__file__).parent / "library").glob("*.toml"))}
LONGEST = 100_000  # characters
MOST_STEPS = 30
MOST_SAMPLED = 100_000

PARTS = (
    "stats", "overview", "alpha", "beta", "delta", "explanation", "panel", "underflow", "diagram",
    "gamma", "xi", "answers", "step", "curve", "parameters", "counting", "traps", "climb", "story",
    "shares", "readings", "argument", "landscape", "restarts", "criteria", "findings", "picture",
    "split",
)  # fmt: skip

_MODEL = {"start", "transition", "emission", "states", "symbols"}
_SETUP = {"page", "preset", "sample", "observations", "settings", "view", "point", "cover", *_MODEL}
_WORDS = {"text", "question", "choices", "answer", "reveal", "then"}


class Setup(NamedTuple):
    page: str
    workspace: Workspace
    point: str  # the part of the page to outline
    cover: tuple[str, ...]  # the parts to hide


class Step(NamedTuple):
    before: Setup
    after: Setup  # once the answer is revealed
    text: str
    question: str
    choices: tuple[str, ...]
    answer: int  # index into the choices
    reveal: str


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    steps: tuple[Step, ...]


def heading(text: str) -> tuple[str, str]:
    """A lesson's title and summary, without working out its steps."""
    document = _document(text)
    return str(document["title"]), str(document.get("summary", ""))


def parse_lesson(text: str) -> Lesson:
    """Every step is set up and its numbers are computed here, so a faulty lesson never starts."""
    lesson = resumed_lesson(text)
    for number, step in enumerate(lesson.steps, start=1):
        if strangers := sorted(
            {*step.before.workspace.view, *step.after.workspace.view} - VIEW_KEYS
        ):
            [nearest] = get_close_matches(strangers[0], VIEW_KEYS, n=1, cutoff=0)
            raise HMMError(
                f"Step {number} of the lesson: no page has the view setting "
                f"{listed(strangers[:1])}. The nearest is “{nearest}”."
            )
    return lesson


@lru_cache(maxsize=16)
def resumed_lesson(text: str) -> Lesson:
    """A lesson that a saved workspace is in must go on, even with view settings that do nothing."""
    document, steps = _document(text), list[Step]()
    for number, entry in enumerate(document["step"], start=1):
        earlier = (
            steps[-1].after if steps else Setup("trellis", PRESETS["weather"].workspace, "", ())
        )
        try:
            steps.append(_step(entry, earlier))
        except KeyError as error:
            raise HMMError(f"Step {number} of the lesson needs {error}.") from None
        except (ValueError, TypeError, AttributeError) as error:
            raise HMMError(f"Step {number} of the lesson: {error}") from None
    return Lesson(str(document["title"]), tuple(steps))


def _document(text: str) -> dict[str, Any]:
    if len(text) > LONGEST:
        raise HMMError(f"A lesson can have at most {LONGEST:,} characters.")
    try:
        document = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise HMMError(f"This lesson is not valid TOML: {error}.") from None
    steps = document.get("step")
    if "title" not in document or not isinstance(steps, list) or not 0 < len(steps) <= MOST_STEPS:
        raise HMMError(f"A lesson needs a title, and from 1 to {MOST_STEPS} [[step]] tables.")
    return document


def _step(entry: Mapping[str, Any], earlier: Setup) -> Step:
    _only(entry, _SETUP | _WORDS)
    _only(entry.get("then", {}), _SETUP)
    before = _setup(entry, earlier.page, replace(earlier.workspace, view={}))
    after = _setup({"point": before.point} | entry.get("then", {}), before.page, before.workspace)
    choices = tuple(filled_in(str(choice), after.workspace) for choice in entry["choices"])
    if entry["answer"] not in range(1, len(choices) + 1):
        raise HMMError(f"The answer must be the number of a choice, from 1 to {len(choices)}.")
    text, question = (filled_in(entry[key], before.workspace) for key in ("text", "question"))
    reveal = filled_in(entry["reveal"], after.workspace)
    return Step(before, after, text, question, choices, int(entry["answer"]) - 1, reveal)


def _only(entry: Mapping[str, Any], keys: set[str]) -> None:
    if strangers := sorted(entry.keys() - keys):
        raise HMMError(f"{listed(strangers)} is not one of {listed(sorted(keys), 30)}.")


def _one_of(name: str, options: Collection[str]) -> str:
    if name not in options:
        raise HMMError(f"“{name}” is not one of {listed(list(options), 40)}.")
    return name


def _setup(entry: Mapping[str, Any], page: str, workspace: Workspace) -> Setup:
    if "preset" in entry:
        workspace = PRESETS[_one_of(entry["preset"], PRESETS)].workspace
    if "sample" in entry:  # from the model as it was, so that a step can go on to relearn it
        obs = sample_sequences(workspace.model, min(entry["sample"], MOST_SAMPLED), seed=1)
        workspace = replace(workspace, observations=obs, truth=workspace.model)
    if _MODEL & entry.keys():
        workspace = replace(workspace, model=_changed(workspace.model, entry), settings=Settings())
    if "observations" in entry:
        obs = workspace.model.emission.parse(entry["observations"])
        workspace = replace(workspace, observations=obs, truth=None)
    _only(settings := entry.get("settings", {}), set(vars(workspace.settings)))
    workspace = replace(workspace, settings=replace(workspace.settings, **settings))
    workspace = workspace.viewing(**entry.get("view", {}))
    if entry.keys() & {"settings", "view"}:
        load_workspace(dump_workspace(replace(workspace, observations=None)))  # as strict as a file
    point, cover = entry.get("point", ""), entry.get("cover", ())
    cover = (cover,) if isinstance(cover, str) and cover else tuple(cover)
    for name in filter(None, (point, *cover)):
        _one_of(name, PARTS)
    return Setup(_one_of(entry.get("page", page), PAGES), workspace, point, cover)


def _changed(model: HMM, entry: Mapping[str, Any]) -> HMM:
    changes = {key: entry[key] for key in ("start", "transition", "states") if key in entry}
    if "emission" in entry or "symbols" in entry:
        table = entry.get("emission", model.emission.table)
        changes["emission"] = Categorical(table, entry.get("symbols", model.emission.headings))
    return model.replace(**changes, **({"mixture": False} if "transition" in entry else {}))
