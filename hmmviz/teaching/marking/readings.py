"""The conventions in which a right table may be written: rescaled, in logarithms, or both."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hmmviz.arrays import Floats, log
from hmmviz.teaching.marking.recipes import RIGHT, Worker


class Notation(NamedTuple):
    phrase: str
    factor: float = 0  # times the natural logarithm; 0 for no logarithm at all

    def write(self, logs: Floats) -> Floats:
        return logs * self.factor if self.factor else np.exp(logs)

    def read(self, values: Floats) -> Floats:
        return values / self.factor if self.factor else log(np.maximum(values, 0))


PLAIN = Notation("plain values")
MEASURED = Notation("plain values", 1)  # rates, means and variances are never held as logarithms
_BASES = {"natural logs": 1.0, "logs to base 2": math.log(2), "logs to base 10": math.log(10)}
_LOGS = [Notation(phrase, 1 / size) for phrase, size in _BASES.items()]
_COSTS = [Notation(f"negated {phrase}", -1 / size) for phrase, size in _BASES.items()]


def notations(worker: Worker, grid: Floats) -> list[Notation]:
    """The likeliest comes first."""
    if worker.problem.is_measured:
        return [MEASURED]
    if (grid < 0).sum() > (grid > 0).sum():
        return [*_LOGS, *_COSTS, PLAIN]
    return [PLAIN, *_LOGS, *_COSTS]


class Scale(NamedTuple):
    phrase: str
    divisors: Callable[[Floats], Floats]  # from a table's logs to the log divisor of each row

    def offsets(self, logs: Floats) -> Floats:
        return np.nan_to_num(self.divisors(logs), neginf=0)[:, None]


def _sums(logs: Floats) -> Floats:
    return np.logaddexp.reduce(logs, axis=1)


def _delayed(logs: Floats) -> Floats:
    return np.append(0.0, logs[:-1])


RAW = Scale("", lambda logs: np.zeros(len(logs)))
SUMMED = Scale("each step scaled to sum to 1", _sums)
_PEAKED = Scale("each step divided by its largest value", lambda logs: logs.max(axis=1))
_FORWARD = [
    Scale("each step but the first scaled to sum to 1", lambda x: np.append(0.0, _sums(x)[1:])),
    Scale("each step as it is just before rescaling", lambda logs: _delayed(_sums(logs))),
]
_BACKWARD = Scale(
    "each step but the last scaled to sum to 1", lambda x: np.append(_sums(x)[:-1], 0)
)


def scales(worker: Worker) -> list[Scale]:
    table = worker.problem.table
    if table != "beta":
        return [RAW, SUMMED, _PEAKED, *_FORWARD] if table in ("alpha", "delta") else [RAW]
    so_far = _sums(worker.sweep("alpha", RIGHT.forward))
    wholes = dict.fromkeys([float(so_far[-1]), float(worker.log_likelihoods()[0])])
    borrowed = {
        "scaled by α's factors from that step on (Rabiner)": _delayed(so_far),
        "scaled by α's factors of the later steps (Bishop)": so_far,
    }
    return [RAW, SUMMED, _PEAKED, _BACKWARD] + [
        _constant(phrase, whole - past) for phrase, past in borrowed.items() for whole in wholes
    ]


def _constant(phrase: str, divisors: Floats) -> Scale:
    return Scale(phrase, lambda _: divisors)
