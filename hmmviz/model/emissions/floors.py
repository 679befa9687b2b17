"""The least variance that training allows. Without one, a state could shrink onto a point."""

import numpy as np

from hmmviz.arrays import Floats

FLOOR = 1e-10  # relative to the data, so that units do not matter


def may_reach_floor(variances: Floats, largest_value: float) -> bool:
    """Finding the floor takes a sort, so first see whether any variance could be near it."""
    return bool(min(variances.flat) <= max(5 * FLOOR * (largest_value**2 or 1), 2e-300))


def variance_floors(data: Floats, weights: Floats, is_full: bool) -> Floats:
    """The least variance of each column, from the distinct values that occur in it.

    It is a share of their typical gap squared, which no outlier or far cluster can inflate. A full
    matrix that thin could not be inverted, so there it is a share of their variance.
    """
    occurs, floors = weights.reshape(-1, len(data)).any(axis=0), []
    for column in data.T:
        values = np.unique(column[occurs & ~np.isnan(column)])
        if len(values) < 2:
            floors.append(FLOOR * (float(values @ values) or 1.0))
        elif is_full:
            floors.append(FLOOR * float(values.var()))
        else:
            floors.append(FLOOR * float(np.quantile(np.diff(values), 0.5, method="lower")) ** 2)
    return np.maximum(floors, 1e-300)


def floored(spread: Floats, current: Floats, floors: Floats) -> Floats:
    unit = np.outer(np.sqrt(floors), np.sqrt(floors))
    sizes, axes = np.linalg.eigh(spread / unit)
    least = min(1.0, np.linalg.eigvalsh(current / unit)[0])
    if max(sizes[0], least) < 1e-14 * sizes[-1]:
        return current  # floats cannot hold so thin a matrix, and keeping this one cannot lower ℓ
    if sizes[0] < least:
        return (axes * np.maximum(sizes, least)) @ axes.T * unit
    return spread
