"""Every table of one model on one sequence, computed when first asked for."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from hmmviz.analysis.decoding import true_path
from hmmviz.arrays import Floats, Ints
from hmmviz.inference import BestPath, Posterior
from hmmviz.inference.evidence import Steps
from hmmviz.inference.forward_backward import posterior_with_tables
from hmmviz.inference.viterbi import viterbi_with_table
from hmmviz.kernels.threads import run_all, worth_splitting
from hmmviz.model import HMM, Observations

LETTERS = {"alpha": "α", "beta": "β", "delta": "δ", "gamma": "γ", "xi": "ξ"}
SCALES = ("raw", "normalised", "log")
LOG_SMALLEST = -1075 * float(np.log(2))  # anything smaller rounds to 0 as a float


class Solution:
    """`origin` is the number shown for the first step: 0, or 1 as most books count."""

    def __init__(self, model: HMM, obs: Observations, origin: int = 0) -> None:
        self.model, self.obs, self.origin = model, obs, origin

    @cached_property
    def posterior(self) -> Posterior:
        return posterior_with_tables(self.model, self.obs)

    @cached_property
    def best(self) -> BestPath:
        return viterbi_with_table(self.model, self.obs)

    def work_ahead(self, *needs: Callable[[], object]) -> None:
        """On a long sequence, meet these needs now, each on a core of its own."""
        if worth_splitting(self.model.n_states, self.obs.steps):
            run_all(needs)

    def logs(self, table: str, steps: Steps) -> Floats:
        """Rows of log α, β, δ or γ."""
        if table == "delta":
            return self.best.log_delta_at(steps)
        return getattr(self.posterior, f"log_{table}_at")(steps)

    @cached_property
    def by_step(self) -> dict[str, Ints]:
        """The likeliest state at each step by itself."""
        posterior = self.posterior
        return {"Filtered": posterior.filtered_path(), "Smoothed": posterior.smoothed_path()}

    @cached_property
    def answers(self) -> dict[str, Ints]:
        """Three answers to "which state?", and the true states if known (−1 where they are not)."""
        paths = self.by_step | {"Viterbi": self.best.path}
        if truth := self.obs.true_states:
            paths["True"] = true_path(self.model, truth, self.best.path)
        return paths

    def underflow_step(self) -> int | None:
        """The first step at which every α would be 0 in plain floating point."""
        scale = self.posterior.evidence.step_peaks
        if self.posterior.log_likelihood > LOG_SMALLEST and scale.max() <= 0:
            return None
        for begin in range(0, self.obs.steps, 4096):
            lost = self.logs("alpha", slice(begin, begin + 4096)).max(axis=1) < LOG_SMALLEST
            if lost.any():
                return begin + int(lost.argmax())
        return None
