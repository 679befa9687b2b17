"""What a new process pays: with the kernels on disk, and on the first run ever."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import product

import numpy as np

from benchmarks.timing import MUST, print_table, ratio

ROUNDS = 5
COUNTS = (1, 100, 1000, 10_000, 30_000)
CASES = [(work, steps) for steps in (20, 10_000) for work in ("Viterbi", "Baum-Welch")]


def calling(library: str, work: str, steps: int, calls: int, cache: str = "") -> list[float]:
    command = [
        sys.executable,
        "-m",
        "benchmarks.first_calls",
        library,
        work,
        f"{steps}",
        f"{calls}",
    ]
    with tempfile.TemporaryDirectory() as empty:
        variables = os.environ | {"HMMVIZ_CACHE": cache or empty}
        return json.loads(subprocess.check_output(command, env=variables))


def measured(library: str, work: str, steps: int, cache: str) -> list[float]:
    """The answer, the seconds to it, and those of a later call."""
    answer, *times = calling(library, work, steps, 51, cache)
    return [answer, times[0], float(np.median(np.diff(times)))]


def busy_loops() -> Iterator[list[str]]:
    for work, library in product(("Viterbi", "Baum-Welch"), ("hmmlearn", "hmmviz")):
        times = calling(library, work, 20, COUNTS[-1])
        yield [f"{work}, {library}", *(f"{times[count]:.1f} s" for count in COUNTS)]


def rows(cache: str) -> Iterator[list[str]]:
    for work, steps in CASES:
        rivals = ("hmmlearn", ""), ("hmmviz", cache), ("hmmviz", "")
        rounds = [[measured(name, work, steps, own) for name, own in rivals] for _ in range(ROUNDS)]
        (answer, first, later), *mine = np.median(rounds, axis=0)
        np.testing.assert_allclose([each[0] for each in mine], answer, 1e-9)
        must = 1 if steps == 20 else MUST[work]
        figures = [(f"{1000 * each[1]:.0f} ms", ratio(later / each[2], must)) for each in mine]
        yield [f"{work}, T = {steps:,}", f"{1000 * first:.0f} ms", *figures[0], *figures[1]]


def main() -> None:
    with tempfile.TemporaryDirectory() as cache:
        for work, steps in CASES:
            measured("hmmviz", work, 10 * steps + 2000, cache)  # long enough to compile
        headings = ["", "hmmlearn's first answer", "ours", "later calls"]
        headings += ["ours, first run ever", "later calls"]
        print_table("A new process, N = 2", headings, rows(cache))
    headings = ["", *(f"{count:,}" for count in COUNTS)]
    print_table("The first run ever, T = 20: time to make so many calls", headings, busy_loops())
