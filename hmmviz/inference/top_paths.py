"""The k most probable paths.

Every other path follows a better one back from the end, leaves it at one step, and takes the best
way back from there. δ prices all such detours at once, so each path costs one pass over the table.
"""

import heapq
from collections.abc import Iterator

import numpy as np

from hmmviz.arrays import Floats, Ints, frozen
from hmmviz.inference.evidence import one_sequence
from hmmviz.inference.viterbi import BestPath, Path, viterbi_with_table
from hmmviz.limits import check_count, check_limit
from hmmviz.model import HMM, ObservationsLike


def top_paths(model: HMM, obs: ObservationsLike, k: int) -> list[Path]:
    """The best paths, Viterbi's first. There are fewer than k if no more are possible."""
    check_count("paths", k, least=1)
    return best_and_next(viterbi_with_table(model, one_sequence(model, obs)), k)


def best_and_next(best: BestPath, k: int) -> list[Path]:
    model, delta = best.model, best.relative_delta
    check_limit("steps × states", min(k, model.n_states ** min(len(delta), 30)) * len(delta))
    log_into = np.vstack([best.chain.into, best.chain.closing])
    paths: list[Path] = [best]
    waiting: list[tuple[float, int, int, int]] = []
    step = len(delta)
    while len(paths) < k:
        newest = paths[-1]
        for loss, t, state in _detours(delta[:step], log_into, newest.path, k - len(paths)):
            heapq.heappush(waiting, (loss - newest.log_probability, len(paths) - 1, t, state))
        if not waiting:
            break
        cost, parent, step, state = heapq.heappop(waiting)
        path = paths[parent].path.copy()
        path[step] = state
        best.chain.complete(delta, path, step)
        paths.append(Path(frozen(path), -cost, model))
    return paths


def _detours(
    delta: Floats, log_into: Floats, path: Ints, most: int
) -> Iterator[tuple[float, int, int]]:
    """The cheapest ways to leave the path at one of delta's steps: (loss, step, state)."""
    steps, n = np.arange(len(delta)), delta.shape[1]
    scores = delta + log_into[np.append(path[1:], n)[steps]]
    losses = scores[steps, path[steps], None] - scores
    losses[steps, path[steps]] = np.inf
    flat = losses.ravel()
    for index in np.argpartition(flat, most)[:most] if len(flat) > most else range(len(flat)):
        if flat[index] < np.inf:
            yield max(float(flat[index]), 0.0), int(index) // n, int(index) % n
