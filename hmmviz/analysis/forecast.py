"""What comes after a sequence."""

from typing import NamedTuple

import numpy as np

from hmmviz.arrays import Floats, log, log_normalised
from hmmviz.model import HMM, Categorical, Poisson
from hmmviz.model.emissions.numeric import Numeric

BAND = (0.025, 0.975)
BISECTIONS = 60


class Forecast(NamedTuple):
    """One row for each step ahead, given that the sequence goes on; fewer if it has to end."""

    states: Floats  # steps × N
    symbols: Floats | None = None  # steps × M, for a categorical model
    mean: Floats | None = None  # for numbers, with a 95% band from `low` to `high`
    low: Floats | None = None
    high: Floats | None = None


def forecast(model: HMM, log_filtered: Floats, steps: int, column: int) -> Forecast:
    logs, log_matrix, rows = log_filtered, log(model.transition), []
    for _ in range(steps):
        logs = log_normalised(np.logaddexp.reduce(logs[:, None] + log_matrix, axis=0))
        if logs.max() == -np.inf:
            break
        rows.append(logs)
    states, emission = np.exp(rows).reshape(-1, model.n_states), model.emission
    if isinstance(emission, Categorical):
        return Forecast(states, states @ emission.probabilities)
    assert isinstance(emission, Numeric)
    low, high = (_quantile(emission, states, column, level) for level in BAND)
    return Forecast(states, None, states @ emission.moments[0][:, column], low, high)


def _quantile(emission: Numeric, states: Floats, column: int, level: float) -> Floats:
    """Of each step's mixture of the states, by bisection."""
    means, deviations = (moment[:, column] for moment in emission.moments)
    counts = isinstance(emission, Poisson)
    low = np.full(len(states), 0.0 if counts else (means - 7 * deviations).min())
    high = np.full(len(states), (means + 7 * deviations).max())
    for _ in range(BISECTIONS):
        middle = (low + high) / 2
        enough = np.einsum("tn,nt->t", states, emission.cumulative(middle, column)[1]) >= level
        low, high = np.where(enough, low, middle), np.where(enough, middle, high)
    return np.round(high) if counts else high
