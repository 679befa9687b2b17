"""The numbers in a lesson's text, such as {alpha 1 Sunny}, which come from the engine."""

import re
from dataclasses import asdict, replace
from functools import cached_property

import numpy as np

from hmmviz.errors import HMMError
from hmmviz.inference import log_likelihood, top_paths
from hmmviz.learning import Training, baum_welch, em_bound, fit
from hmmviz.model import HMM
from hmmviz.model.freedom import count_parameters
from hmmviz.model.workspace import Workspace
from hmmviz.notation import decimals, from_log, number, share
from hmmviz.teaching.solution import Solution

MOST_ITERATIONS = 1000
MOST_STATES = 10


def filled_in(text: str, workspace: Workspace) -> str:
    quantities = Quantities(workspace)

    def value(match: re.Match[str]) -> str:
        name, *arguments = match[1].split()
        if name.startswith("_") or not callable(vars(Quantities).get(name)):
            raise HMMError(f"{match[0]} is not a quantity that a lesson can show.")
        try:
            return getattr(quantities, name)(*arguments)
        except (TypeError, LookupError, ValueError) as error:
            raise HMMError(f"Cannot work out {match[0]}: {error}") from None

    return re.sub(r"\{\s*([^{}\s][^{}]*)\}", value, " ".join(text.split()))


class Quantities:
    """Each public method is a quantity. Steps count from 0, and states go by name."""

    def __init__(self, workspace: Workspace) -> None:
        assert workspace.observations is not None
        self._model, self._obs, self._settings = (
            workspace.model,
            workspace.observations,
            workspace.settings,
        )
        self._solution = Solution(self._model, self._obs.sequence(0))

    @cached_property
    def _training(self) -> Training:
        settings = replace(self._settings, max_iter=min(self._settings.max_iter, MOST_ITERATIONS))
        return baum_welch(self._model, self._obs, **asdict(settings))

    def _state(self, name: str) -> int:
        if name not in self._model.states:
            raise HMMError(f"the model has no state “{name}”.")
        return self._model.states.index(name)

    def _log(self, table: str, step: str, state: str) -> float:
        return float(self._solution.logs(table, int(step))[self._state(state)])

    def _entry(self, model: HMM, matrix: str, *names: str) -> str:
        row = self._state(names[0]) if matrix != "start" else 0
        return number(model.table(matrix)[row, model.headings(matrix).index(names[-1])])

    def alpha(self, step: str, state: str) -> str:
        return from_log(self._log("alpha", step, state))

    def beta(self, step: str, state: str) -> str:
        return from_log(self._log("beta", step, state))

    def delta(self, step: str, state: str) -> str:
        return from_log(self._log("delta", step, state))

    def gamma(self, step: str, state: str) -> str:
        return share(self._log("gamma", step, state))

    def filtered(self, step: str, state: str) -> str:
        return share(self._solution.posterior.log_filtered_at(int(step))[self._state(state)])

    def xi(self, step: str, source: str, target: str) -> str:
        logs = self._solution.posterior.log_xi_at(np.array([int(step)]))
        return share(logs[0, self._state(source), self._state(target)])

    def likelihood(self) -> str:
        return from_log(log_likelihood(self._model, self._obs))

    def log_likelihood(self) -> str:
        return decimals(log_likelihood(self._model, self._obs), 2)

    def path(self, rank: str = "1") -> str:
        return ", ".join(top_paths(self._model, self._solution.obs, int(rank))[-1].states)

    def path_probability(self, rank: str = "1") -> str:
        return from_log(top_paths(self._model, self._solution.obs, int(rank))[-1].log_probability)

    def path_share(self, rank: str = "1") -> str:
        path = top_paths(self._model, self._solution.obs, int(rank))[-1]
        share = path.log_probability - self._solution.posterior.log_likelihood
        return from_log(share + float(np.log(100)), 3) + "%"

    def paths(self) -> str:
        return from_log(self._solution.obs.steps * float(np.log(self._model.n_states)))

    def underflow(self) -> str:
        step = self._solution.underflow_step()
        return "never" if step is None else f"{step:,}"

    def entry(self, matrix: str, *names: str) -> str:
        return self._entry(self._model, matrix, *names)

    def new(self, matrix: str, *names: str) -> str:
        return self._entry(self._training.models[1], matrix, *names)

    def learned(self, matrix: str, *names: str) -> str:
        return self._entry(self._training.model, matrix, *names)

    def trained(self, iteration: str = "-1") -> str:
        return decimals(self._training.log_likelihoods[int(iteration)])

    def bound(self) -> str:
        return decimals(em_bound(self._model, self._training.models[1], self._obs).bound)

    def fitted(self, states: str, score: str = "log_likelihood") -> str:
        best = fit(self._obs, min(int(states), MOST_STATES), self._model.emission.family)
        bic = count_parameters(best.model) * np.log(self._obs.steps) - 2 * best.log_likelihood
        return decimals({"log_likelihood": best.log_likelihood, "bic": bic}[score], 1)
