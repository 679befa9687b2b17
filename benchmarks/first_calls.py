"""One new process, for `starting.py`. Importing a library is part of what it times."""

import json
import sys
import time
from collections.abc import Callable
from copy import copy
from typing import Any

import numpy as np

START, MOVES, EMISSIONS = [0.6, 0.4], [[0.7, 0.3], [0.4, 0.6]], [[0.9, 0.1], [0.2, 0.8]]


def ours(work: str, obs: Any) -> Callable[[], float]:
    import hmmviz as hv

    model = hv.HMM(START, MOVES, hv.Categorical(EMISSIONS))
    if work == "Viterbi":
        return lambda: hv.viterbi(model, obs).log_probability
    return lambda: hv.baum_welch(model, obs, 5, 0).log_likelihoods[-2]


def hmmlearn(work: str, obs: Any) -> Callable[[], float]:
    from hmmlearn.hmm import CategoricalHMM

    model = CategoricalHMM(2, n_iter=5, tol=-np.inf, init_params="", implementation="scaling")
    model.startprob_, model.transmat_, model.emissionprob_ = map(
        np.array, (START, MOVES, EMISSIONS)
    )
    if work == "Viterbi":
        return lambda: model.decode(obs[:, None])[0]
    return lambda: copy(model).fit(obs[:, None]).monitor_.history[-1]


def main(library: str, work: str, steps: str, calls: str) -> None:
    """Prints the answer, and the seconds from before the import to the end of each call."""
    obs = np.random.default_rng(0).integers(0, 2, int(steps))
    began = time.perf_counter()
    run = {"hmmviz": ours, "hmmlearn": hmmlearn}[library](work, obs)
    results = [(run(), time.perf_counter() - began) for _ in range(int(calls))]
    print(json.dumps([results[0][0], *(seconds for _, seconds in results)]))


if __name__ == "__main__":
    main(*sys.argv[1:])
