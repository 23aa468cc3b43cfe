"""Files that have arrived and wait for their job. Each has a folder, whose name is its key."""

import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from funny.core.errors import Busy, NotFound
from funny.core.settings import settings

KEY = re.compile(r"[0-9a-f]{48}")
MAX_WAITING = 500
IDLE_SECONDS = 60  # without a new byte: it has stalled, or it has arrived and nobody has used it


class Uploads:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @contextmanager
    def receiving(self, name: str) -> Iterator[Path]:
        """Where to write a file of this name. It is deleted unless the block succeeds."""
        if len(list(self.folder.glob("*"))) >= MAX_WAITING and not self.delete_an_idle_one():
            raise Busy("The server is busy with other uploads; try again in a minute.")
        path = self.folder / secrets.token_hex(24) / name
        path.parent.mkdir(parents=True)
        try:
            yield path
        except BaseException:
            self.delete(path.parent.name)
            raise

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
        for key in self._older_than(60 * settings().keep_minutes):
            self.delete(key)

    def delete_an_idle_one(self) -> bool:
        """To make room. Nothing is lost, since the page sends a file again if it is missing."""
        for key in self._older_than(IDLE_SECONDS):
            self.delete(key)
            return not (self.folder / key).exists()
        return False

    def _older_than(self, seconds: float) -> list[str]:
        """Their keys, the oldest first."""
        written_at = {}
        for folder in self.folder.glob("*"):
            with suppress(OSError):  # It may just have been deleted.
                written_at[folder.name] = next(folder.iterdir(), folder).stat().st_mtime
        old = (key for key, at in written_at.items() if at < time.time() - seconds)
        return sorted(old, key=written_at.__getitem__)
