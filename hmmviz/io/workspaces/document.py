"""A workspace as JSON. Files, links and the store differ only in where they keep its arrays."""

import json
import math
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from hmmviz.arrays import Array
from hmmviz.errors import HMMError
from hmmviz.io.files import parse_json
from hmmviz.io.models.native import build_model, check_version, describe_model
from hmmviz.io.workspaces.observations import build_observations, describe_observations
from hmmviz.io.workspaces.packing import Fetch, Keep, packed, require, unpacked
from hmmviz.limits import check_count
from hmmviz.model import HMM, Observations
from hmmviz.model.freedom import locked_cells
from hmmviz.model.workspace import Settings, Workspace

FORMAT, VERSION = "hmmviz-workspace", 1
_READABLE_CELLS = 4096  # larger matrices are packed, which is faster


@dataclass(frozen=True)
class Writer:
    keep: Keep

    def json(self, ws: Workspace) -> bytes:
        return compact_json({"format": FORMAT, "version": VERSION, **self.workspace(ws)})

    def workspace(self, ws: Workspace) -> dict[str, Any]:
        return {
            "model": describe_model(ws.model, self.matrix),
            "observations": ws.observations and self.observations(ws.observations),
            "settings": asdict(ws.settings),
            "truth": ws.truth and describe_model(ws.truth, self.matrix),
            "rival": ws.rival and describe_model(ws.rival, self.matrix),
            "preset": ws.preset,
            "view": dict(ws.view),
            "set_aside": ws.set_aside and self.workspace(ws.set_aside),
        }

    def observations(self, obs: Observations) -> Any:
        return describe_observations(obs, self.keep)

    def matrix(self, array: Array) -> Any:
        return array.tolist() if array.size <= _READABLE_CELLS else packed(array, self.keep)


@dataclass(frozen=True)
class Reader:
    fetch: Fetch

    def json(self, data: bytes) -> Workspace:
        document = parse_json(data.decode())
        check_version(document, FORMAT, VERSION)
        return self.workspace(document)

    def workspace(self, document: dict[str, Any]) -> Workspace:
        def optional(key: str, build: Any) -> Any:
            return None if document.get(key) is None else build(document[key])

        model = self.model(document["model"])
        require(isinstance(document["preset"], str), "the preset is not a name")
        require(isinstance(document["view"], dict), "the view is not a JSON object")
        return Workspace(
            model=model,
            observations=optional("observations", self.observations),
            settings=_settings(document["settings"], model),
            truth=optional("truth", self.model),
            rival=optional("rival", self.model),
            preset=document["preset"],
            view=document["view"],
            set_aside=optional("set_aside", self.workspace),
        )

    def observations(self, entry: Any) -> Observations:
        return build_observations(entry, self.fetch)

    def model(self, entry: Any) -> HMM:
        return build_model(entry, lambda x: unpacked(x, self.fetch) if isinstance(x, dict) else x)


def compact_json(document: Any) -> bytes:
    try:
        return json.dumps(document, separators=(",", ":"), default=np.generic.item).encode()
    except (TypeError, ValueError) as error:
        raise HMMError(f"This workspace holds something that cannot be saved: {error}.") from None


def _settings(entry: dict[str, Any], model: HMM) -> Settings:
    require(isinstance(entry["fixed"], list), "the fixed cells are not a list")
    fixed = tuple(tuple(cell) if isinstance(cell, list) else cell for cell in entry["fixed"])
    locked_cells(model, fixed)
    settings = replace(Settings(**entry), fixed=fixed)
    check_count("iterations", settings.max_iter)
    for amount in (settings.tol, settings.pseudocount):
        valid = isinstance(amount, int | float) and math.isfinite(amount) and amount >= 0
        require(valid, "the tolerance and the pseudocount must be numbers from 0")
    return settings
