"""Whatever the public API accepts as `obs`, as Observations."""

from collections.abc import Callable, Iterable, Sized
from itertools import chain
from typing import Any

import numpy as np

from hmmviz.errors import HMMError
from hmmviz.limits import check_limit
from hmmviz.model.encoding import unmasked
from hmmviz.model.observations import Observations
from hmmviz.model.text import parse_symbols

type ObservationsLike = Observations | str | Iterable[Any]


def as_observations(
    obs: ObservationsLike, parse: Callable[[str], Observations] = parse_symbols
) -> Observations:
    if isinstance(obs, Observations):
        return obs
    if type(obs) is np.ndarray and obs.ndim:
        return Observations.of(obs)
    if isinstance(obs, str):
        return parse(obs)
    if hasattr(obs, "to_numpy"):
        return _from_pandas(obs)
    if hasattr(obs, "__array__") and np.ndim(obs):  # type: ignore[arg-type]
        return Observations.of(np.asanyarray(obs))
    if not isinstance(obs, Iterable) or isinstance(obs, np.ndarray | dict | set | bytes):
        raise HMMError(f"Observations must be text, an array or a list, not {type(obs).__name__}.")
    check_limit("steps", len(obs) if isinstance(obs, Sized) else 0)
    items: list[Any] = list(obs)
    # Arrays are the usual sequences, and there may be thousands.
    are_arrays = set(map(type, items)) == {np.ndarray} and items[0].ndim > 0
    if are_arrays or (items and all(map(_is_sequence, items))):
        return _from_sequences(items, are_arrays)
    return Observations.of(items)


def _is_sequence(item: object) -> bool:
    return getattr(item, "ndim", 0) > 0 or isinstance(item, list | tuple | range)


def _plain_values(table: Any) -> Any:
    values = table.to_numpy()
    return values if values.dtype != object else table.to_numpy(dtype=object, na_value=None)


def _from_pandas(table: Any) -> Observations:
    counted = np.array_equal(table.index, np.arange(len(table)))
    columns = table.columns if table.ndim == 2 else [] if table.name is None else [table.name]
    return Observations.of(
        _plain_values(table),
        times=None if counted else np.array(table.index.astype(str), dtype=str),
        columns=tuple(map(str, columns)) or None,
    )


def _from_sequences(items: list[Any], are_arrays: bool) -> Observations:
    try:
        lengths = np.fromiter(map(len, items), int, len(items))
    except TypeError:
        raise HMMError("Give one sequence, or a list of sequences, but not a mixture.") from None
    check_limit("steps", lengths.sum())
    if not are_arrays:
        items = [_plain_values(x) if hasattr(x, "to_numpy") else unmasked(x) for x in items]
    if any(isinstance(item, np.ndarray) or (item and _is_sequence(item[0])) for item in items):
        try:
            if not are_arrays:
                items = [np.asarray(x, None if hasattr(x, "dtype") else object) for x in items]
            return Observations.of(np.concatenate(items), lengths)
        except HMMError:
            raise
        except TypeError, ValueError:
            raise HMMError("Every step must have the same number of columns.") from None
    return Observations.of(list(chain.from_iterable(items)), lengths)
