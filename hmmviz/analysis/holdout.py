"""Keep part of the observations out of training, to score models on."""

from typing import NamedTuple

import numpy as np

from hmmviz.errors import HMMError
from hmmviz.inference import log_likelihood
from hmmviz.learning.starts import family_named
from hmmviz.model import HMM, Observations
from hmmviz.notation import counted

SHARE = 0.2
FEWEST_STEPS = 10


class Split(NamedTuple):
    training: Observations
    everything: Observations  # with the symbols that training lacks made missing
    phrase: str

    def score(self, model: HMM) -> float:
        """log P(held out | training): whole sequences on their own, or a tail given its head."""
        return log_likelihood(model, self.everything) - log_likelihood(model, self.training)


def hold_out(obs: Observations, family: str, seed: int | None) -> Split | None:
    """Whole sequences chosen at random, or the tail of a single one; None for too few steps."""
    if obs.steps < FEWEST_STEPS:
        return None
    if len(obs) > 1:
        count = max(1, round(SHARE * len(obs)))
        training = obs.select(np.sort(np.random.default_rng(seed).permutation(len(obs))[count:]))
        phrase = f"{count:,} of the {len(obs):,} sequences"
    else:
        count = round(SHARE * obs.steps)
        training = obs.cut([(0, obs.steps - count)])
        phrase = f"the last {count:,} of the {obs.steps:,} steps"
    try:
        family_named(family).pooled(training)
    except HMMError:
        return None
    # No number of states can predict a symbol that training never saw, so it tells none apart.
    if family == "categorical" and (new := set(obs.alphabet) - set(training.alphabet)):
        obs = obs.renamed(dict.fromkeys(new))
        phrase += f", skipping {counted(len(new), 'symbol')} seen only there"
    return Split(training, obs, phrase)
