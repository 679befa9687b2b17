"""A small workspace as text for a URL."""

import zlib
from base64 import b64decode, b64encode, urlsafe_b64decode, urlsafe_b64encode
from dataclasses import replace

from hmmviz.arrays import Array
from hmmviz.errors import HMMError
from hmmviz.io.files import inflated_size, refusing
from hmmviz.io.workspaces.document import Reader, Writer
from hmmviz.model.workspace import Workspace

LONGEST = 30_000  # characters; servers and browsers refuse URLs not much longer
LARGEST = 2**20  # bytes once unpacked


def to_link(ws: Workspace) -> str | None:
    """A URL-safe token, or None if the workspace is too large for one."""
    if ws.observations and ws.observations.steps > LARGEST:
        return None
    try:
        document = Writer(_inline).json(replace(ws, set_aside=None))
    except OverflowError:
        return None
    if len(document) > LARGEST:
        return None
    token = urlsafe_b64encode(zlib.compress(document)).decode().rstrip("=")
    return token if len(token) <= LONGEST else None


def from_link(token: str) -> Workspace:
    if len(token) > LONGEST:
        raise HMMError(f"This link is longer than the {LONGEST:,} characters that hmmviz writes.")
    try:
        data = urlsafe_b64decode(token + "==")
        document = zlib.decompress(data) if inflated_size(data, LARGEST) <= LARGEST else None
    except ValueError, zlib.error:
        raise HMMError(
            "This link is cut short or damaged, as can happen in mail and chat. "
            "Copy the whole link again, or ask for the workspace file."
        ) from None
    if document is None:
        raise HMMError("This link unpacks to more than a link may hold. Ask for the file.")
    with refusing("This link"):
        return Reader(b64decode).json(document)


def _inline(array: Array) -> str:
    if array.nbytes > LARGEST:
        raise OverflowError
    return b64encode(array.tobytes()).decode()
