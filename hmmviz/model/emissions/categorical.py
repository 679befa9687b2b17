"""Symbols from a fixed alphabet."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from hmmviz.arrays import Array, Bools, Floats, Ints, log, normalised
from hmmviz.errors import HMMError, UnknownSymbolError
from hmmviz.kernels.counts import add_to_columns, column_logs
from hmmviz.limits import check_limit
from hmmviz.model.emissions.family import Emission, by_value
from hmmviz.model.encoding import Codes
from hmmviz.model.names import MISSING, Alphabet, checked_names, listed, number_label
from hmmviz.model.observations import Observations
from hmmviz.model.rows import as_floats, checked_rows, free_parameters, reestimated
from hmmviz.model.text import parse_symbols

_MISSING, _UNKNOWN = -1, -2


class Categorical(Emission):
    """`probabilities[i, k]` is the chance that state i shows `symbols[k]`."""

    family = "categorical"
    parameters = ("probabilities",)
    probabilities: Floats
    symbols: tuple[str, ...]
    alphabet: Alphabet

    def __init__(self, probabilities: ArrayLike, symbols: Iterable[object] | None = None) -> None:
        rows = as_floats(probabilities, "The emission matrix B", [2])
        check_limit("symbols", rows.shape[1])
        check_limit("states × symbols", rows.size)
        names = checked_names(symbols, rows.shape[1], "symbol")
        rows = checked_rows(rows, "The emission matrix B", int)
        vars(self).update(probabilities=rows, symbols=names, alphabet=Alphabet(names))

    def arguments(self) -> dict[str, Any]:
        return {"probabilities": self.probabilities, "symbols": self.symbols}

    def parse(self, text: str) -> Observations:
        return parse_symbols(text, self.symbols)

    def read(self, obs: Observations) -> Ints:
        """Each value's column of B, or a negative number if it is missing."""
        if obs.is_numeric and obs.width == 1:
            columns, has_others = self.alphabet.find_numbers(obs.values.ravel())
            if not has_others:
                return columns
            others = np.flatnonzero((columns < 0) & (obs.counts > 0))
            columns[others] = [self._column(number_label(obs.values.item(k))) for k in others]
        else:
            exact = self.alphabet.exact
            found = [exact[name] if name in exact else self._column(name) for name in obs.labels]
            columns = np.array(found, dtype=Codes)
        if (step := obs.first_step_with(columns == _UNKNOWN)) is not None:
            strangers = np.flatnonzero((columns == _UNKNOWN) & (obs.counts > 0))
            raise UnknownSymbolError(
                f"{listed([obs.shown(step, 17)])} at {obs.place(step)} is not a symbol of this "
                f"model. Its symbols are {listed(self.symbols)}.",
                tuple(dict.fromkeys(str(obs.labels[k]) for k in strangers)),
            )
        return columns

    def _column(self, name: str | None) -> int:
        if name is not None and (column := self.alphabet.find(name)) is not None:
            return column
        return _MISSING if name in (None, MISSING) else _UNKNOWN

    def log_likelihoods(self, data: Array) -> Floats:
        logs = np.empty((len(self.probabilities), len(data)))
        column_logs(self.probabilities, data, logs, steps=logs.size)
        return logs

    def counts(self, data: Array, weights: Floats) -> Floats:
        """N×M: how often each state is expected to have shown each symbol."""
        counts = np.zeros(self.probabilities.shape)
        add_to_columns(by_value(weights), data, counts, steps=weights.size)
        return counts

    def refitted(self, data: Array, weights: Floats, free: Bools, pseudocount: float) -> Self:
        counts = self.counts(data, weights)
        return self._with(probabilities=reestimated(self.probabilities, counts, free, pseudocount))

    def sample(self, path: Ints, rng: np.random.Generator) -> Observations:
        codes = np.empty(len(path), dtype=Codes)
        for state, row in enumerate(self.probabilities):
            here = path == state
            codes[here] = rng.choice(len(row), size=int(here.sum()), p=row)
        bounds = np.array([0, len(path)], dtype=Codes)
        return Observations(np.array(self.symbols, dtype=object), codes, bounds)

    @classmethod
    def pooled(cls, obs: Observations, covariance: str = "diagonal") -> Self:
        if not obs.alphabet:
            raise HMMError("Every observation is missing, so there is nothing to learn from.")
        flat = cls(normalised(np.ones((1, len(obs.alphabet)))), obs.alphabet)
        return flat.refitted(flat.read(obs), obs.float_counts[None], flat.learnable(), 0)

    @property
    def table(self) -> Floats:
        return self.probabilities

    @property
    def headings(self) -> tuple[str, ...]:
        return self.symbols

    def with_table(self, table: Floats) -> Self:
        return self._with(probabilities=checked_rows(table, "The emission matrix B", int))

    @property
    def centres(self) -> Floats:
        return self.probabilities @ np.arange(len(self.symbols), dtype=float)

    def overlaps(self, other: Self) -> Floats:
        shared = [symbol for symbol in self.symbols if symbol in other.alphabet.exact]
        mine, theirs = (
            np.sqrt(emission.probabilities[:, [emission.alphabet.exact[s] for s in shared]])
            for emission in (self, other)
        )
        return mine @ theirs.T

    def learnable(self) -> Bools:
        return self.probabilities > 0

    def free_parameters(self, free: Bools) -> int:
        return free_parameters(free)

    def log_prior(self, free: Bools) -> Floats:
        return log(np.where(free, self.probabilities, 1.0)).sum(axis=1)
