"""Summaries of the data, set against the same summaries of simulations."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hmmviz.analysis.chain import dwell_times
from hmmviz.analysis.repairs import endless
from hmmviz.analysis.simulation import Simulations
from hmmviz.arrays import Array, Floats, Ints
from hmmviz.inference import log_likelihoods
from hmmviz.model import Categorical, Poisson
from hmmviz.notation import number

DWELL_BINS = 12
BINS = 20
SYMBOLS = 40
LAGS = 20


class Comparison(NamedTuple):
    """At each x, the data's value, and the mean and the middle 95% of the simulations'."""

    x: Floats
    observed: Floats
    expected: Floats
    low: Floats
    high: Floats
    labels: tuple[str, ...]


class Statistic(NamedTuple):
    x: Floats
    labels: tuple[str, ...]
    table: Floats  # a row for the data, and then one for each simulation

    def comparison(self, unit: float = 1) -> Comparison:
        observed, made = self.table[0] / unit, self.table[1:] / unit
        low, high = np.quantile(made, [0.025, 0.975], axis=0)
        return Comparison(self.x, observed, made.mean(axis=0), low, high, self.labels)


Kind = Callable[[Simulations, int], Statistic]  # of a state, or of a column


def dwell(simulations: Simulations, state: int) -> Statistic:
    """The number of visits to the state, by their length. x is the least length in each bin."""
    longest = min(4 * dwell_times(simulations.model)[state], np.diff(simulations.bounds).max())
    width = int(np.ceil(longest / DWELL_BINS))
    least = 1 + width * np.arange(DWELL_BINS)

    def visits(paths: Ints) -> Floats:
        here = paths == state
        stays = here & np.roll(here, 1, axis=1)
        stays[:, simulations.bounds[:-1]] = False
        begins = np.flatnonzero(here & ~stays)
        lengths = np.flatnonzero(here & ~np.roll(stays, -1, axis=1)) - begins + 1
        bins = np.minimum((lengths - 1) // width, DWELL_BINS - 1)
        return _tally(begins // simulations.steps, bins, len(paths), DWELL_BINS)

    table = np.vstack([visits(simulations.real_paths).mean(axis=0), visits(simulations.paths)])
    return Statistic(least.astype(float), (*_ranges(least[:-1], width), f"{least[-1]}+"), table)


def marginal(simulations: Simulations, column: int) -> Statistic:
    """The number of steps that show each symbol, or fall in each bin. x is a bin's middle."""
    values, emission = simulations.values[..., column], simulations.model.emission
    values = values[:, ~np.isnan(values[0])]
    if isinstance(emission, Categorical):
        bins, labels = _symbol_bins(values.astype(int), emission.symbols)
        x = np.arange(len(labels), dtype=float)
    else:
        bins, labels, x = _number_bins(values, isinstance(emission, Poisson))
    return Statistic(x, labels, _tally(np.arange(len(bins))[:, None], bins, len(bins), len(x)))


def _symbol_bins(codes: Ints, symbols: tuple[str, ...]) -> tuple[Ints, tuple[str, ...]]:
    if len(symbols) <= SYMBOLS:
        return codes, symbols
    real, made = (np.bincount(x.ravel(), minlength=len(symbols)) for x in (codes[0], codes[1:]))
    common = np.argsort(-(real + made / len(codes[1:])), kind="stable")[: SYMBOLS - 1]
    bins = np.full(len(symbols), len(common))
    bins[common] = np.arange(len(common))
    return bins[codes], (*(symbols[k] for k in common), "all others")


def _number_bins(values: Floats, whole: bool) -> tuple[Ints, tuple[str, ...], Floats]:
    """Equal bins over all but the extremes, which join the first and the last."""
    parts = (values[0], values[1:20]) if values.size else ([0.0, 1.0],)
    ends = np.array([np.quantile(part, [0.005, 0.995], method="nearest") for part in parts])
    low, span = ends.min(), np.ptp(ends)
    width = np.ceil((span + 1) / BINS) if whole else span / BINS or 1.0
    edges = low + width * np.arange(span // width + 1 if whole else BINS)
    if whole:
        labels, x = _ranges(edges.astype(int), int(width)), edges + (width - 1) / 2
    else:
        digits = 3 + int(np.log10(1 + abs(low) / (BINS * width)))
        labels = tuple(f"{number(e, digits)} to {number(e + width, digits)}" for e in edges)
        x = edges + width / 2
    return np.clip((values - low) / width, 0, len(edges) - 1).astype(int), labels, x


def autocorrelation(simulations: Simulations, column: int) -> Statistic:
    """By lag, within sequences. For symbols it is Cohen's κ: agreement beyond chance."""
    values, lengths = simulations.values[..., column], np.diff(simulations.bounds)
    seen, sequence = ~np.isnan(values[0]), np.repeat(np.arange(len(lengths)), lengths)
    lags = np.arange(1, np.clip(min(lengths.max() - 1, seen.sum() // 4), 1, LAGS) + 1)
    symbolic = isinstance(simulations.model.emission, Categorical)
    present = max(seen.sum(), 1)
    values = np.where(seen, values, 0.0)
    if symbolic:
        values = values.astype(np.int32)
        chance = np.array([(np.bincount(row[seen]) ** 2).sum() for row in values]) / present**2
        spread = 1 - chance
    else:
        values = (values - values.sum(axis=1, keepdims=True) / present) * seen
        spread = np.einsum("rt,rt->r", values, values) / present
    table = np.zeros((len(values), len(lags)))
    for lag in lags:
        pairs = seen[lag:] & seen[:-lag] & (sequence[lag:] == sequence[:-lag])
        early, late = values[:, :-lag], values[:, lag:]
        if symbolic:
            total = ((early == late) & pairs).sum(axis=1) - chance * pairs.sum()
        else:
            total = np.einsum("rt,rt,t->r", early, late, pairs * 1.0)
        np.divide(total, spread * present, out=table[:, lag - 1], where=spread > 0)
    return Statistic(lags * 1.0, tuple(map(str, lags)), table)


def scores(simulations: Simulations) -> Floats:
    """(1 + R) × sequences: log-likelihoods, without ending, as the last may be cut short."""
    totals = log_likelihoods(endless(simulations.model), simulations.observations)
    return totals.reshape(len(simulations.values), -1)


def _tally(rows: Array, bins: Array, height: int, width: int) -> Floats:
    cells = (rows * width + bins).ravel()
    return np.bincount(cells, minlength=height * width).reshape(height, width).astype(float)


def _ranges(starts: Ints, width: int) -> tuple[str, ...]:
    return tuple(f"{k}–{k + width - 1}" if width > 1 else str(k) for k in starts)
