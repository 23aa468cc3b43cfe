"""Files that have arrived and wait for their job. Each has a folder, whose name is its key."""

import re
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path

from funny.core.errors import NotFound
from funny.core.settings import settings

KEY = re.compile(r"[0-9a-f]{48}")


class Uploads:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def new(self, name: str) -> Path:
        """Where to write a file of this name."""
        path = self.folder / secrets.token_hex(24) / name
        path.parent.mkdir(parents=True)
        return path

    def link(self, key: str, folder: Path) -> Path:
        """Give the upload a second name, in a job's folder, so that the first may be deleted."""
        files = list((self.folder / key).glob("*")) if KEY.fullmatch(key) else []
        if not files:
            raise NotFound("That upload has expired; choose the file again.")
        folder.mkdir()
        (folder / files[0].name).hardlink_to(files[0])
        return folder / files[0].name

    def delete(self, key: str) -> None:
        if KEY.fullmatch(key):
            shutil.rmtree(self.folder / key, ignore_errors=True)

    def delete_old(self) -> None:
        oldest = time.time() - 60 * settings().keep_minutes
        for file in self.folder.glob("*/*"):
            with suppress(OSError):
                if file.stat().st_mtime < oldest:
                    self.delete(file.parent.name)
