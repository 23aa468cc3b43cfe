"""How much disk the visitors' files take, and whether there is room for more."""

import os
import shutil
import threading
from contextlib import suppress
from pathlib import Path

from funny.core.errors import Busy, DiskFull
from funny.core.settings import MEGABYTE, settings
from funny.server.uploads import Uploads

FULL = "The server's disk is full; try again later."
AT_LIMIT = "The server is busy, and has no room for more files; try again later."
# No new work is taken into the last of a disk: so many bytes, or that share if it is less.
SPARE_BYTES, SPARE_SHARE = 100 * MEGABYTE, 0.05


class Disk:
    def __init__(self, folder: Path, uploads: Uploads | None = None) -> None:
        self.folder, self.uploads = folder, uploads
        self.used = 0  # bytes at the last measurement, and those that have arrived since
        self.spooled = 0  # bytes of forms on their way in, whose files have no name to be found by
        self.lock = threading.Lock()

    @property
    def limit(self) -> float:
        return settings().visitors_disk_mb * MEGABYTE

    def refusal(self, size: int = 0) -> Busy | None:
        """Why so many more bytes would not fit. It is quick, and may be a moment out of date."""
        self.folder.mkdir(parents=True, exist_ok=True)  # A system's cleaner may have taken it.
        total, _, free = shutil.disk_usage(self.folder)
        if free - size < min(SPARE_BYTES, SPARE_SHARE * total):
            return DiskFull(FULL)
        return Busy(AT_LIMIT) if self.used + size > self.limit else None

    def make_room(self, size: int = 0) -> Busy | None:
        """The same after measuring again, and after deleting what idle uploads it takes."""
        with self.lock:
            while True:
                self.used = size_of(self.folder) + self.spooled
                refusal = self.refusal(size)
                if not (refusal and self.uploads and self.uploads.delete_an_idle_one()):
                    return refusal

    def check(self, size: int = 0) -> None:
        if self.refusal(size) and (refusal := self.make_room(size)):
            raise refusal


def size_of(folder: Path) -> int:
    """In bytes. A file with two names counts half under each."""
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):  # It may just have been deleted.
                status = os.lstat(f"{parent}/{name}")
                total += status.st_size // max(1, status.st_nlink)
    return total
