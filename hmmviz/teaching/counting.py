"""The arithmetic of the M-step: each new entry is an expected count over an expected total."""

from functools import cached_property

import numpy as np

from hmmviz.arrays import Bools, Floats
from hmmviz.learning.em_step import EM, table_counts
from hmmviz.model import HMM, Categorical, Gaussian
from hmmviz.model.batch import Batch
from hmmviz.model.emissions.numeric import Numeric
from hmmviz.model.freedom import Cell
from hmmviz.teaching.expression import (
    MOST_TERMS,
    Arithmetic,
    Expression,
    Source,
    Term,
    plain_term,
    product,
    ratio,
    total,
)
from hmmviz.teaching.solution import Solution


class Counting:
    """One iteration from `model`. Terms are spelled out for one sequence, from step `first` on."""

    def __init__(
        self, em: EM, model: HMM, sequence: int = 0, first: int = 0, origin: int = 0
    ) -> None:
        self.em, self.model, self.obs = em, model, em.obs
        self.solution = Solution(model, em.obs.sequence(sequence), origin)
        self.offset, self.first = int(em.obs.bounds[sequence]), first
        self._sweeps = em.expect(Batch.of([model]))
        self.counts = self._sweeps.counts()
        self.after = em.maximise(Batch.of([model]), self.counts).model()

    @cached_property
    def _gamma(self) -> Floats:
        return self._sweeps.gamma()[0]

    def steps(self, cell: Cell) -> tuple[Bools, Bools]:
        """Over all sequences: the steps counted in the numerator, and those in the denominator."""
        matrix, _, column = self._canonical(cell)
        everywhere = np.ones(self.obs.steps, dtype=bool)
        firsts, lasts = ~everywhere, ~everywhere
        firsts[self.obs.bounds[:-1]] = lasts[self.obs.bounds[1:] - 1] = True
        if matrix == "start":
            return (everywhere, everywhere) if self.model.mixture else (firsts, firsts)
        if matrix == "transition":
            leaving = ~lasts if self.model.end is None else everywhere
            return (lasts if column == self.model.n_states else ~lasts), leaving
        data = self.em.data[self.obs.codes]
        if isinstance(self.model.emission, Categorical):
            return data == column, data >= 0
        present = np.isnan(data[:, self._columns(column)]).sum(axis=1) == 0
        return present, present

    def explain(self, cell: Cell) -> Arithmetic:
        matrix, row, column = cell = self._canonical(cell)
        result, meaning = self._result(cell)
        free = np.atleast_2d(getattr(self.em.free, matrix))[row]
        if not free[column]:
            held = "is locked" if self.model.table(matrix)[row, column] else "is 0, and so counts 0"
            return Arithmetic(result, None, f"This entry {held}: it keeps its value.")
        above, below = self.steps(cell)
        state = column if matrix == "start" else row
        if matrix == "emission" and isinstance(self.model.emission, Numeric):
            return self._average(result, meaning, row, column, above)
        tops = (
            self._moves(row, column, above) if self._is_move(cell) else self._visits(state, above)
        )
        if matrix == "start":
            name = "steps" if self.model.mixture else "sequences"
            bottoms: list[Expression] = [plain_term("", "", name, float(below.sum()))]
        else:
            bottoms = self._visits(state, below)
        return self._share(result, meaning, tops, bottoms, cell, free)

    def _share(
        self,
        result: Term,
        meaning: str,
        tops: list[Expression],
        bottoms: list[Expression],
        cell: Cell,
        free: Bools,
    ) -> Arithmetic:
        matrix, row, _ = cell
        held = float(self.model.table(matrix)[row][~free].sum())
        if held:
            count = float(self.row_counts(matrix, row)[free].sum())
            bottoms = [plain_term("", "", "count of the unlocked cells", count)]
        if pseudocount := self.em.pseudocount:
            tops = [*tops, plain_term("", "", "pseudocount", pseudocount)]
            bottoms = [*bottoms, plain_term("", "", "pseudocounts", pseudocount * free.sum())]
        if not bottoms or np.exp(total(bottoms).log_value) == 0:
            return Arithmetic(result, None, "This row has no expected count, so it stays as it is.")
        expression = ratio(total(tops or [plain_term("", "", "no steps", 0)]), total(bottoms))
        if held:
            expression = product(expression, plain_term("", "", "unlocked share", 1 - held))
        return Arithmetic(result, expression, meaning)

    def _average(
        self, result: Term, meaning: str, state: int, column: int, steps: Bools
    ) -> Arithmetic:
        emission = self.after.emission
        assert isinstance(emission, Numeric)
        data, columns = self.em.data[self.obs.codes], self._columns(column)
        is_mean = column < emission.width
        if is_mean:
            values = data[:, column]
        else:
            values = (data[:, columns] - emission.moments[0][state, columns]).prod(axis=1)
        weights = self._gamma[:, state]
        weight, weighted = weights[steps].sum(), weights[steps] @ values[steps]
        new = self.after.emission.table[state, column]
        noise = 1e-12 * (weights[steps] @ np.abs(values[steps]))  # terms may cancel to nearly 0
        if weight < 1e-290 or not np.isclose(weighted, new * weight, rtol=1e-9, atol=noise):
            reason = (
                "the state is unused or locked, its variance is at the floor, or gaps are filled"
            )
            return Arithmetic(result, None, f"This is not a plain weighted average here: {reason}.")
        shown, rest = self._split(steps)
        letter = "o" if is_mean else "d²" if columns[0] == columns[1] else "d·d′"
        tops = [
            product(self._visit(t, state), plain_term(letter, self._label(t), "", values[t]))
            for t in shown
        ]
        tops += self._others(rest, float(weights[rest] @ values[rest]))
        return Arithmetic(result, ratio(total(tops), total(self._visits(state, steps))), meaning)

    def row_counts(self, matrix: str, row: int) -> Floats:
        """The expected count of each cell of one row of probabilities."""
        return table_counts(self.model, self.em.data, self.counts, matrix)[row]

    def _canonical(self, cell: Cell) -> Cell:
        return ("start", 0, cell[2]) if self.model.mixture and cell[0] == "transition" else cell

    def _is_move(self, cell: Cell) -> bool:
        return cell[0] == "transition" and cell[2] < self.model.n_states

    def _columns(self, column: int) -> list[int]:
        """The two columns of the data that a cell of a numeric table is about."""
        width = self.obs.width
        if column < 2 * width or not isinstance(self.model.emission, Gaussian):
            return [column % width] * 2
        return [int(axis[column - 2 * width]) for axis in np.triu_indices(width, 1)]

    def _result(self, cell: Cell) -> tuple[Term, str]:
        matrix, row, column = cell
        state, heading = self.model.states[row], self.model.headings(matrix)[column]
        if matrix == "start":
            share = "steps spent" if self.model.mixture else "sequences that start"
            letter, name, meaning = "π̂", heading, f"The expected share of {share} in {heading}."
        elif matrix == "transition":
            letter, name = "Â", f"{state}→{heading}"
            meaning = f"Expected moves from {state} to {heading}, over expected moves from {state}."
        elif isinstance(self.model.emission, Categorical):
            letter, name = "B̂", f"{heading} | {state}"
            meaning = f"Expected steps in {state} that show {heading}, over all its expected steps."
        else:
            letter, name = "", f"new {heading} of {state}"
            meaning = f"An average that weights each step by its chance of being {state}."
            if column >= self.obs.width:
                meaning += " d is the distance from the new mean."
        value = float(self.after.table(matrix)[row, column])
        return plain_term(letter, "", name, value), meaning

    def _split(self, steps: Bools) -> tuple[list[int], Bools]:
        """The few steps to spell out, and the others."""
        own = self.offset + np.flatnonzero(steps[self.offset :][: self.solution.obs.steps])
        if len(own) > MOST_TERMS:
            own = own[own >= self.offset + self.first][: MOST_TERMS - 2]
        rest = steps.copy()
        rest[own] = False
        return own.tolist(), rest

    def _visits(self, state: int, steps: Bools) -> list[Expression]:
        shown, rest = self._split(steps)
        return [
            *(self._visit(t, state) for t in shown),
            *self._others(rest, self._gamma[rest, state].sum()),
        ]

    def _moves(self, i: int, j: int, steps: Bools) -> list[Expression]:
        shown, rest = self._split(steps)
        local = np.array(shown, dtype=int) - self.offset
        logs = self.solution.posterior.log_xi_at(local)[:, i, j]
        name = f"{self.model.states[i]}→{self.model.states[j]}"
        moves: list[Expression] = [
            Term("ξ", self._label(t), name, float(value), Source("xi", (t - self.offset, i, j)))
            for t, value in zip(shown, logs, strict=True)
        ]
        return moves + self._others(
            rest, max(self.counts.outgoing[0, i, j] - np.exp(logs).sum(), 0)
        )

    def _visit(self, t: int, state: int) -> Term:
        name, source = self.model.states[state], Source("gamma", (t - self.offset, state))
        return plain_term("γ", self._label(t), name, self._gamma[t, state], source=source)

    def _others(self, steps: Bools, value: float) -> list[Expression]:
        return [plain_term("", "", f"{steps.sum():,} more", float(value))] if steps.any() else []

    def _label(self, t: int) -> str:
        return str(t - self.offset + self.solution.origin)
