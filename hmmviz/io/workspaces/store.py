"""Workspaces on disk, so that a refresh or a restart loses nothing. None is ever deleted."""

import hashlib
import os
import re
import secrets
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from platformdirs import user_data_path

from hmmviz.errors import HMMError
from hmmviz.io.files import PathLike, parse_json, refusing, unzipped
from hmmviz.io.workspaces.archive import DOCUMENT, zipped
from hmmviz.io.workspaces.document import Reader, Writer, compact_json
from hmmviz.io.workspaces.packing import require
from hmmviz.model import Observations
from hmmviz.model.workspace import Workspace

_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
_FEW = 5_000  # steps or values; more get a file of their own, named by its hash

# Observations are immutable, so each object needs hashing only once.
_hashes: WeakKeyDictionary[Observations, str] = WeakKeyDictionary()


class Store:
    def __init__(self, folder: PathLike | None = None) -> None:
        chosen = folder or os.environ.get("HMMVIZ_HOME") or user_data_path("hmmviz", False)
        self.folder = Path(chosen).expanduser()

    def new_id(self) -> str:
        return secrets.token_hex(16)

    def save(self, id: str, ws: Workspace) -> None:
        if not _ID.fullmatch(id):
            raise HMMError("A workspace's id is up to 64 letters, digits, “-” and “_”.")
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            _write(self._path(id), zipped(lambda keep: _Writer(keep, self.folder).json(ws)))
        except OSError as error:
            raise HMMError(
                f"Cannot save in “{self.folder}”: {error.strerror}. "
                "Set HMMVIZ_HOME to a folder that can be written."
            ) from None

    def load(self, id: str) -> Workspace | None:
        """None if there is no such workspace. A damaged one is refused, and left as it is."""
        if not _ID.fullmatch(id) or not os.path.isfile(self._path(id)):
            return None
        with refusing("The saved workspace"):
            members = unzipped(self._path(id).read_bytes())
            return _Reader(members.pop, self.folder).json(members[DOCUMENT])

    def _path(self, id: str) -> Path:
        return self.folder / "workspaces" / f"{id}.zip"


@dataclass(frozen=True)
class _Writer(Writer):
    folder: Path

    def observations(self, obs: Observations) -> Any:
        if max(obs.steps, len(obs.values)) <= _FEW:
            return super().observations(obs)
        if obs not in _hashes or not _shared(self.folder, _hashes[obs]).exists():
            data = zipped(lambda keep: compact_json(Writer(keep).observations(obs)))
            digest = hashlib.sha256(data).hexdigest()
            if not _shared(self.folder, digest).exists():
                _write(_shared(self.folder, digest), data)
            _hashes[obs] = digest
        return _hashes[obs]


@dataclass(frozen=True)
class _Reader(Reader):
    folder: Path

    def observations(self, entry: Any) -> Observations:
        if not isinstance(entry, str):
            return super().observations(entry)
        require(_ID.fullmatch(entry), "its observations have no valid name")
        members = unzipped(_shared(self.folder, entry).read_bytes())
        obs = Reader(members.pop).observations(parse_json(members[DOCUMENT].decode()))
        _hashes[obs] = entry
        return obs


def _shared(folder: Path, digest: str) -> Path:
    return folder / "observations" / f"{digest}.zip"


def _write(path: Path, data: bytes) -> None:
    """Readers see the old file or the new one, never a part. Only its owner can read it."""
    path.parent.mkdir(mode=0o700, exist_ok=True)
    handle, draft = tempfile.mkstemp(dir=path.parent, suffix=".part")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(handle)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
