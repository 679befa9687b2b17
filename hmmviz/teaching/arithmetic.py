"""The arithmetic behind each cell of α, β, δ, γ and ξ, and behind P(O)."""

from functools import cache

import numpy as np

from hmmviz.arrays import Floats, log_normalised
from hmmviz.teaching.expression import (
    Arithmetic,
    Expression,
    Source,
    Term,
    largest_of,
    plain_term,
    product,
    ratio,
)
from hmmviz.teaching.solution import LETTERS, Solution

MEANINGS = {
    "alpha": "The probability of the observations up to this step, and of being in {state} now.",
    "beta": "The probability of all that follows this step, given {state} now.",
    "delta": "The probability of the single best path that explains things so far and ends in "
    "{state}.",
    "gamma": "The probability of {state} at this step, given all the observations.",
}
SHARES = {
    "alpha": "The probability of {state} now, given the observations up to this step.",
    "beta": "How well {state} explains all that follows, as a share of all the states.",
    "delta": "The best path into {state}, as a share of the best paths into all the states.",
}
HAT = "\u0302"


class Explainer:
    """`scale` is "raw", "normalised" (each step's α, β or δ rescaled to sum to 1) or "log"."""

    def __init__(self, solution: Solution, scale: str = "raw") -> None:
        self.solution, self.model, self.scale = solution, solution.model, scale
        self.states = range(self.model.n_states)
        self.last = solution.obs.steps - 1
        self._column = cache(solution.logs)

    def explain(self, source: Source) -> Arithmetic:
        """For tables "alpha", "beta", "delta", "gamma", "xi", "likelihood" and "best"."""
        return getattr(self, f"_{source.table}")(*source.index)._replace(
            in_logs=self.scale == "log"
        )

    def _alpha(self, t: int, j: int) -> Arithmetic:
        return self._recursion("alpha", t, j, self._arrival("alpha", t, j))

    def _delta(self, t: int, j: int) -> Arithmetic:
        result = self._recursion("delta", t, j, self._arrival("delta", t, j))
        if t == 0 or result.result.log_value == -np.inf:
            return result
        winner = self.model.states[self.solution.best.back_pointer(t, j)]
        return result._replace(meaning=f"{result.meaning} It comes from {winner}, so ψ = {winner}.")

    def _arrival(self, table: str, t: int, j: int) -> Expression:
        if t == 0:
            return product(self._start(j), self._emission(t, j))
        ways = [product(self._cell(table, t - 1, i), self._move(i, j)) for i in self.states]
        return product(largest_of(ways, "max" if table == "delta" else "sum"), self._emission(t, j))

    def _beta(self, t: int, i: int) -> Arithmetic:
        if t == self.last:
            return self._recursion("beta", t, i, self._end(i))
        ways = [
            product(self._move(i, j, j), self._emission(t + 1, j, j), self._cell("beta", t + 1, j))
            for j in self.states
        ]
        return self._recursion("beta", t, i, largest_of(ways))

    def _recursion(self, table: str, t: int, i: int, expression: Expression) -> Arithmetic:
        meaning = MEANINGS[table].format(state=self.model.states[i])
        if self.scale == "normalised":
            earlier = t + 1 if table == "beta" else t - 1
            factor = _log_sum(self._column(table, t))
            if 0 <= earlier <= self.last:
                factor -= _log_sum(self._column(table, earlier))
            expression = ratio(expression, Term("c", self._step(t), "", factor))
            meaning = SHARES[table].format(state=self.model.states[i])
            meaning += " c is the total of the numerators at this step."
        return Arithmetic(self._cell(table, t, i), expression, meaning)

    def _gamma(self, t: int, i: int) -> Arithmetic:
        both = product(self._cell("alpha", t, i), self._cell("beta", t, i))
        meaning = MEANINGS["gamma"].format(state=self.model.states[i])
        return Arithmetic(self._cell("gamma", t, i), ratio(both, self._evidence(t, t)), meaning)

    def _xi(self, t: int, i: int, j: int) -> Arithmetic:
        route = product(
            self._cell("alpha", t, i),
            self._move(i, j),
            self._emission(t + 1, j),
            self._cell("beta", t + 1, j),
        )
        value = self.solution.posterior.log_xi_at(np.array([t]))[0, i, j]
        here, there = self.model.states[i], self.model.states[j]
        return Arithmetic(
            Term("ξ", self._step(t), f"{here}→{there}", value, Source("xi", (t, i, j)), i),
            ratio(route, self._evidence(t, t + 1)),
            f"The probability of moving from {here} to {there} here, given all the observations.",
        )

    def _evidence(self, alpha_step: int, beta_step: int) -> Term:
        """P(O), or what is left of it once α and β are normalised."""
        value = self.solution.posterior.log_likelihood
        if self.scale != "normalised":
            return Term("P", "", "O", value, Source("likelihood"))
        value -= _log_sum(self._column("alpha", alpha_step))
        return Term("", "", "total", value - _log_sum(self._column("beta", beta_step)))

    def _likelihood(self) -> Arithmetic:
        result = Term("P", "", "O", self.solution.posterior.log_likelihood, Source("likelihood"))
        meaning = "Every path ends in one of the states, so their α add up to all paths together."
        return Arithmetic(result, self._closing("alpha"), meaning)

    def _best(self) -> Arithmetic:
        result = Term("P", "", "O, best path", self.solution.best.log_probability, Source("best"))
        meaning = "The best path ends where δ is largest. Its back-pointers ψ give the rest."
        return Arithmetic(result, self._closing("delta"), meaning)

    def _closing(self, table: str) -> Expression:
        ways: list[Expression] = [self._cell(table, self.last, i) for i in self.states]
        if self.model.end is not None:
            ways = [product(way, self._end(i)) for i, way in enumerate(ways)]
        result = largest_of(ways, "max" if table == "delta" else "sum")
        if self.scale != "normalised":
            return result
        scale = _log_sum(self._column(table, self.last))
        return product(result, Term("", "", "product of all c", scale))

    def _step(self, t: int) -> str:
        return str(t + self.solution.origin)

    def _cell(self, table: str, t: int, i: int) -> Term:
        column, letter = self._column(table, t), LETTERS[table]
        if self.scale == "normalised" and table != "gamma":
            column, letter = log_normalised(column), letter + HAT
        source = Source(table, (t, i))
        return Term(letter, self._step(t), self.model.states[i], float(column[i]), source, i)

    def _start(self, i: int) -> Term:
        name, value = self.model.states[i], self.model.start[i]
        return plain_term("π", "", name, value, source=Source("start", (0, i)), state=i)

    def _move(self, i: int, j: int, colour: int | None = None) -> Term:
        name, source = (
            f"{self.model.states[i]}→{self.model.states[j]}",
            Source("transition", (i, j)),
        )
        state = i if colour is None else colour
        return plain_term("a", "", name, self.model.transition[i, j], source=source, state=state)

    def _end(self, i: int) -> Term:
        if self.model.end is None:
            return Term("", "", "nothing left to explain", 0.0)
        name, source = f"{self.model.states[i]}→end", Source("transition", (i, len(self.states)))
        return plain_term("a", "", name, self.model.end[i], source=source, state=i)

    def _emission(self, t: int, j: int, colour: int | None = None) -> Term:
        value = float(self.solution.posterior.evidence.log_emission(t)[j])
        name = f"{self.solution.obs.shown(t)} | {self.model.states[j]}"
        return Term("b", "", name, value, Source("emitted", (t, j)), colour)


def _log_sum(logs: Floats) -> float:
    return float(np.logaddexp.reduce(logs))
