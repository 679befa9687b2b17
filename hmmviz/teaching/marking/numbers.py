"""Marking a table of numbers: find the reading and the recipe that reproduce it."""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from hmmviz.arrays import Array
from hmmviz.errors import HMMError
from hmmviz.teaching.marking.attempt import Attempt, Target
from hmmviz.teaching.marking.layouts import EMPTY, Layout, layouts
from hmmviz.teaching.marking.mistakes import suspects
from hmmviz.teaching.marking.problem import RECURSIONS
from hmmviz.teaching.marking.readings import PLAIN, RAW, SUMMED, notations, scales
from hmmviz.teaching.marking.recipes import RIGHT, Recipe, Worker, by_hand
from hmmviz.teaching.marking.rounding import Precision
from hmmviz.teaching.marking.verdict import Verdict, statuses
from hmmviz.teaching.solution import LOG_SMALLEST

PLACES_BY_HAND = range(3, 7)
LOG_TINY_SINGLE, LOG_TINY_DOUBLE = (float(np.log(np.finfo(t).tiny)) for t in ("f4", "f8"))


class Match(NamedTuple):
    attempt: Attempt
    target: Target


def mark_numbers(worker: Worker, values: Any) -> Verdict:
    found = layouts(worker.problem, values)
    if np.isnan(found[0].grid).all():
        return _all_undefined(worker, found[0])
    return _Search(worker, found).verdict()


class _Search:
    def __init__(self, worker: Worker, found: list[Layout]) -> None:
        self.worker, self.problem, self.scales = worker, worker.problem, scales(worker)
        precisions = [Precision.of(layout.grid) for layout in found]
        self.attempts = [
            Attempt(worker, layout, precision, notation)
            for notation in notations(worker, found[0].grid)
            for layout, precision in zip(found, precisions, strict=True)
        ]
        self.right = list(self._matches(RIGHT))

    def verdict(self) -> Verdict:
        credible = [match for match in self.right if self._evidence(match) > 0]
        right = _first_fit(credible, lenient=False)
        if right and self._oddness(right) < 2:
            return self._marked(right, lenient=False)
        roughly_right = right or _first_fit(credible, lenient=True)
        # A wrong recipe that gives every digit beats rounding, unless there are few to give.
        if roughly_right and roughly_right.attempt.filled.sum() <= 4:
            return self._marked(roughly_right)
        exact, rough = map(self._plainest, self._causes())
        wrong = next(iter(exact.values()), None)
        # A β of all ones has no emissions. That it is also −log₂ of a rescaled β is luck.
        if wrong and not (right and self._oddness(wrong)):
            return self._marked(wrong, tuple(exact), not roughly_right)
        if roughly_right:
            return self._marked(roughly_right)
        if rounded := self._rounded():
            status = rounded.attempt.status(rounded.target, lenient=False)
            return self._marked(rounded)._replace(status=status, causes=(), is_too_coarse=True)
        if rough:
            return self._marked(next(iter(rough.values())), tuple(rough))
        return self._marked(self._nearest())

    def _oddness(self, match: Match) -> int:
        """In how many ways a reading departs from the likeliest."""
        attempt, usual = match.attempt, self.attempts[0].notation
        rescaled = match.target.scale is not RAW
        return (attempt.notation is not usual) + rescaled + attempt.layout.is_reversed

    def _evidence(self, match: Match) -> int:
        """The cells left once each oddness has been paid for. One cell fits some odd reading."""
        return int(match.attempt.filled.sum()) - self._oddness(match)

    def _plainest(self, causes: dict[str, Match]) -> dict[str, Match]:
        least = min(map(self._oddness, causes.values()), default=0)
        return {slug: match for slug, match in causes.items() if self._oddness(match) == least}

    def _matches(self, recipe: Recipe) -> Iterator[Match]:
        raw = self.worker.table(recipe)
        targets = [Target.of(recipe, raw, scale) for scale in self.scales]
        return (Match(attempt, target) for target, attempt in product(targets, self.attempts))

    def _causes(self) -> tuple[dict[str, Match], dict[str, Match]]:
        """The mistakes that fit strictly, and those that fit leniently."""
        exact: dict[str, Match] = {}
        rough: dict[str, Match] = {}
        for slug, recipe in suspects(self.worker):
            if slug in exact:
                continue
            credible = (m for m in self._matches(recipe) if self._evidence(m) > 1)
            close = [m for m in credible if m.attempt.fits(m.target, lenient=True)]
            if close:
                rough.setdefault(slug, close[0])
            if match := _first_fit(close, lenient=False):
                exact[slug] = match
        return exact, rough

    def _rounded(self) -> Match | None:
        """Dividing by a small P(O) magnifies the rounding of α and β, so that is replayed.

        A tolerance wide enough for it would pass wrong work too.
        """
        places = self.attempts[0].precision.places
        if self.problem.table in RECURSIONS or places not in PLACES_BY_HAND:
            return None
        matches = (match for recipe in by_hand(places) for match in self._matches(recipe))
        plain = [m for m in matches if not self._oddness(m) and self._evidence(m) > 1]
        return _first_fit(plain, lenient=False)

    def _nearest(self) -> Match:
        """The reading that accounts for most cells. An unusual one must do so by a clear margin."""

        def merit(match: Match) -> float:
            attempt, target = match
            status = attempt.status(target, lenient=True)[attempt.grid != 0]
            accounted = (status == "right").sum() + 0.9 * (status == "carried").sum()
            return accounted - 1.1 * self._oddness(match)

        is_large = self.attempts[0].grid.size > 500
        likely = [m for m in self.right[1:] if not is_large or m.attempt.may_fit(m.target)]
        return max([self.right[0], *likely], key=merit)

    def _marked(self, match: Match, causes: tuple[str, ...] = (), lenient: bool = True) -> Verdict:
        attempt, scale, notation = match.attempt, match.target.scale, match.attempt.notation
        target = next(m.target for m in self.right if m.target.scale is scale)
        status = attempt.status(target, lenient)
        if self._underflows(attempt, target, status):
            causes = ("underflow",)
        return Verdict(
            ", ".join(filter(None, [notation.phrase, scale.phrase, attempt.layout.phrase])),
            attempt.grid,
            notation.write(target.logs),
            status,
            causes,
            "normalised" if scale is SUMMED else "log" if notation.factor == 1 else "raw",
            target.logs if notation is PLAIN else None,
            self.problem.table not in RECURSIONS
            and (status == "new").any()
            and attempt.precision.is_too_coarse(self.worker.least_likelihood),
        )

    def _underflows(self, attempt: Attempt, target: Target, status: Array) -> bool:
        """Whether the work first fails just where floating point gives out."""
        cell = next((cell for cell in self.problem.cells() if status[cell] == "new"), None)
        if cell is None or self.problem.is_measured:
            return False
        is_zero = attempt.logs[cell] == -np.inf
        if self.problem.table not in RECURSIONS:
            return bool(is_zero and self.worker.log_likelihoods().min() < LOG_TINY_DOUBLE)
        size = (target.logs + target.offsets)[cell]
        is_denormal = size < LOG_TINY_DOUBLE and abs(attempt.logs[cell] - LOG_SMALLEST) < 15
        return bool(is_denormal or (is_zero and size < LOG_TINY_SINGLE))


def _first_fit(matches: list[Match], lenient: bool) -> Match | None:
    return next((match for match in matches if match.attempt.fits(match.target, lenient)), None)


def _all_undefined(worker: Worker, layout: Layout) -> Verdict:
    """NaN everywhere is an empty table, unless it is the 0 / 0 that underflow leaves."""
    problem = worker.problem
    if problem.table in RECURSIONS or worker.log_likelihoods().min() > LOG_SMALLEST:
        raise HMMError(EMPTY)
    notation, none = notations(worker, layout.grid)[0], np.zeros(problem.shape, dtype=bool)
    expected, status = notation.write(worker.table(RIGHT)), statuses(~none, none, none)
    return Verdict(
        "undefined values, as 0 / 0 gives", layout.grid, expected, status, ("underflow",)
    )
