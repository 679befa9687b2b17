"""Bytes from outside: reading, decoding and unpacking them within the limits."""

import json
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

from hmmviz.errors import HMMError
from hmmviz.limits import LIMITS, check_limit
from hmmviz.model.names import shortened

type PathLike = str | os.PathLike[str]

ZIP = b"PK\x03\x04"
ENCODINGS = {
    "UTF-8": "utf-8-sig",
    "Windows, Western": "cp1252",
    "UTF-16 (Excel's Unicode text)": "utf-16",
    "Chinese, simplified": "gb18030",
    "Chinese, traditional": "big5",
    "Japanese": "cp932",
}


def read_bytes(path: PathLike) -> bytes:
    try:
        with Path(path).expanduser().open("rb") as file:
            check_limit("bytes in a file", os.fstat(file.fileno()).st_size)
            return file.read(LIMITS["bytes in a file"] + 1)  # a pipe has no size
    except OSError as error:
        raise HMMError(f"Cannot read “{path}”: {error.strerror}.") from None


def decoded(data: bytes, encoding: str | None, cure: str) -> str:
    """The text, with plain line breaks. `cure` says what to do if the encoding is wrong."""
    encoding = encoding or "UTF-8"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise HMMError(f"Line {line:,} is not {encoding} text. {cure}") from None
    except LookupError, ValueError:
        raise HMMError(f"“{encoding}” is not a text encoding. {cure}") from None
    if "\0" in text:  # UTF-16 can pass for UTF-8, but for these
        raise HMMError(f"This file is not {encoding} text. {cure}")
    return plain_lines(text)


def plain_lines(text: str) -> str:
    """Without a byte-order mark or a code fence, and with any system's line breaks as newlines."""
    text = text.removeprefix("\ufeff").removesuffix("\x1a")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if fence := re.match(r"```\w*(?=\n)", text):
        return text[fence.end() :].rstrip().removesuffix("```")
    return text


def composed(text: str) -> str:
    """With each accented letter as one character, so that names that look alike are alike."""
    return unicodedata.normalize("NFC", text)


@contextmanager
def refusing(what: str) -> Iterator[None]:
    """Turn whatever a library raises on a damaged file into a refusal."""
    try:
        yield
    except HMMError:
        raise
    except Exception as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)
        raise HMMError(f"{what} is damaged or incomplete ({shortened(cause, 120)}).") from error


def parse_json(text: str) -> Any:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        where = f"Line {error.lineno:,}, column {error.colno:,}"
        raise HMMError(f"{where} is not valid JSON: {error.msg}.") from None
    if re.search(r"\\u[dD]", text):  # half of a surrogate pair could never be shown or saved
        json.dumps(document, ensure_ascii=False).encode()
    return document


def unzipped(data: bytes) -> dict[str, bytes]:
    """The members of a zip archive. None is read past the size that it declares."""
    with zipfile.ZipFile(BytesIO(data)) as archive:
        members = archive.infolist()
        check_limit("bytes once unpacked", sum(member.file_size for member in members))
        if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
            raise HMMError("This archive uses an unusual compression. Save it again.")
        return {m.filename: archive.open(m).read(m.file_size) for m in members}


def inflated_size(data: bytes | memoryview, most: int) -> int:
    """How large a zlib stream is once unpacked, counted in pieces until it passes `most`."""
    stream, size = zlib.decompressobj(), 0
    for begin in range(0, len(data), 4096):
        size += len(stream.decompress(data[begin : begin + 4096]))
        if size > most or stream.eof:
            break
    return size
