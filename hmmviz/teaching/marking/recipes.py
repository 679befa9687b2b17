"""The textbook algorithms in logarithms, with a switch for each way of getting them wrong."""

from functools import cache, cached_property
from typing import Literal, NamedTuple

import numpy as np

from hmmviz.arrays import Floats, log, log_normalised
from hmmviz.model import Categorical
from hmmviz.model.rows import reestimated
from hmmviz.teaching.marking.problem import RECURSIONS, Problem


class Sweep(NamedTuple):
    """How α, β or δ is worked out. The defaults are right."""

    transposed: bool = False
    swapped: bool = False  # max for sum, or sum for max
    silent: Literal["", "first", "later", "all"] = ""  # the steps whose emission is left out
    lag: int = 0  # step t takes the emission of step t − lag
    wraps: bool = False  # … and step −1 is the last one, as in Python
    emits_on_leaving: bool = False
    symbol_shift: int = 0
    no_start: bool = False
    log_closing: float | None = None  # in place of the last β
    forwards: bool = False  # for β
    places: int | None = None  # no mistake: each cell is rounded, and the work goes on from that
    rounds_terms: bool = False  # … and so is each term of its sum

    def written(self, logs: Floats) -> Floats:
        if self.places is None:
            return logs
        return log(np.exp(logs + 1e-12).round(self.places))  # people round an exact half up


class Recipe(NamedTuple):
    """How any table is worked out. The defaults are right."""

    forward: Sweep = Sweep()
    backward: Sweep = Sweep()
    bridge: Sweep = Sweep()  # the a·b that joins α to β in ξ
    divisor: Literal["step", "likelihood", "none"] = "step"  # of γ and ξ
    # The last stage: "filtered", "independent", "conditional" or "flipped" posteriors;
    # "last_step", "all_but_last", "all_steps" or "counts" in the M-step; how the path is read.
    finish: str = ""

    def sweep(self, table: str) -> Sweep:
        return self.backward if table == "beta" else self.forward


RIGHT = Recipe()


def by_hand(places: int) -> list[Recipe]:
    """The ways of working rightly with α and β to so many decimal places."""
    sweeps = [Sweep(places=places, rounds_terms=terms) for terms in (False, True)]
    pairs = [Recipe(forward, backward) for forward in sweeps for backward in sweeps]
    return pairs + [recipe._replace(divisor="likelihood") for recipe in pairs]


class Worker:
    """Follows recipes. Tables are logarithms, except for rates, means and variances."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.model = problem, problem.model
        self.data = problem.em.data[problem.obs.codes]
        bounds = problem.obs.bounds
        self.firsts, self.lasts = bounds[:-1], bounds[1:] - 1
        self.leaving = np.delete(np.arange(problem.obs.steps), self.lasts)
        self.sweep, self.emissions = cache(self._sweep), cache(self._emissions)

    def table(self, recipe: Recipe) -> Floats:
        name = self.problem.table
        if name in RECURSIONS:
            return self.sweep(name, recipe.sweep(name))
        return getattr(self, name)(recipe)

    def spoils(self, recipe: Recipe, table: str) -> bool:
        """Whether the recipe gives a wrong α, β or δ."""
        mine, right = (self.sweep(table, x.sweep(table)) for x in (recipe, RIGHT))
        return not np.allclose(mine, right)

    def next_rows(self, sweep: Sweep, rows: Floats) -> Floats:
        """Each row of α, β or δ as it follows from the one before it in `rows`."""
        name = self.problem.table
        result, ways = self.sweep(name, sweep).copy(), self._ways(name, sweep)
        if name == "beta" and not sweep.forwards:
            result[:-1] = _combine(name, sweep, rows[1:, :, None] + ways)
        else:
            result[1:] = _combine(name, sweep, rows[:-1, :, None] + ways)
        return result

    def _emissions(self, sweep: Sweep) -> Floats:
        emission, data = self.model.emission, self.data
        if sweep.symbol_shift and isinstance(emission, Categorical):
            data = np.where(data < 0, data, (data + sweep.symbol_shift) % len(emission.symbols))
        steps = np.arange(len(data)) - sweep.lag
        logs = sweep.written(emission.log_likelihoods(data).T)
        logs = logs.take(steps, axis=0, mode="wrap" if sweep.wraps else "clip")
        opening = logs[self.firsts]
        if sweep.silent in ("later", "all"):
            logs[:] = 0
        logs[self.firsts] = 0 if sweep.silent in ("first", "all") else opening
        return logs

    def moves(self, sweep: Sweep) -> Floats:
        """(T−1)×N×N: log a(i→j) b(oₜ₊₁ | j)."""
        matrix = log(self.model.transition.T if sweep.transposed else self.model.transition)
        emitted = self.emissions(sweep)[1:]
        return matrix + (emitted[:, :, None] if sweep.emits_on_leaving else emitted[:, None])

    def _ways(self, name: str, sweep: Sweep) -> Floats:
        """The moves, with the state already worked out on the middle axis."""
        return self.moves(sweep).mT if name == "beta" else self.moves(sweep)

    def closing(self, sweep: Sweep) -> Floats:
        if sweep.log_closing is None:
            return log(self.model.closing)
        return np.full(self.model.n_states, sweep.log_closing)

    def _sweep(self, name: str, sweep: Sweep) -> Floats:
        ways, rows = self._ways(name, sweep), self.emissions(sweep).copy()
        start = 0.0 if sweep.no_start else log(self.model.start)
        for first, last in zip(self.firsts, self.lasts, strict=True):
            if name == "beta" and not sweep.forwards:
                rows[last] = self.closing(sweep)
                for t in range(last - 1, first - 1, -1):
                    rows[t] = _combine(name, sweep, rows[t + 1, :, None] + ways[t])
            else:
                opening = self.closing(sweep) if name == "beta" else start + rows[first]
                rows[first] = sweep.written(opening)
                for t in range(first, last):
                    rows[t + 1] = _combine(name, sweep, rows[t, :, None] + ways[t])
        return rows

    def log_likelihoods(self, sweep: Sweep = RIGHT.forward) -> Floats:
        """Of each sequence."""
        ends = self.sweep("alpha", sweep)[self.lasts] + self.closing(sweep)
        return np.logaddexp.reduce(ends, axis=1)

    @cached_property
    def least_likelihood(self) -> float:
        return float(np.exp(self.log_likelihoods().min()))

    def _divided(self, recipe: Recipe, joint: Floats, steps: slice | np.ndarray) -> Floats:
        if recipe.divisor == "likelihood":
            totals = np.repeat(self.log_likelihoods(recipe.forward), self.problem.obs.lengths)
            joint = joint - totals[steps, None]
        return recipe.forward.written(log_normalised(joint) if recipe.divisor == "step" else joint)

    def gamma(self, recipe: Recipe) -> Floats:
        future = 0.0 if recipe.finish == "filtered" else self.sweep("beta", recipe.backward)
        return self._divided(recipe, self.sweep("alpha", recipe.forward) + future, slice(None))

    def xi(self, recipe: Recipe) -> Floats:
        steps, flat = self.leaving, (len(self.leaving), self.model.n_states**2)
        if recipe.finish == "independent":
            gamma = self.gamma(recipe)
            return (gamma[steps, :, None] + gamma[steps + 1, None]).reshape(flat)
        joint = (
            self.sweep("alpha", recipe.forward)[steps, :, None]
            + self.moves(recipe.bridge)[steps]
            + self.sweep("beta", recipe.backward)[steps + 1, None]
        )
        if recipe.finish == "conditional":
            return log_normalised(joint).reshape(flat)
        joint = joint.mT if recipe.finish == "flipped" else joint
        return self._divided(recipe, joint.reshape(flat), steps)

    def start(self, recipe: Recipe) -> Floats:
        everywhere = self.model.mixture != (recipe.finish == "all_steps")
        visits = np.exp(self.gamma(recipe))[slice(None) if everywhere else self.firsts]
        return self._shares(recipe, "start", visits.sum(axis=0)[None], np.array([len(visits)]))

    def transition(self, recipe: Recipe) -> Floats:
        n, gamma = self.model.n_states, np.exp(self.gamma(recipe))
        if self.model.mixture:
            return np.repeat(self.start(recipe), n, axis=0)
        counts = np.exp(self.xi(recipe)).sum(axis=0).reshape(n, n)
        if self.model.end is not None:
            counts = np.column_stack([counts, gamma[self.lasts].sum(axis=0)])
        with_last = recipe.finish == "last_step" or self.model.end is not None
        visits = gamma if with_last and recipe.finish != "all_but_last" else gamma[self.leaving]
        return self._shares(recipe, "transition", counts, visits.sum(axis=0))

    def emission(self, recipe: Recipe) -> Floats:
        emission, weights = self.model.emission, np.exp(self.gamma(recipe)).T
        if recipe.finish == "all_but_last":
            weights[:, self.lasts] = 0
        if not isinstance(emission, Categorical):
            if not np.isfinite(weights).all() or not weights.any():
                return np.full(emission.table.shape, np.nan)
            weights /= weights.max()
            return emission.refitted(self.data, weights, self.problem.em.free.emission, 0).table
        counts = emission.counts(self.data, weights)
        return self._shares(recipe, "emission", counts, counts.sum(axis=1))

    def _shares(self, recipe: Recipe, matrix: str, counts: Floats, totals: Floats) -> Floats:
        old, free = self.model.table(matrix), getattr(self.problem.em.free, matrix)
        if recipe.finish == "counts":
            return log(counts)
        if recipe.divisor == "step" and recipe.finish not in ("last_step", "all_but_last"):
            return log(reestimated(old, counts, free, 0))
        return log(np.where(free, counts / totals[:, None], old))


def _combine(name: str, sweep: Sweep, ways: Floats) -> Floats:
    join = np.maximum if (name == "delta") != sweep.swapped else np.logaddexp
    return sweep.written(join.reduce(sweep.written(ways) if sweep.rounds_terms else ways, axis=-2))
