"""Marking a path. Where paths tie, any of them is right."""

import re
from typing import Any

import numpy as np

from hmmviz.arrays import Bools, Floats, Ints
from hmmviz.errors import HMMError
from hmmviz.model.names import Alphabet, label, listed
from hmmviz.model.text import parse_symbols
from hmmviz.teaching.marking.layouts import as_cells, is_blank
from hmmviz.teaching.marking.mistakes import suspects
from hmmviz.teaching.marking.recipes import RIGHT, Recipe, Worker
from hmmviz.teaching.marking.verdict import Verdict, statuses
from hmmviz.teaching.solution import LOG_SMALLEST

BLANK = -1


def mark_path(worker: Worker, values: Any) -> Verdict:
    readings = _readings(worker, values)
    pointers = _pointers(worker, RIGHT)
    # Of several readings, the one with the fewest faults.
    reading, path = min(readings.items(), key=lambda item: -_follows(pointers, item[1]).sum())
    follows, causes = _follows(pointers, path), {}
    if not follows.all():
        causes = {
            slug: None for slug, recipe in suspects(worker) if _reproduces(worker, recipe, path)
        }
    slipped = np.logical_or.accumulate(~follows[::-1])[::-1]
    expected = _completed(pointers, np.where(slipped, BLANK, path))
    names = np.array([*worker.model.states, ""], dtype=object)
    status = statuses(path != BLANK, path == expected, follows)
    return Verdict(reading, names[path][None], names[expected][None], status[None], tuple(causes))


def _reproduces(worker: Worker, recipe: Recipe, path: Ints) -> bool:
    if recipe.finish == "plain_floats":
        return _underflows(worker, path)
    ordered = path[::-1] if recipe.finish == "reversed" else path
    return bool(_follows(_pointers(worker, recipe), ordered).all())


def _pointers(worker: Worker, recipe: Recipe) -> Bools:
    """T×N×N: whether state i may be chosen at step t, given state j at the step after."""
    sweep, n = recipe.forward, worker.model.n_states
    delta = worker.sweep("delta", sweep)
    if recipe.finish in ("largest", "posterior"):
        scores = delta if recipe.finish == "largest" else worker.gamma(RIGHT)
        return _winners(np.repeat(scores[:, :, None], n, axis=2))
    ending = np.repeat(worker.closing(sweep)[None, :, None], n, axis=2)
    return _winners(delta[:, :, None] + np.concatenate([worker.moves(sweep), ending]))


def _winners(scores: Floats) -> Bools:
    best = scores.max(axis=1, keepdims=True)
    return scores >= best - 1e-12 * (1 + np.abs(best))


def _options(pointers: Bools, path: Ints) -> Bools:
    """T×N: the states that the backtrace allows, given the student's own later choices."""
    options, later = np.empty(pointers.shape[:2], dtype=bool), np.ones(pointers.shape[1], bool)
    for t in reversed(range(len(path))):
        options[t] = pointers[t][:, later].any(axis=1)
        later = options[t] if path[t] == BLANK else np.arange(len(later)) == path[t]
    return options


def _follows(pointers: Bools, path: Ints) -> Bools:
    return (path == BLANK) | _options(pointers, path)[np.arange(len(path)), path]


def _completed(pointers: Bools, path: Ints) -> Ints:
    """A best path through the states that are filled in."""
    options, result = _options(pointers, path), path.copy()
    # Blanks just after a filled step must lead back to it. The others take the lowest index.
    for t in range(len(path)):
        if path[t] != BLANK:
            options[t] = np.arange(options.shape[1]) == path[t]
        elif t:
            options[t] &= pointers[t - 1][options[t - 1]].any(axis=0)
    later = 0
    for t in reversed(range(len(path))):
        result[t] = later = int((options[t] & pointers[t, :, later]).argmax())
    return result


def _underflows(worker: Worker, path: Ints) -> bool:
    """Whether the path is right while floats can hold δ, and sticks in one state once it is 0."""
    sizes = worker.sweep("delta", RIGHT.forward).max(axis=1)
    stuck = set(path[sizes < LOG_SMALLEST - 5]) - {BLANK}
    held = _follows(_pointers(worker, RIGHT), path)[sizes > LOG_SMALLEST + 30]
    return len(stuck) == 1 and bool(held.all())


def _readings(worker: Worker, values: Any) -> dict[str, Ints]:
    states, steps = worker.model.states, worker.problem.obs.steps
    cells = _split(values, states) if isinstance(values, str) else as_cells(values).ravel().tolist()
    filled = {
        t: label(cell) for t, cell in enumerate(cells) if cell in states or not is_blank(cell)
    }
    if not filled:
        raise HMMError("Your path is empty. Give a state for at least one step.")
    if len(cells) > steps:
        raise HMMError(f"Your path has {len(cells):,} states, but there are {steps:,} steps.")
    from_0, from_1 = (tuple(str(i + first) for i in range(len(states))) for first in (0, 1))
    namings = {"state names": states, "states counted from 0": from_0}
    readings = {}
    for phrase, names in (namings | {"states counted from 1": from_1}).items():
        alphabet = Alphabet(names)
        found = [alphabet.find(name if name in names else name.strip()) for name in filled.values()]
        if None not in found:
            readings[phrase] = np.full(steps, BLANK)
            readings[phrase][list(filled)] = found
            if names != from_0 and all(isinstance(cells[t], str) for t in filled):
                break  # typed names mean themselves, even if they are numbers
    if not readings:
        raise HMMError(
            f"Your path holds {listed(list(dict.fromkeys(filled.values())))}. Use the state "
            f"names {listed(states)}, or their numbers, all from 0 or all from 1."
        )
    return readings


def _split(text: str, states: tuple[str, ...]) -> list[Any]:
    """Words without the brackets, quotes and arrows of a printed list, or else run together."""
    words = re.findall(r"[^\s,;\[\]()'\"→]+", text.replace("->", " "))
    alphabet = Alphabet(states)
    if all(alphabet.find(word) is not None or word == "?" for word in words):
        return words
    if all(re.fullmatch(r"\d+(\.0*)?|\?", word) for word in words):
        return list(words[0]) if len(words) == 1 and len(states) < 10 else words
    if len(words) > 1:  # names may hold spaces or punctuation themselves
        names = "|".join(map(re.escape, sorted(states, key=len, reverse=True)))
        return re.findall(rf"(?:{names})(?!\w)|[^\s,;\[\]()'\"→>-]+", text)
    return list(parse_symbols(text.strip(), states).sequences[0])
