"""Timing rivals side by side, and printing the result."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import median
from typing import Any

from hmmviz.kernels.dispatch import settle

MUST = {"Baum-Welch": 5, "Viterbi": 2.5, "Likelihood": 2.5, "Forward-backward": 2.5}
ROUNDS = 15  # enough to outlast most slow spells of a shared machine
LEAST_SECONDS = 0.02  # for each rival in each round
PATIENCE = 1.0  # a rival that has had this many seconds gets no more rounds
LONG = 5.0  # seconds; a rival this slow, and far behind the runner-up, is not run again
REST = 4.0  # seconds

Rivals = Mapping[str, Callable[[], Any]]
Outcome = tuple[dict[str, float], dict[str, Any]]  # seconds, and answers


def race(rivals: Rivals) -> Outcome:
    """Each rival's best time, taking turns after a warm-up, and what each returned.

    A turn has two calls or more, as the first may have to win its memory back (see `from_rest`).
    """
    results, best = {}, {}
    for name, run in rivals.items():
        best[name], results[name] = _timed(run)
    hopeless = max(LONG, 1.5 * sorted(best.values())[1])
    spent = {name: seconds * (seconds > hopeless) for name, seconds in best.items()}
    settle()
    for _ in range(ROUNDS):
        for name, run in rivals.items():
            until, calls = min(spent[name] + LEAST_SECONDS, PATIENCE), 0
            while spent[name] < until or (calls == 1 and best[name] < LONG):
                seconds, calls = _timed(run)[0], calls + 1
                best[name], spent[name] = min(best[name], seconds), spent[name] + seconds
    return best, results


def from_rest(rivals: Rivals) -> Outcome:
    """The median of three calls, each after a rest in which a host can take freed memory back."""
    results = {name: run() for name, run in rivals.items()}
    settle()
    times: dict[str, list[float]] = {name: [] for name in rivals}
    for name in [*rivals] * 3:
        time.sleep(REST)
        times[name].append(_timed(rivals[name])[0])
    return {name: median(seconds) for name, seconds in times.items()}, results


def _timed(run: Callable[[], Any]) -> tuple[float, Any]:
    began = time.perf_counter()
    result = run()
    return time.perf_counter() - began, result


def ratio(value: float, must: float) -> str:
    return marked(f"{value:.1f}×" if value < 100 else f"{value:.0f}×", value >= must)


def marked(figure: str, is_met: bool) -> str:
    """In bold if it misses what it must reach."""
    return figure if is_met else f"**{figure}**"


def print_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(headings)} |\n| --- |{' ---: |' * (len(headings) - 1)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
