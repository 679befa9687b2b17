"""Baum-Welch from many starts, since any one may end at a poor local optimum."""

import threading
from dataclasses import dataclass, field
from functools import cached_property, partial
from math import ceil

import numpy as np

from hmmviz.kernels.threads import CORES, run_all
from hmmviz.learning.baum_welch import (
    MAX_ITER,
    TOLERANCE,
    Progress,
    Training,
    check_settings,
    train_together,
)
from hmmviz.learning.em_step import EM
from hmmviz.learning.starts import family_named, random_starts
from hmmviz.limits import check_count, check_limit
from hmmviz.model import HMM, Observations, ObservationsLike, as_observations
from hmmviz.model.batch import lanes_for
from hmmviz.model.text import parse_numbers, parse_symbols

RESTARTS = 32
SAME_OPTIMUM = 0.05  # runs whose objectives end this close are counted together
BATCH_CELLS = 400_000  # runs × steps × states trained at once: the tables stay in cache


@dataclass(frozen=True, eq=False)
class Fit:
    """The `runs` are best first; those with a collapsed variance come after all the others."""

    runs: tuple[Training, ...] = field(repr=False)

    @cached_property
    def model(self) -> HMM:
        return in_standard_order(self.runs[0].model)

    @property
    def log_likelihood(self) -> float:
        return self.runs[0].log_likelihood

    @cached_property
    def optima(self) -> list[list[int]]:
        """Indices of the runs, grouped by where they ended."""
        groups: list[list[int]] = []
        for index, run in enumerate(self.runs):
            leader = self.runs[groups[-1][0]] if groups else None
            if leader and abs(leader.objectives[-1] - run.objectives[-1]) <= SAME_OPTIMUM:
                groups[-1].append(index)
            else:
                groups.append([index])
        return groups

    def __repr__(self) -> str:
        reached = f"{len(self.optima[0])} of {len(self.runs)} runs"
        return f"Fit(log_likelihood={self.log_likelihood:.6g}, reached by {reached})"

    def _repr_html_(self) -> str:
        return f"<p>{self!r}</p>{self.model._repr_html_()}"


def fit(
    obs: ObservationsLike,
    n_states: int,
    family: str = "categorical",
    restarts: int = RESTARTS,
    seed: int | None = 0,
    max_iter: int = MAX_ITER,
    tol: float = TOLERANCE,
    *,
    covariance: str = "diagonal",
    structure: str = "full",
    pseudocount: float = 0,
    progress: Progress | None = None,
) -> Fit:
    """The best model that Baum-Welch reaches from `restarts` seeded starts, on all cores."""
    check_count("states", n_states, least=1)
    check_count("restarts", restarts, least=1)
    check_settings(max_iter, tol)
    observations = observations_for(family, obs)
    check_limit("steps × states", observations.steps * n_states)
    pooled = family_named(family).pooled(observations, covariance)
    check_limit("states × symbols", pooled.table.size * n_states)
    seeds = np.random.default_rng(seed).spawn(restarts)
    lanes = lanes_for(n_states, observations.steps, restarts)
    wanted = min(BATCH_CELLS / (observations.steps * n_states), restarts / CORES)
    size = lanes * ceil(wanted / lanes)
    tally = _Tally(restarts, progress)

    def train(first: int) -> list[Training]:
        if tally.stopped and first:
            return []
        rngs = seeds[first : first + size]
        starts = random_starts(pooled, observations, n_states, structure, rngs)
        em = EM(starts[0], observations, pseudocount=pseudocount)
        runs = train_together(em, starts, max_iter, tol, max_iter + 1, tally.poll)
        tally.add(len(runs))
        return runs

    batches = run_all([partial(train, first) for first in range(0, restarts, size)])
    runs = [run for batch in batches for run in batch]
    return Fit(tuple(sorted(runs, key=lambda run: (bool(run.collapsed), -run.objectives[-1]))))


def observations_for(family: str, obs: ObservationsLike) -> Observations:
    return as_observations(obs, parse_symbols if family == "categorical" else parse_numbers)


def in_standard_order(model: HMM) -> HMM:
    """States by rising mean observation. A left-to-right chain keeps its own order."""
    if not np.tril(model.transition, -1).any() and model.start[0] == 1:
        return model
    order = np.argsort(model.emission.centres, kind="stable")
    return model.reordered(order).replace(states=model.states)


class _Tally:
    """Reports finished runs from several threads to one callback, one call at a time."""

    def __init__(self, total: int, progress: Progress | None) -> None:
        self.done, self.total, self.progress, self.stopped = 0, total, progress, False
        self.lock = threading.Lock()

    def add(self, finished: int) -> bool:
        with self.lock:
            self.done += finished
            if self.progress and not self.stopped:
                self.stopped = bool(self.progress(self.done, self.total))
            return self.stopped

    def poll(self, _iteration: int, _max_iter: int) -> bool:
        return self.add(0)
