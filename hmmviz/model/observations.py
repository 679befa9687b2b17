"""One or more sequences of symbols or numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from hmmviz.arrays import Array, Floats, Ints, frozen, magnitude
from hmmviz.errors import HMMError
from hmmviz.kernels.distinct import tally
from hmmviz.limits import check_limit
from hmmviz.model.encoding import Codes, encode
from hmmviz.model.names import MISSING, label, number_label


@dataclass(frozen=True, eq=False, repr=False)
class Observations:
    """Sequences laid end to end. Step t shows `values[codes[t]]`.

    `values` is either names (an object array, None for missing) or a K×D float array (NaN for
    missing), and may list values that never occur. A model then scores each value once, however
    often it occurs. Sequence s runs from `bounds[s]` to `bounds[s + 1]`.
    """

    values: Array
    codes: Ints
    bounds: Ints
    times: Array | None = None  # a label for each step, such as a year
    true_states: Observations | None = None  # state names, in sequences of the same lengths
    names: tuple[str, ...] | None = None  # of the sequences
    columns: tuple[str, ...] | None = None
    steps: int = field(init=False)

    def __post_init__(self) -> None:
        steps = vars(self)["steps"] = len(self.codes)
        check_limit("steps", steps)
        if steps == 0:
            raise HMMError("There are no observations. Type some, or sample them from the model.")
        if (
            self.bounds[0] != 0
            or self.bounds[-1] != steps
            or (len(self) > 1 and self.lengths.min() <= 0)
        ):
            raise HMMError("One of the sequences is empty. Each needs at least one observation.")
        if self.true_states and not np.array_equal(self.true_states.bounds, self.bounds):
            raise HMMError("The true states and the observations must have the same lengths.")
        if self.times is not None and len(self.times) != steps:
            raise HMMError(f"There are {len(self.times):,} time labels for {steps:,} steps.")
        if self.names is not None and len(self.names) != len(self):
            raise HMMError(f"There are {len(self.names):,} names for {len(self):,} sequences.")
        frozen(self.values)
        vars(self).update(
            codes=frozen(np.ascontiguousarray(self.codes, Codes)),
            bounds=frozen(np.ascontiguousarray(self.bounds, Codes)),
        )

    @classmethod
    def of(cls, steps: Any, lengths: Sequence[int] | Ints | None = None, **details: Any) -> Self:
        """From the values of all steps (T or T×D), and the lengths of the sequences."""
        check_limit("steps", len(steps))
        bounds = [0, len(steps)] if lengths is None else np.append(0, np.cumsum(lengths))
        values, codes, found = encode(steps)
        result = cls(values, codes, np.array(bounds, Codes), **details)
        vars(result).update(found)
        return result

    def __len__(self) -> int:
        """The number of sequences."""
        return len(self.bounds) - 1

    def __repr__(self) -> str:
        return f"<Observations: {self.steps:,} steps in {len(self):,} sequence(s)>"

    @property
    def lengths(self) -> Ints:
        return self.bounds[1:] - self.bounds[:-1]

    @property
    def is_numeric(self) -> bool:
        return not self.values.dtype.hasobject

    @property
    def width(self) -> int:
        return self.values.shape[1] if self.is_numeric else 1

    @cached_property
    def counts(self) -> Ints:
        """How often each value occurs."""
        counts = np.zeros(len(self.values), Codes)
        tally(self.codes, counts, steps=self.steps)
        return counts

    @cached_property
    def float_counts(self) -> Floats:
        return frozen(self.counts.astype(float))

    @cached_property
    def one_value_per_step(self) -> bool:
        return len(self.values) == self.steps and bool((self.codes[1:] > self.codes[:-1]).all())

    @cached_property
    def labels(self) -> tuple[str | None, ...]:
        """Each value as a name."""
        if not self.is_numeric:
            return tuple(self.values)
        if self.width > 1:
            raise HMMError(f"These observations have {self.width} columns, but symbols need one.")
        return tuple(map(number_label, self.values.ravel().tolist()))

    @property
    def numbers(self) -> Floats:
        """Each value as numbers, K×D."""
        numbers = self.values if self.is_numeric else self._parsed_numbers
        if self.magnitude == np.inf:
            self.refuse(np.isinf(numbers).max(axis=1), "is not a finite number.")
        return numbers

    @cached_property
    def magnitude(self) -> float:
        """The largest absolute number."""
        return magnitude(self.values if self.is_numeric else self._parsed_numbers)

    @cached_property
    def _parsed_numbers(self) -> Floats:
        numbers, unreadable = np.full((len(self.values), 1), np.nan), []
        for index, name in enumerate(self.values):
            try:
                numbers[index] = np.nan if name in (None, MISSING) else float(name)
            except ValueError:
                unreadable.append(index)
        self.refuse(np.isin(np.arange(len(numbers)), unreadable), "is not a number.")
        return numbers

    @cached_property
    def alphabet(self) -> tuple[str, ...]:
        """The names that occur, sorted, numbers by their value."""
        seen = {name for name, count in zip(self.labels, self.counts, strict=True) if count}
        names = [name for name in seen if name is not None and name != MISSING]
        return tuple(sorted(names, key=lambda x: (not x.isdecimal(), x.isdecimal() and len(x), x)))

    @property
    def sequences(self) -> list[Array]:
        """Each sequence as an array of names or numbers."""
        values = self.values[:, 0] if self.is_numeric and self.width == 1 else self.values
        return np.split(values[self.codes], self.bounds[1:-1])

    def shown(self, step: int, digits: int = 6) -> str:
        """What a step shows, as text."""
        value = self.values[self.codes[step]]
        if not self.is_numeric:
            return MISSING if value is None else str(value)
        return ", ".join(
            MISSING if x != x else label(float(f"{x:.{digits}g}") if x % 1 else x)
            for x in value.tolist()
        )

    def locate(self, step: int) -> tuple[int, int]:
        """The sequence that an overall step is in, and its step there."""
        sequence = int(np.searchsorted(self.bounds, step, side="right")) - 1
        return sequence, step - int(self.bounds[sequence])

    def place(self, step: int) -> str:
        sequence, local = self.locate(step)
        return f"step {local:,}" + (f" of sequence {sequence:,}" if len(self) > 1 else "")

    def first_step_with(self, flagged: Array) -> int | None:
        """The first step that shows one of the flagged values."""
        if not np.count_nonzero(flagged):
            return None
        hits = flagged[self.codes]
        return int(hits.argmax()) if hits.any() else None

    def refuse(self, flagged: Array, fault: str) -> None:
        """Raise if any step shows one of the flagged values."""
        if (step := self.first_step_with(flagged)) is not None:
            raise HMMError(f"“{self.shown(step)[:40]}” at {self.place(step)} {fault}")

    def shows_the_same(self, other: Observations | None) -> bool:
        """Step for step, however the values are coded."""
        if other is self:
            return True
        if other is None or not np.array_equal(self.bounds, other.bounds):
            return False
        mine, theirs = (each.values[each.codes] for each in (self, other))
        return np.array_equal(mine, theirs, equal_nan=self.is_numeric and other.is_numeric)

    def sequence(self, index: int) -> Observations:
        return self if len(self) == 1 else self.select([index])

    def select(self, indices: Iterable[int]) -> Observations:
        """Only these sequences."""
        chosen = list(indices)
        spans = [(int(self.bounds[s]), int(self.bounds[s + 1])) for s in chosen]
        names = self.names and tuple(self.names[s] for s in chosen)
        return replace(self.cut(spans), names=names)

    def cut(self, spans: Sequence[tuple[int, int]]) -> Observations:
        """These runs of steps, each as a sequence."""
        steps = np.concatenate([np.arange(begin, stop) for begin, stop in spans])
        used, codes = np.unique(self.codes[steps], return_inverse=True)
        return Observations(
            self.values[used],
            codes,
            np.cumsum([0, *(stop - begin for begin, stop in spans)]),
            None if self.times is None else self.times[steps],
            self.true_states and self.true_states.cut(spans),
            columns=self.columns,
        )

    def renamed(self, changes: dict[str, str | None]) -> Observations:
        names = [name and changes.get(name, name) for name in self.labels]
        return replace(self, values=np.array(names, dtype=object))
