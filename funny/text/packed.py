"""PDF and Word files, which are unpacked in a limited child because anyone may have made them."""

import importlib
import os
from pathlib import Path

from funny.core.child import LimitedChild, serve
from funny.core.errors import BadInput, FunnyError, LimitExceeded
from funny.core.settings import MEGABYTE, settings
from funny.files.checks import check_file
from funny.files.textfile import pasted_text

READERS = {".pdf": "pdf", ".docx": "word"}
MAX_FILE_MB = 50
MAX_SECONDS = 180
MEMORY_MB = 1000

Extracted = tuple[str, list[str], list[str]]  # the text, the headings taken out of it, and notes


def is_packed(path: Path) -> bool:
    return path.suffix.lower() in READERS


def extract(path: Path) -> Extracted:
    check_file(path)
    if path.stat().st_size > MAX_FILE_MB * MEGABYTE:
        raise LimitExceeded(f"{path.name} is larger than the limit of {MAX_FILE_MB} MB.")
    environment = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    environment["FUNNY_MAX_TEXT_MB"] = str(settings().max_text_mb)
    order = {"file": str(path.absolute())}
    child = LimitedChild("document reader", __name__, order, MEMORY_MB, environment)
    try:
        if not child.finished.wait(MAX_SECONDS):
            raise LimitExceeded(f"{path.name} took over {MAX_SECONDS} s to read; save it as text.")
    finally:
        child.stop()
    text, headings, notes = child.result()
    return text, headings, notes


def _extract_here(file: str) -> Extracted:
    path = Path(file)
    reader = importlib.import_module(f"funny.text.readers.{READERS[path.suffix.lower()]}")
    try:
        text, headings, notes = reader.extract(path)
    except FunnyError, MemoryError:
        raise
    except Exception:  # Both libraries let errors of any type out of a damaged file.
        raise BadInput(
            f"{path.name} cannot be read: it is damaged, locked with a password, "
            f"or not a {path.suffix[1:].upper()} file."
        ) from None
    pasted_text(text + "".join(headings), f"The text of {path.name}")  # Headings count as text.
    return pasted_text(text, path.name), headings, notes


if __name__ == "__main__":
    serve(_extract_here, lambda mb: LimitExceeded(f"The document needs over {mb} MB to read."))
