"""How many states the observations call for."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from hmmviz.analysis.holdout import hold_out
from hmmviz.analysis.measures import observed
from hmmviz.errors import HMMError
from hmmviz.learning import Fit, fit
from hmmviz.learning.baum_welch import MAX_ITER, TOLERANCE, Progress
from hmmviz.learning.restarts import RESTARTS, observations_for
from hmmviz.limits import check_count
from hmmviz.model import ObservationsLike
from hmmviz.model.freedom import count_parameters
from hmmviz.notation import counted

if TYPE_CHECKING:
    import pandas as pd

HELD_OUT_PSEUDOCOUNT = 0.1  # else one event unseen in training would decide the held-out score


@dataclass(frozen=True, eq=False)
class Selection:
    table: "pd.DataFrame"  # by number of states: log_likelihood, parameters, aic, bic, held_out
    fits: dict[int, Fit]  # on all the observations
    recommended: int
    reason: str
    held_out: str  # what was held out, as a phrase


def select_states(
    obs: ObservationsLike,
    candidates: Iterable[int],
    family: str = "categorical",
    seed: int | None = 0,
    **options: Any,
) -> "pd.DataFrame":
    """The table of `compare_state_counts`, which lists the options."""
    return compare_state_counts(obs, candidates, family, seed, **options).table


def compare_state_counts(
    obs: ObservationsLike,
    candidates: Iterable[int],
    family: str = "categorical",
    seed: int | None = 0,
    *,
    restarts: int = RESTARTS,
    covariance: str = "diagonal",
    structure: str = "full",
    pseudocount: float = 0,
    max_iter: int = MAX_ITER,
    tol: float = TOLERANCE,
    progress: Progress | None = None,
) -> Selection:
    """Fit each number of states, and recommend the one with the lowest BIC.

    `held_out` is the log-likelihood of about a fifth of the data under a second fit, to the rest;
    NaN if there are too few observations. If stopped, the table has the sizes finished by then.
    """
    import pandas as pd

    sizes, data = _checked(candidates), observations_for(family, obs)
    split = hold_out(data, family, seed)
    stages = _Stages(len(sizes) * (2 if split else 1), progress)
    train = partial(
        fit, family=family, restarts=restarts, seed=seed, max_iter=max_iter, tol=tol,
        covariance=covariance, structure=structure,
    )  # fmt: skip
    fits: dict[int, Fit] = {}
    rows = []
    for n in sizes:
        best, held_out = train(data, n, pseudocount=pseudocount, progress=stages.next()), np.nan
        if split and not stages.stopped:
            smoothing = max(pseudocount, HELD_OUT_PSEUDOCOUNT)
            rest = train(split.training, n, pseudocount=smoothing, progress=stages.next())
            held_out = split.score(rest.model)
        if not (stages.stopped and fits):
            fits[n] = best
            rows.append(_criteria(best) | {"held_out": held_out})
        if stages.stopped:
            break
    table = pd.DataFrame(rows, index=pd.Index(list(fits), name="states"))
    phrase = split.phrase if split else "nothing, as there are too few observations"
    return Selection(table, fits, *_recommend(table, fits), phrase)


def _checked(candidates: Iterable[int]) -> list[int]:
    sizes = set()
    for n in candidates if isinstance(candidates, Iterable) else ():
        check_count("states", n, least=1)
        sizes.add(int(n))
    if not sizes:
        raise HMMError("Give the numbers of states to compare, such as [1, 2, 3].")
    return sorted(sizes)


def _criteria(best: Fit) -> dict[str, float]:
    run = best.runs[0]
    k = count_parameters(run.models[0])  # a zero that training reached was still estimated
    steps = observed(run.model.emission, run.em.obs).sum()
    return {
        "log_likelihood": run.log_likelihood,
        "parameters": k,
        "aic": 2 * k - 2 * run.log_likelihood,
        "bic": k * np.log(steps) - 2 * run.log_likelihood,
    }


def _recommend(table: "pd.DataFrame", fits: dict[int, Fit]) -> tuple[int, str]:
    sound = [n for n in fits if not fits[n].runs[0].collapsed]
    if not sound:
        return min(fits), "Every fit collapsed onto repeated values, so the scores mean nothing."
    if len(fits) == 1:
        return sound[0], f"Only {counted(sound[0], 'state')} was tried."
    table = table.loc[sound]
    best, votes = sound[table["bic"].argmin()], {"AIC": sound[table["aic"].argmin()]}
    if np.isfinite(table["held_out"]).any():
        votes["the held-out likelihood"] = sound[table["held_out"].argmax()]
    reason = f"BIC, which weighs fit against parameters, is lowest with {counted(best, 'state')}"
    if len(sound) < len(fits):
        reason += ", leaving out fits whose variance collapsed"
    elif best == max(fits):
        reason += ", the most tried, so try more"
    if others := {name: n for name, n in votes.items() if n != best}:
        choices = " and ".join(map(str, dict.fromkeys(others.values())))
        dissent = f"{' and '.join(others)} prefer{'s' * (len(others) == 1)} {choices}"
        return best, f"{reason}. But {dissent}, so compare the fits."
    return best, f"{reason}. {' and '.join(votes)} agree{'s' * (len(votes) == 1)}."


class _Stages:
    """Reports a series of fits to one callback."""

    def __init__(self, count: int, progress: Progress | None) -> None:
        self.count, self.progress, self.stage, self.stopped = count, progress, -1, False

    def next(self) -> Progress:
        self.stage += 1
        return self._report

    def _report(self, done: int, total: int) -> bool:
        if self.progress and self.progress(self.stage * total + done, self.count * total):
            self.stopped = True
        return self.stopped
