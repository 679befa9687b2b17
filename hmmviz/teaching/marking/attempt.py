"""A student's numbers, read in one way, held against the table that a recipe gives."""

from dataclasses import dataclass

import numpy as np

from hmmviz.arrays import Array, Bools, Floats, log
from hmmviz.teaching.marking.layouts import Layout
from hmmviz.teaching.marking.problem import RECURSIONS
from hmmviz.teaching.marking.readings import PLAIN, RAW, Notation, Scale
from hmmviz.teaching.marking.recipes import Recipe, Worker
from hmmviz.teaching.marking.rounding import Precision
from hmmviz.teaching.marking.verdict import statuses
from hmmviz.teaching.solution import LOG_SMALLEST

NOISE = 1e-5  # relative: a program may work in single precision
LOG_NEGLIGIBLE = float(np.log(1e-16))  # beside the largest value of its row


@dataclass(frozen=True, eq=False)
class Target:
    """A recipe's table on one scale."""

    recipe: Recipe
    scale: Scale
    logs: Floats
    offsets: Floats  # what was taken from each row's logs

    @classmethod
    def of(cls, recipe: Recipe, raw: Floats, scale: Scale) -> Target:
        offsets = scale.offsets(raw)
        return cls(recipe, scale, raw - offsets, offsets)


class Attempt:
    """Strictly, a cell may be rounded or cut off, and so may the row it comes from.

    Leniently, so may the numbers that the table does not show: products, logs, α, β and P(O).
    """

    def __init__(
        self, worker: Worker, layout: Layout, precision: Precision, notation: Notation
    ) -> None:
        self.worker, self.problem = worker, worker.problem
        self.layout, self.precision, self.notation = layout, precision, notation
        self.grid, self.filled = layout.grid, ~np.isnan(layout.grid)
        self.logs = notation.read(self.grid)
        rows = np.flatnonzero(self.filled.any(axis=1))
        row = rows[-1 if self.problem.is_backward else 0]
        self._first = row, self.filled[row].argmax()

    def may_fit(self, target: Target) -> bool:
        """A quick look at the first cell, which rules out most readings."""
        given, expected = self.grid[self._first], self.notation.write(target.logs[self._first])
        slack = 4 * self.precision.units[self._first] + 0.1 * abs(given) + 0.03
        is_exempt = self.problem.is_measured or not np.isfinite(given)
        return bool(is_exempt or abs(given - expected) <= slack)

    def fits(self, target: Target, lenient: bool) -> bool:
        return bool(self.may_fit(target) and self._honest(target, lenient)[self.filled].all())

    def status(self, target: Target, lenient: bool) -> Array:
        honest = self._honest(target, lenient)
        if self.problem.table not in RECURSIONS:
            return statuses(self.filled, honest, honest)
        order = slice(None, None, -1 if self.problem.is_backward else 1)
        slipped = (self.filled & ~honest).sum(axis=1)[order]
        after_a_slip = (slipped.cumsum() > slipped)[order, None]
        exact = self._within(target, target.logs, target.logs, lenient) & ~self._lost(target)
        # The student may have gone on from more digits than were written down.
        half = self.precision.tolerance(0.5)
        least, most = (
            self._following(target, self.notation.read(self.grid + away)) for away in (-half, half)
        )
        follows = self._within(target, least, most, lenient=True)
        return statuses(self.filled, np.where(after_a_slip, exact, honest), follows & after_a_slip)

    def _honest(self, target: Target, lenient: bool) -> Bools:
        """The cells between the exact value and what the student's own previous row gives."""
        carried = target.logs
        if self.problem.table in RECURSIONS and self.precision.is_by_hand:
            carried = self._following(target, self.logs)
        return self._within(target, target.logs, carried, lenient) & ~self._lost(target)

    def _following(self, target: Target, logs: Floats) -> Floats:
        raw = np.where(self.filled, logs, target.logs) + target.offsets
        rows = self.worker.next_rows(target.recipe.sweep(self.problem.table), raw)
        return rows - target.scale.offsets(rows)

    def _lost(self, target: Target) -> Bools:
        """Cells that have underflowed, and so would pass for equal to the value as a float."""
        if self.notation is not PLAIN or self.precision.is_by_hand:
            return np.zeros_like(self.filled)
        gone = (self.grid == 0) | (target.logs < LOG_SMALLEST - 3)
        return gone & (target.logs > target.logs.max(axis=1, keepdims=True) + LOG_NEGLIGIBLE)

    def _within(self, target: Target, one: Floats, other: Floats, lenient: bool) -> Bools:
        last_places, relative, absolute = self._slack(target) if lenient else (0.99, 0.0, 0.0)
        low, high = np.fmin(one, other), np.fmax(one, other)
        if self.problem.is_measured:
            slack = (relative + absolute + NOISE) * self._spreads(target.logs)
            ends = low - slack, high + slack
        else:
            size = np.abs(np.nan_to_num(high, neginf=0))
            relative_slack = relative + NOISE * (1 + size / 10)
            low, high = low - relative_slack, high + relative_slack
            if absolute:
                low, high = log(np.maximum(np.exp(low) - absolute, 0)), log(np.exp(high) + absolute)
            ends = self.notation.write(low), self.notation.write(high)
        tolerance = self.precision.tolerance(last_places) + 1e-321  # denormals have few digits
        near = (self.grid >= np.minimum(*ends) - tolerance) & (
            self.grid <= np.maximum(*ends) + tolerance
        )
        if self.problem.is_measured:
            return near
        negligible = high < high.max(axis=1, keepdims=True) + LOG_NEGLIGIBLE
        return near | (negligible & (self.grid == self.notation.write(np.array(-np.inf))))

    def _slack(self, target: Target) -> tuple[float, float, float]:
        """In last places, as a share of the value, and as a probability."""
        precision = self.precision
        if self.problem.table not in RECURSIONS:
            return 1.5, precision.relative, precision.absolute(self.worker.least_likelihood)
        if self.notation is not PLAIN:
            return 2.0, 0.0, 0.0
        if precision.digits < 3 and precision.places < 3:
            return 0.99, 0.0, 0.0
        if target.scale is not RAW:
            return 3.0, precision.relative, 0.0
        # A model of short decimals is copied exactly. Thirds and densities are not.
        emitted = np.exp(self.worker.emissions(target.recipe.forward))
        factors = np.append(emitted, self.problem.model.outgoing)
        is_short = np.allclose(factors, factors.round(3), rtol=1e-9, atol=0)
        return 1.51, 0.0 if is_short else precision.relative / 2, 0.0

    def _spreads(self, table: Floats) -> Floats:
        """How far each rate, mean or variance moves when its weights are off."""
        data, spreads = np.ma.masked_invalid(self.worker.data), 2 * np.abs(table).max(axis=0)
        spreads[: data.shape[1]] = 2 * data.std(axis=0).filled(0)
        return spreads
