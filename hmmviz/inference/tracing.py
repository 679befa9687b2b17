"""The best path through a sequence in stretches: the same path as from all of δ.

Best paths to different states nearly always merge a little way back. So a stretch is traced from a
guess at its last state, and filled again only if the path turns out to pass elsewhere.
"""

from functools import partial

import numpy as np

from hmmviz.arrays import Floats
from hmmviz.inference.chain import Chain
from hmmviz.inference.stretches import Stretches
from hmmviz.kernels.threads import run_all

LOOK_AHEAD = 16  # a guess is traced back from 1 part in so many into the next stretch


class Tracing:
    def __init__(self, chain: Chain, stretches: Stretches) -> None:
        self._chain, self._stretches, self._spans = chain, stretches, stretches.spans
        self.path, self.log_probability = np.empty(stretches.obs.steps, np.int32), 0.0
        self._evidence, self._deltas = {0: stretches.evidence(*self._spans[0])}, dict[int, Floats]()
        self._first_rows, self._guesses = list[Floats | None]([None]), list[int]()
        self._end = np.empty(1, np.int32)  # the best state to end the latest stretch filled
        final = len(self._spans) - 1
        for k in range(final + 1):
            run_all([partial(self._fill, k), partial(self._meanwhile, k)])
        self._trace_from_guess(final - 1)
        self.path[-1:] = self._end
        self.log_probability += chain.ending(self._deltas[final], self.path)
        self._trace(final, self._deltas[final])
        for k in reversed(range(final)):
            if self.path[self._spans[k][1]] != self._guesses[k]:
                self._trace_again(k)

    def _fill(self, k: int) -> None:
        delta, peaks = self._chain.fill(self._evidence.pop(k), self._first_rows[k], self._end)
        self._deltas[k], self.log_probability = delta, self.log_probability + peaks
        self._first_rows.append(delta[-1].copy())

    def _meanwhile(self, k: int) -> None:
        """What another core can do while stretch k is filled."""
        if k + 1 < len(self._spans):
            self._evidence[k + 1] = self._stretches.evidence(*self._spans[k + 1])
        if k >= 2:
            self._trace_from_guess(k - 2)

    def _trace_from_guess(self, k: int) -> None:
        onward, path = self._deltas[k + 1], self.path[self._spans[k][1] :]
        ahead = len(onward) // LOOK_AHEAD
        path[ahead] = onward[ahead].argmax()
        self._chain.complete(onward, path, ahead)
        self._guesses.append(path[0])
        self._trace(k, self._deltas.pop(k))

    def _trace_again(self, k: int) -> None:
        evidence = self._stretches.evidence(*self._spans[k])
        self._trace(k, self._chain.fill(evidence, self._first_rows[k], self._end)[0])

    def _trace(self, k: int, delta: Floats) -> None:
        self._chain.complete(delta, self.path[self._spans[k][0] :], len(delta) - 1)
