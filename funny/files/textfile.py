"""Read a user's text file."""

import re
import unicodedata
from pathlib import Path

from charset_normalizer import from_path

from funny.core.errors import BadInput, LimitExceeded
from funny.core.settings import MEGABYTE, settings
from funny.files.checks import check_file

# Given more to choose from, the library takes short Western text for other code pages.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_INVISIBLE = re.compile(r"[\ufeff\0]|\x1b\[[\d;]*m")  # byte order marks, padding, terminal colours


def read_text(path: Path, max_mb: float | None = None) -> str:
    """The file's text, with a plain newline after each row."""
    check_file(path)
    limit = max_mb or settings().max_text_mb
    if path.stat().st_size > limit * MEGABYTE:
        raise LimitExceeded(f"{path.name} is larger than the limit of {limit:g} MB for text.")
    text = from_path(path, cp_isolation=ENCODINGS).best()
    if text is None:
        raise BadInput(f"{path.name} is not readable text; save it as plain text in UTF-8.")
    composed = unicodedata.normalize("NFC", _INVISIBLE.sub("", str(text)))
    return "".join(f"{row}\n" for row in composed.splitlines())
