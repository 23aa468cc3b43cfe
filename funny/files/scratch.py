"""A temporary folder that is deleted even if its process is killed.

Its process holds a lock, which the system releases however that process ends. So a folder whose
lock can be taken belongs to nobody, and any process of the same user may delete it.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from funny.core.child import PACKAGE_PARENT

PREFIX, LOCK, FILES = "funny-", "owner.lock", "owned"
LAST_WRITES_SECONDS = 1  # A killed process's children take a moment to end.


class OwnedFolder:
    def __init__(self) -> None:
        self.root = Path(tempfile.mkdtemp(prefix=PREFIX)).resolve()
        self.lock = FileLock(self.root / LOCK, thread_local=False)
        self.lock.acquire()
        self.path = self.root / FILES
        self.path.mkdir()  # Only now may a sweep try the lock.
        self.sweeper: subprocess.Popen[bytes] | None = None

    def sweep_after_exit(self) -> None:
        """Leave a small process waiting, which outlives a kill or a closed terminal."""
        self.sweeper = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, self.root.parent],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": str(PACKAGE_PARENT)},
            start_new_session=True,
        )

    def delete(self) -> None:
        self.lock.release()
        _delete(self.root)


def sweep(parent: Path | None = None) -> None:
    """Delete the folders of processes that have ended.

    The default is not `gettempdir`, which passes over a disk that these folders have filled.
    """
    parent = parent or Path(os.environ.get("TMPDIR") or "/tmp")
    for root in parent.glob(f"{PREFIX}*"):
        with suppress(OSError):  # That includes the lock's Timeout: its process is alive.
            if _is_ours(root):
                with FileLock(root / LOCK, blocking=False):
                    pass
                _delete(root)


def _is_ours(root: Path) -> bool:
    if root.is_symlink() or (sys.platform != "win32" and root.stat().st_uid != os.getuid()):
        return False
    return (root / FILES).is_dir() and (root / LOCK).is_file()


def _delete(root: Path) -> None:
    """The lock goes last, so that a later sweep finishes what this one could not."""
    shutil.rmtree(root / FILES, ignore_errors=True)
    if not (root / FILES).exists():
        shutil.rmtree(root, ignore_errors=True)


if __name__ == "__main__":
    sys.stdin.read()  # until the owner ends, which closes the pipe
    time.sleep(LAST_WRITES_SECONDS)
    sweep(Path(sys.argv[1]))
