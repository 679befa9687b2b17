"""Viterbi's two passes, under a model's probabilities of moving."""

from typing import NamedTuple

import numpy as np

from hmmviz.arrays import Floats, Ints
from hmmviz.inference.evidence import Evidence
from hmmviz.kernels.best_path import backtrace
from hmmviz.kernels.delta import fill_delta


class Chain(NamedTuple):
    """Made from `HMM.log_moves`."""

    start: Floats
    matrix: Floats
    into: Floats  # the matrix transposed
    closing: Floats

    def fill(self, evidence: Evidence, first: Floats | None, path: Ints) -> tuple[Floats, float]:
        """log δ without the peaks, going on from its `first` row if given, and the peaks' sum.

        The last of `path` gets the best state to end in.
        """
        n, codes, goes_on = len(self.start), evidence.obs.codes, first is not None
        delta = np.empty((len(codes), n))
        return delta, fill_delta(
            n, first if goes_on else self.start, self.matrix, self.closing,
            evidence.log_weights[0], evidence.peaks[0], codes, goes_on, delta, path,
            steps=len(codes),
        )  # fmt: skip

    def ending(self, delta: Floats, path: Ints) -> float:
        """log P(O, path) without the peaks."""
        last = path.item(-1)
        return float(delta.item(-1, last) + self.closing.item(last))

    def complete(self, delta: Floats, path: Ints, step: int) -> None:
        """Overwrite `path` before `step` with the best way to its state at `step`."""
        backtrace(len(self.start), delta, self.into, step, path, steps=len(path))
