"""Emission families, one file each."""

from hmmviz.model.emissions.categorical import Categorical
from hmmviz.model.emissions.family import Emission
from hmmviz.model.emissions.gaussian import Gaussian
from hmmviz.model.emissions.poisson import Poisson

FAMILIES: dict[str, type[Emission]] = {
    family.family: family for family in (Categorical, Poisson, Gaussian)
}

__all__ = ["FAMILIES", "Categorical", "Emission", "Gaussian", "Poisson"]
