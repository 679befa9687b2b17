"""The .hmmviz file: a zip archive of workspace.json and the bytes of its arrays."""

import zipfile
from collections.abc import Callable
from io import BytesIO

from hmmviz.arrays import Array
from hmmviz.errors import HMMError
from hmmviz.io.files import ZIP, refusing, unzipped
from hmmviz.io.workspaces.document import Reader, Writer
from hmmviz.io.workspaces.packing import Keep
from hmmviz.limits import check_limit
from hmmviz.model.workspace import Workspace

DOCUMENT = "workspace.json"


def dump_workspace(ws: Workspace) -> bytes:
    return zipped(lambda keep: Writer(keep).json(ws))


def load_workspace(data: bytes) -> Workspace:
    # Not the limit for other files: measurements take more room here than as text.
    check_limit("bytes once unpacked", len(data))
    with refusing("This workspace file"):
        members = unzipped(data) if data.startswith(ZIP) else {}
        if DOCUMENT not in members:
            raise HMMError("This is not a workspace. Choose a .hmmviz file that hmmviz saved.")
        # Each member is handed out once, so that repeating its key cannot multiply it.
        return Reader(members.pop).json(members[DOCUMENT])


def zipped(write: Callable[[Keep], bytes]) -> bytes:
    """An archive of the document that `write` returns, and of the arrays that it keeps."""
    file = BytesIO()
    with zipfile.ZipFile(file, "w") as archive:

        def add(name: str, content: bytes, squeeze: bool) -> str:
            check_limit("bytes once unpacked", len(content) + _size(archive))
            method = zipfile.ZIP_DEFLATED if squeeze else zipfile.ZIP_STORED
            archive.writestr(zipfile.ZipInfo(name), content, method, 1)  # undated: repeatable
            return name

        def keep(array: Array) -> str:
            # Floats are slow to compress, and hardly shrink.
            return add(f"arrays/{len(archive.filelist)}", array.tobytes(), array.dtype.kind != "f")

        add(DOCUMENT, write(keep), True)
    return file.getvalue()


def _size(archive: zipfile.ZipFile) -> int:
    return sum(member.file_size for member in archive.filelist)
