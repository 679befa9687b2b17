"""Our own model format: JSON that people can read, and that round-trips exactly."""

import inspect
import json
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import numpy as np

from hmmviz.arrays import Array
from hmmviz.errors import HMMError
from hmmviz.io.files import PathLike
from hmmviz.model import FAMILIES, HMM
from hmmviz.model.names import label, listed

FORMAT, VERSION = "hmmviz-model", 1
_KEYS = {"format", "version", "states", "start", "transition", "end", "mixture", "emission"}


def write_model(model: HMM, path: PathLike) -> None:
    if Path(path).suffix.lower() in (".npz", ".mat", ".pkl", ".hmmviz"):
        raise HMMError(f"Models are written as JSON. Name the file “{Path(path).stem}.json”.")
    try:
        Path(path).expanduser().write_text(model_to_json(model), encoding="utf-8")
    except OSError as error:
        raise HMMError(f"Cannot write “{path}”: {error.strerror}.") from None


def model_to_json(model: HMM) -> str:
    return _laid_out({"format": FORMAT, "version": VERSION, **describe_model(model)}) + "\n"


def describe_model(model: HMM, pack: Callable[[Array], Any] = np.ndarray.tolist) -> dict[str, Any]:
    emission = {
        name: pack(value) if isinstance(value, np.ndarray) else list(value)
        for name, value in model.emission.arguments().items()
    }
    return {
        "states": list(model.states),
        "start": pack(model.start),
        **({"mixture": True} if model.mixture else {"transition": pack(model.transition)}),
        **({} if model.end is None else {"end": pack(model.end)}),
        "emission": {"family": model.emission.family, **emission},
    }


def build_model(document: dict[str, Any], unpack: Callable[[Any], Any] = lambda x: x) -> HMM:
    _check_keys(document, _KEYS, "A model")
    arguments = {name: unpack(value) for name, value in document["emission"].items()}
    family = str(arguments.pop("family", "categorical")).strip().lower()
    if family not in FAMILIES:
        raise HMMError(f"The family is one of {listed(list(FAMILIES))}, not {listed([family])}.")
    _check_keys(arguments, inspect.signature(FAMILIES[family]).parameters, f"A {family} emission")
    mixture = document.get("mixture", False)
    if not isinstance(mixture, bool):
        raise HMMError("“mixture” must be true or false.")
    for names in (document.get("states"), arguments.get("symbols")):
        if names is not None and not _are_names(names):
            raise HMMError("“states” and “symbols” must be lists of names.")
    return HMM(
        unpack(document["start"]),
        unpack(document.get("transition") if mixture else document["transition"]),
        FAMILIES[family](**arguments),
        document.get("states"),
        unpack(document.get("end")),
        mixture,
    )


def check_version(document: Any, kind: str, newest: int) -> None:
    if not isinstance(document, dict) or document.get("format") != kind:
        raise HMMError(f"This is not in the format “{kind}”.")
    if label(document.get("version")) not in map(str, range(1, newest + 1)):
        raise HMMError(
            f"This is version {listed([str(document.get('version'))])} of “{kind}”, but this "
            f"hmmviz reads up to version {newest}. Upgrade hmmviz."
        )


def _check_keys(entry: dict[str, Any], keys: Collection[str], what: str) -> None:
    if strangers := sorted(entry.keys() - keys):
        raise HMMError(f"{what} has no {listed(strangers)}. Its keys are {listed(sorted(keys))}.")


def _are_names(names: object) -> bool:
    return isinstance(names, list) and all(isinstance(name, str | int | float) for name in names)


def _laid_out(value: Any, indent: str = "") -> str:
    """JSON with one row of a matrix on each line."""
    inner = indent + "  "
    if isinstance(value, dict):
        lines = [f'{inner}"{key}": {_laid_out(item, inner)}' for key, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and isinstance(value[0], list):
        return "[\n" + ",\n".join(inner + _laid_out(row, inner) for row in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False)
