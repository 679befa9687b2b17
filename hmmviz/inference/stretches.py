"""One long sequence in stretches, whose tables fit the processor's cache and are not kept.

Fresh memory for whole tables can take several times as long as the recursions that fill them.
"""

from itertools import pairwise
from math import ceil

import numpy as np

from hmmviz.arrays import Array
from hmmviz.inference.evidence import Evidence
from hmmviz.model import HMM, Observations
from hmmviz.model.encoding import Codes

CELLS = 130_000  # of a stretch's table
SHORTEST = 2048  # steps, so that preparing A for each stretch counts for little
LARGE = 2_000_000  # steps × states
REPEATS = 8  # steps to a value, from which the values are scored once for all the stretches


def fills_two_stretches(model: HMM, obs: Observations) -> bool:
    return obs.steps * model.n_states >= 2 * CELLS and len(obs) == 1


def has_large_tables(model: HMM, obs: Observations) -> bool:
    return obs.steps * model.n_states >= LARGE


class Stretches:
    """An even number of them. `spans` has their first and last steps; neighbours share one."""

    def __init__(
        self, model: HMM, obs: Observations, data: Array, kind: type[Evidence] = Evidence
    ) -> None:
        self.model, self.obs, self._data, self._kind = model, obs, data, kind
        n, length = model.n_states, max(CELLS // model.n_states, SHORTEST)
        has_few_values = len(data) * REPEATS <= obs.steps
        self._shared = kind(model.emission, n, obs, data) if has_few_values else None
        if self._shared:  # each sweep looks through all the values
            length = max(length, len(data))
        count = 2 * ceil(obs.steps / (2 * length))
        self.spans = list(pairwise((obs.steps - 1) * k // count for k in range(count + 1)))

    def evidence(self, first: int, last: int) -> Evidence:
        """For the steps from `first` to `last`, as a sequence of their own."""
        obs, steps, bounds = self.obs, slice(first, last + 1), np.array([0, last + 1 - first])
        if self._shared:
            return self._shared.shown_in(Observations(obs.values, obs.codes[steps], bounds))
        shown = steps if obs.one_value_per_step else obs.codes[steps]
        part = Observations(obs.values[shown], np.arange(bounds[1], dtype=Codes), bounds)
        return self._kind(self.model.emission, self.model.n_states, part, self._data[shown])
