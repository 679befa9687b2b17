"""Data that the model might have produced, with the lengths and gaps of the real data."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hmmviz.arrays import Floats, Ints, log
from hmmviz.inference.sweeps import Sweeps
from hmmviz.kernels.wide import to_logs
from hmmviz.learning.em_step import EM
from hmmviz.model import HMM, Categorical, Observations
from hmmviz.model.batch import Batch
from hmmviz.model.encoding import Codes

MOST_STEPS = 5_000
MOST_CELLS = 40_000  # steps × states, or steps × columns, in one simulation
POSTERIOR_DRAWS = 16


@dataclass(frozen=True, eq=False)
class Simulations:
    """R simulations of the first `steps` steps of the data. Symbols appear as columns of B."""

    model: HMM
    bounds: Ints
    values: Floats  # (1 + R) × steps × D, the real data first; NaN where they are missing
    paths: Ints  # R × steps
    real_paths: Ints  # draws from the posterior: under a right model, just like `paths`

    @property
    def steps(self) -> int:
        return int(self.bounds[-1])

    @cached_property
    def observations(self) -> Observations:
        """The real data and then each simulation, as further sequences."""
        values = self.values.reshape(-1, self.values.shape[2])
        lengths = np.tile(np.diff(self.bounds), len(self.values))
        bounds = np.append(0, lengths.cumsum()).astype(Codes)
        if not isinstance(emission := self.model.emission, Categorical):
            return Observations.of(values, lengths)
        codes = np.where(np.isnan(values[:, 0]), len(emission.symbols), values[:, 0]).astype(Codes)
        return Observations(np.array([*emission.symbols, None], dtype=object), codes, bounds)


def simulate(model: HMM, sweeps: Sweeps) -> Simulations:
    obs, emission, rng = sweeps.evidence.obs, model.emission, np.random.default_rng(0)
    steps = min(obs.steps, MOST_STEPS, MOST_CELLS // max(model.n_states, obs.width))
    count = int(np.clip(40_000 // steps, 100, 200))
    bounds = np.append(obs.bounds[obs.bounds < steps], steps)
    futures = np.stack([_log_future(sweeps, steps), _log_future_of_gaps(model, obs, steps)], axis=1)
    drawn = _draw_paths(model, futures.repeat([POSTERIOR_DRAWS, count], axis=1), bounds, rng)
    real_paths, paths = drawn[:POSTERIOR_DRAWS], drawn[POSTERIOR_DRAWS:]
    real, shown = emission.read(obs)[obs.codes[:steps]], emission.sample(paths.ravel(), rng)
    if isinstance(emission, Categorical):
        real, made = np.where(real < 0, np.nan, real)[:, None], shown.codes * 1.0
    else:
        made = shown.numbers[shown.codes]
    made = np.where(np.isnan(real), np.nan, made.reshape(count, *real.shape))
    return Simulations(model, bounds, np.concatenate([real[None], made]), paths, real_paths)


def _log_future(sweeps: Sweeps, steps: int) -> Floats:
    """log P(this observation and all later ones | state), up to a constant for each step."""
    return sweeps.evidence.log_weight(slice(steps)) + to_logs(sweeps.backward.table[0, :steps])


def _log_future_of_gaps(model: HMM, obs: Observations, steps: int) -> Floats:
    """The same knowing only the lengths, which matter if the model has to end on time."""
    if model.end is None:
        return np.zeros((steps, model.n_states))
    gaps = Observations(np.full((1, obs.width), np.nan), np.zeros_like(obs.codes), obs.bounds)
    return _log_future(EM(model, gaps).expect(Batch.of([model])), steps)


def _draw_paths(model: HMM, log_futures: Floats, bounds: Ints, rng: np.random.Generator) -> Ints:
    """R × T paths, all at once. Adding Gumbel noise to logs turns an argmax into a draw."""
    scores = log_futures - log(rng.standard_exponential(log_futures.shape))
    scores[bounds[:-1]] += log(model.start)
    log_matrix, firsts = log(model.transition), set(bounds.tolist())
    paths = np.empty(scores.shape[:2], dtype=np.intp)
    for t, score in enumerate(scores):
        if t not in firsts:
            score += log_matrix.take(paths[t - 1], axis=0)
        score.argmax(axis=1, out=paths[t])
    return np.ascontiguousarray(paths.T)
