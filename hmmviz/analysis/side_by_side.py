"""Two models on the same observations."""

from dataclasses import dataclass

import numpy as np

from hmmviz.analysis.decoding import decode_all
from hmmviz.analysis.matching import lined_up, over_symbols
from hmmviz.arrays import Floats, Ints
from hmmviz.errors import HMMError
from hmmviz.inference import log_likelihood
from hmmviz.model import HMM, Categorical, Observations, ObservationsLike
from hmmviz.model.hmm import MATRICES


@dataclass(frozen=True, eq=False)
class SideBySide:
    """A model that cannot produce the observations has log-likelihood −∞ and no path."""

    first: HMM
    second: HMM  # with its states matched to the first's
    partners: Ints  # for each state of `second`, its state in `first`, or −1
    differences: dict[str, Floats | None]  # second − first, laid out as `first.table(matrix)`
    log_likelihoods: tuple[float, float] | None = None
    paths: tuple[Ints | None, Ints | None] = (None, None)  # each in its own model's states
    differing: Ints | None = None  # the steps where the paths are not in partner states


def compare(first: HMM, second: HMM, obs: ObservationsLike | None = None) -> SideBySide:
    """How the parameters differ and, given observations, the likelihoods and Viterbi paths."""
    second, partners = lined_up(first, second)
    differences = {matrix: _difference(first, second, matrix) for matrix in MATRICES}
    if obs is None:
        return SideBySide(first, second, partners, differences)
    data = first.observe(obs)
    (score, path), (other_score, other_path) = _explain(first, data), _explain(second, data)
    both = path is not None and other_path is not None
    differing = np.flatnonzero(path != partners[other_path]) if both else None
    scores, paths = (score, other_score), (path, other_path)
    return SideBySide(first, second, partners, differences, scores, paths, differing)


def _difference(first: HMM, second: HMM, matrix: str) -> Floats | None:
    mine, theirs = first.table(matrix), second.table(matrix)
    if first.n_states != second.n_states or mine.shape != theirs.shape:
        return None
    if matrix == "emission":
        if set(first.headings(matrix)) != set(second.headings(matrix)):
            return None
        if isinstance(second.emission, Categorical):
            theirs = over_symbols(second.emission, first.headings(matrix))
    return theirs - mine


def _explain(model: HMM, obs: Observations) -> tuple[float, Ints | None]:
    try:
        return log_likelihood(model, obs), decode_all(model, obs)
    except HMMError:
        return -np.inf, None
