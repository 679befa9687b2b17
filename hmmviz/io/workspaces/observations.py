"""Observations as JSON values and packed arrays."""

from typing import Any

import numpy as np

from hmmviz.arrays import Array, Ints
from hmmviz.io.workspaces.packing import Fetch, Keep, packed, require, unpacked
from hmmviz.limits import check_limit
from hmmviz.model.encoding import Codes
from hmmviz.model.observations import Observations


def describe_observations(obs: Observations, keep: Keep) -> dict[str, Any]:
    narrow = np.min_scalar_type(len(obs.values))
    return {
        "values": packed(obs.values, keep),
        "codes": None if obs.one_value_per_step else packed(obs.codes.astype(narrow), keep),
        "bounds": packed(obs.bounds, keep),
        "times": None if obs.times is None else packed(obs.times, keep),
        "true_states": obs.true_states and describe_observations(obs.true_states, keep),
        "names": obs.names,
        "columns": obs.columns,
    }


def build_observations(document: dict[str, Any], fetch: Fetch) -> Observations:
    """Everything is checked, because the compiled kernels index by these arrays unchecked."""
    values = _values(unpacked(document["values"], fetch))
    if document["codes"] is None:
        check_limit("steps", len(values))
        codes: Ints = np.arange(len(values), dtype=Codes)
    else:
        codes = _indices(unpacked(document["codes"], fetch), len(values) - 1)
    times = None if document["times"] is None else unpacked(document["times"], fetch)
    if times is not None:
        plain = times.dtype != object or all(isinstance(x, str | int | float) for x in times)
        require(times.ndim == 1 and plain, "the time labels are not a list")
    truth = document["true_states"]
    require(truth is None or truth["true_states"] is None, "the true states have true states")
    result = Observations(
        values,
        codes,
        _indices(unpacked(document["bounds"], fetch), len(codes)),
        times,
        None if truth is None else build_observations(truth, fetch),
        _names(document["names"]),
        _names(document["columns"]),
    )
    require(not result.columns or len(result.columns) == result.width, "a column has no name")
    require(not result.true_states or result.true_states.width == 1, "true states are not names")
    return result


def _values(values: Array) -> Array:
    if values.dtype == object:
        require(all(x is None or isinstance(x, str) for x in values), "a symbol is not a name")
    else:
        is_table = values.dtype == np.float64 and values.ndim == 2 and values.size
        require(is_table, "the measurements are not a table of numbers")
        check_limit("columns of measurements", values.shape[1])
    return values


def _indices(array: Array, most: int) -> Ints:
    require(array.dtype.kind in "iu" and array.ndim == 1 and array.size, "the steps are not a list")
    check_limit("steps", len(array) - 1)
    require(array.min() >= 0 and int(array.max()) <= most, "a step is out of range")
    return array.astype(Codes)


def _names(names: Any) -> tuple[str, ...] | None:
    if names is None:
        return None
    require(isinstance(names, list) and all(isinstance(x, str) for x in names), "a name is no text")
    return tuple(names)
