"""Measurements, in one column or several."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from hmmviz.arrays import Array, Bools, Floats, Ints, frozen, magnitude
from hmmviz.errors import HMMError
from hmmviz.kernels.densities import normal_logs, normal_weights
from hmmviz.limits import check_limit
from hmmviz.model.emissions.floors import may_reach_floor, variance_floors
from hmmviz.model.emissions.full_covariance import full_logs, refit_full
from hmmviz.model.emissions.numeric import Numeric, refit_column, require_numbers
from hmmviz.model.observations import Observations
from hmmviz.model.rows import as_floats

LARGEST = 1e100  # its square, summed over any sequence, is still a float


class Gaussian(Numeric):
    """Shapes are (N,) and (N,); or (N, D) with (N, D) variances or (N, D, D) covariances.

    A step with only some columns missing is scored on the others.
    """

    family = "gaussian"
    parameters = ("means", "covariances")
    means: Floats
    covariances: Floats

    def __init__(self, means: ArrayLike, covariances: ArrayLike) -> None:
        centre = as_floats(means, "The means", [1, 2])
        spread = as_floats(covariances, "The covariances", [1, 2, 3])
        if spread.shape not in (centre.shape, centre.shape + centre.shape[1:]):
            raise HMMError(
                f"Means of shape {centre.shape} do not go with covariances of shape "
                f"{spread.shape}. Give (N,) and (N,); or (N, D) with (N, D) or (N, D, D)."
            )
        check_limit("columns of measurements", centre[0].size)
        for state in range(len(centre)):
            _check_state(state, centre[state], spread[state])
        if spread.ndim == 3:
            spread = (spread + spread.mT) / 2
        vars(self).update(means=frozen(centre), covariances=frozen(spread))

    @property
    def is_full(self) -> bool:
        return self.covariances.ndim == 3

    @property
    def _means(self) -> Floats:
        return self.means.reshape(len(self.means), -1)

    @property
    def _variances(self) -> Floats:
        if self.is_full:
            return self.covariances.diagonal(axis1=1, axis2=2)
        return self.covariances.reshape(len(self.means), -1)

    @property
    def matrices(self) -> Floats:
        """The covariances as N×D×D, whatever their form."""
        return self.covariances if self.is_full else self._variances[:, None] * np.eye(self.width)

    @property
    def moments(self) -> tuple[Floats, Floats]:
        return self._means, np.sqrt(self._variances)

    def read(self, obs: Observations) -> Array:
        data = super().read(obs)
        if obs.magnitude > LARGEST:
            obs.refuse((np.abs(data) > LARGEST).max(axis=1), "is beyond 10¹⁰⁰. Rescale the data.")
        return data

    def log_likelihoods(self, data: Array) -> Floats:
        if self.is_full:
            return full_logs(data, self.means, self.covariances)
        logs = np.empty((self.n_states, len(data)))
        arguments = map(np.ascontiguousarray, (data.T, self._means, self._variances))
        normal_logs(*arguments, logs, steps=len(logs) * data.size)
        return logs

    def score(self, data: Array, relative: Floats, peaks: Floats) -> None:
        if self.is_full:
            super().score(data, relative, peaks)
            return
        n, columns = len(self.means) // len(peaks), np.ascontiguousarray(data.T)
        weigh = normal_weights.in_lanes[len(peaks) // len(relative)]
        steps = len(peaks) * data.size
        weigh(n, columns, self._means, self._variances, relative, peaks, steps=steps)

    def refitted(self, data: Array, weights: Floats, free: Bools, pseudocount: float) -> Self:
        if self.is_full:
            means, covariances = refit_full(data, weights, free, self.means, self.covariances)
        else:
            means, covariances = self._refit_diagonal(data, weights, free)
        return self._with(
            means=means.reshape(self.means.shape),
            covariances=covariances.reshape(self.covariances.shape),
        )

    def _refit_diagonal(self, data: Floats, weights: Floats, free: Bools) -> tuple[Floats, Floats]:
        means, variances, width = self._means.T.copy(), self._variances.T.copy(), data.shape[1]
        for d in range(width):
            spread = variances[d].copy()
            largest = refit_column(weights, data[:, d], free[:, d], means[d], spread)
            if may_reach_floor(spread, largest):
                # One that starts below the floor is not pushed up: that could lower ℓ.
                floor = variance_floors(data[:, [d]], weights, is_full=False)[0]
                spread = np.maximum(spread, np.minimum(floor, variances[d]))
            np.copyto(variances[d], spread, where=free[:, width + d])
        return means.T, variances.T

    def collapsed(self, data: Array, weights: Floats) -> Bools:
        if not (self.is_full or may_reach_floor(self.covariances, magnitude(data))):
            return super().collapsed(data, weights)
        unit = np.sqrt(variance_floors(data, weights, self.is_full))
        return np.linalg.eigvalsh(self.matrices / np.outer(unit, unit))[:, 0] < 1.01

    def sample(self, path: Ints, rng: np.random.Generator) -> Observations:
        values = rng.standard_normal((len(path), self.width))
        for state, root in enumerate(np.linalg.cholesky(self.matrices)):
            values[path == state] = values[path == state] @ root.T + self._means[state]
        return Observations.of(values)

    @classmethod
    def pooled(cls, obs: Observations, covariance: str = "diagonal") -> Self:
        if covariance not in ("diagonal", "full"):
            raise HMMError(f"The covariance is “diagonal” or “full”, not “{covariance}”.")
        require_numbers(obs)
        shape = (1,) if obs.width == 1 else (1, obs.width)
        result = cls(np.zeros(shape), np.full(shape, LARGEST))
        data, weights = result.read(obs), obs.float_counts[None]
        result = result.refitted(data, weights, result.learnable(), 0)
        if covariance == "full" and obs.width > 1:
            result = cls(result.means, result.matrices)
            result = result.refitted(data, weights, result.learnable(), 0)
        return result

    @property
    def table(self) -> Floats:
        """Means, variances, and for full covariances the entries above the diagonal."""
        above = [self.covariances[:, *np.triu_indices(self.width, 1)]] if self.is_full else []
        return np.hstack([self._means, self._variances, *above])

    @property
    def headings(self) -> tuple[str, ...]:
        if self.width == 1:
            return ("mean", "variance")
        columns = range(1, self.width + 1)
        pairs = [f"cov {a},{b}" for a in columns for b in columns if a < b and self.is_full]
        return (*(f"mean {d}" for d in columns), *(f"var {d}" for d in columns), *pairs)

    def with_table(self, table: Floats) -> Self:
        means, spread, above = np.split(table, [self.width, 2 * self.width], axis=1)
        if self.is_full:
            spread = spread[:, None] * np.eye(self.width)
            rows, columns = np.triu_indices(self.width, 1)
            spread[:, rows, columns] = spread[:, columns, rows] = above
        return type(self)(
            means.reshape(-1, *self.means.shape[1:]),
            spread.reshape(-1, *self.covariances.shape[1:]),
        )

    def cumulative(self, values: Floats, column: int) -> tuple[Floats, Floats]:
        from scipy.special import ndtr

        means, deviations = self.moments
        below = ndtr((values - means[:, column, None]) / deviations[:, column, None])
        return below, below

    def overlaps(self, other: Self) -> Floats:
        mine, theirs = self.matrices[:, None], other.matrices[None]
        middle, apart = (mine + theirs) / 2, (self._means[:, None] - other._means)[..., None]
        distance = (apart.mT @ np.linalg.solve(middle, apart))[..., 0, 0] / 8
        sizes = [np.linalg.slogdet(matrix).logabsdet for matrix in (mine, theirs, middle)]
        return np.exp((sizes[0] + sizes[1]) / 4 - sizes[2] / 2 - distance)


def _check_state(state: int, mean: Floats, spread: Floats) -> None:
    if not ((np.abs(mean) <= LARGEST).all() and (np.abs(spread) <= LARGEST**2).all()):
        raise HMMError(f"State {state} has a mean or a variance that is not a finite number.")
    variances = spread.diagonal() if spread.ndim == 2 else spread
    if (variances < 1e-300).any():
        raise HMMError(f"State {state} has variance {variances.min():g}. It must be above 0.")
    if spread.ndim == 2:
        correlations = spread / np.outer(np.sqrt(variances), np.sqrt(variances))
        if not np.allclose(correlations, correlations.T):
            raise HMMError(f"The covariance matrix of state {state} is not symmetric.")
        if np.linalg.eigvalsh(correlations)[0] <= 1e-15:
            raise HMMError(
                f"The covariance matrix of state {state} is not positive definite: "
                "its covariances are too large for its variances."
            )
