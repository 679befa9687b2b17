"""The part of ξ that a picture can hold: the strongest pairs, averaged in each bin of time."""

from typing import NamedTuple

import numpy as np

from hmmviz.arrays import Floats, Ints
from hmmviz.figures.timeline import Timeline
from hmmviz.inference import Posterior
from hmmviz.inference.pair_sums import pair_sums

MOST_PAIRS = 12
FEW_STATES = 16  # with more, every pair in every bin is too much to hold at once
BINS_AT_ONCE = 50

Pairs = list[tuple[int, int]]


class Moves(NamedTuple):
    pairs: Pairs
    shares: Floats  # bins × pairs; NaN for the last step, which no move follows
    steps: Ints  # the first step of each bin that has a move


def strongest_pairs(posterior: Posterior, timeline: Timeline) -> Pairs:
    """All the pairs of states, or with too many, those most used in this window."""
    n = posterior.model.n_states
    if n * n <= MOST_PAIRS:
        return [divmod(pair, n) for pair in range(n * n)]
    return _strongest(pair_sums(posterior, timeline.edges[[0, -1]]))


def moves_in(posterior: Posterior, timeline: Timeline, pairs: Pairs | None = None) -> Moves:
    """Of these pairs, or else of the strongest."""
    n, edges = posterior.model.n_states, np.minimum(timeline.edges, len(posterior.gamma) - 1)
    counts = np.diff(edges)
    steps = edges[:-1][counts > 0]
    if n > FEW_STATES:
        pairs = pairs or strongest_pairs(posterior, timeline)
        parts = (edges[k : k + BINS_AT_ONCE + 1] for k in range(0, len(counts), BINS_AT_ONCE))
        sums = np.concatenate([_chosen(pair_sums(posterior, part), pairs) for part in parts])
    else:
        if timeline.is_binned:
            every_pair = pair_sums(posterior, edges)
        else:
            every_pair = np.zeros((len(counts), n, n))
            every_pair[counts > 0] = np.exp(posterior.log_xi_at(steps))
        pairs = pairs or _strongest(every_pair)
        sums = _chosen(every_pair, pairs)
    return Moves(pairs, sums / np.where(counts > 0, counts, np.nan)[:, None], steps)


def _strongest(sums: Floats) -> Pairs:
    kept = np.argsort(-sums.sum(axis=0).ravel(), kind="stable")[:MOST_PAIRS]
    return [divmod(pair, sums.shape[1]) for pair in sorted(kept.tolist())]


def _chosen(sums: Floats, pairs: Pairs) -> Floats:
    return sums[:, *np.array(pairs).T]
