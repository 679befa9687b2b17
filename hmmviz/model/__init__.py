"""Models, observations and workspaces: immutable values, validated where they are made."""

from hmmviz.model.emissions import FAMILIES, Categorical, Emission, Gaussian, Poisson
from hmmviz.model.hmm import HMM
from hmmviz.model.intake import ObservationsLike, as_observations
from hmmviz.model.observations import Observations

__all__ = [
    "FAMILIES",
    "HMM",
    "Categorical",
    "Emission",
    "Gaussian",
    "Observations",
    "ObservationsLike",
    "Poisson",
    "as_observations",
]
