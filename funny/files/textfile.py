"""A user's text, from a file, a stream or a paste."""

import re
import unicodedata
from pathlib import Path
from typing import BinaryIO

from charset_normalizer import from_bytes

from funny.core.errors import BadInput, LimitExceeded
from funny.core.settings import MEGABYTE, settings
from funny.files.checks import check_file

# Given more to choose from, the library takes short Western text for other code pages.
# It tries these two forms of UTF-16 and UTF-32 only where there is a byte order mark.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
# Byte order marks, padding, direction marks, soft hyphens, lone surrogates and terminal colours.
_INVISIBLE = re.compile(r"[\ufeff\0\u200b\u200e\u200f\u202a-\u202e\xad\ud800-\udfff]|\x1b\[[\d;]*m")


def read_text(path: Path, max_mb: float | None = None) -> str:
    """The file's text, with a plain newline after each row."""
    check_file(path)
    with path.open("rb") as file:
        return read_stream(file, path.name, max_mb)


def read_stream(stream: BinaryIO, name: str, max_mb: float | None = None) -> str:
    limit = max_mb or settings().max_text_mb
    content = stream.read(int(limit * MEGABYTE) + 1)
    _check_size(len(content), name, limit)
    text = from_bytes(content, cp_isolation=ENCODINGS).best()
    if text is None:
        raise BadInput(f"{name} is not readable text; save it as plain text in UTF-8.")
    return _tidy(str(text))


def pasted_text(text: str, name: str) -> str:
    """Text that needs no decoding, under the same limit and in the same form as a file's."""
    tidied = _tidy(text)
    _check_size(len(tidied.rstrip()), name, settings().max_text_mb)
    return tidied


def _check_size(size: int, name: str, limit_mb: float) -> None:
    if size > limit_mb * MEGABYTE:
        raise LimitExceeded(f"{name} is larger than the limit of {limit_mb:g} MB for text.")


def _tidy(text: str) -> str:
    # A Windows file that is converted to Windows again has two returns in each row's end.
    rows = _INVISIBLE.sub("", text).replace("\r\r\n", "\n").splitlines()
    return unicodedata.normalize("NFC", "\n".join([*rows, ""]))
