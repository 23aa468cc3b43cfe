"""Files and folders that appear whole or not at all."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """A scratch path of the same name to write to. It replaces `path` if the block succeeds."""
    with _draft_of(path) as draft:
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())


@contextmanager
def whole_folder(path: Path) -> Iterator[Path]:
    """An empty folder to fill. If the block succeeds it becomes `path`, which must not exist."""
    with _draft_of(path) as draft:
        draft.mkdir()
        yield draft


def made_once(folder: Path, fill: Callable[[Path], object]) -> Path:
    """`folder`, which `fill` makes if no thread or process has done so yet."""
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                with whole_folder(folder) as draft:
                    fill(draft)
    return folder


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    """Beside `path`, since only within one file system is renaming a single step."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".draft-", dir=path.parent) as scratch:
        yield (draft := Path(scratch, path.name))
        draft.replace(path)
