"""Risky work in a process of its own with limited memory, so that it can fail alone.

The child reads one order as JSON, and prints JSON lines: any progress, then a result or an error.
"""

import json
import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from funny.core import errors

PACKAGE_PARENT = Path(__file__).parents[2]
LOGGED_BYTES = 8000  # from the end of the error output
WATCH_SECONDS = 0.1

log = logging.getLogger(__name__)

_cancel: ContextVar[threading.Event | None] = ContextVar("cancel", default=None)


@contextmanager
def stopped_by(cancel: threading.Event) -> Iterator[None]:
    """Every child that this thread starts in the block is killed once `cancel` is set."""
    previous = _cancel.set(cancel)
    try:
        yield
    finally:
        _cancel.reset(previous)


class LimitedChild:
    """The parent's side. `module` calls `serve` when it is run; `name` is for messages."""

    def __init__(
        self,
        name: str,
        module: str,
        order: Mapping[str, Any],
        memory_mb: int,
        environment: Mapping[str, str],
    ) -> None:
        self.name = name
        self.outcome: dict[str, Any] = {}  # its latest line
        self.error_output = ""
        self.heard_at = time.monotonic()
        self.finished = threading.Event()
        self._cancel = _cancel.get()
        message = json.dumps(order).encode()
        self._stderr = TemporaryFile()  # noqa: SIM115 (`_listen` closes it)
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", module, str(memory_mb), str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            env={**environment, "PYTHONPATH": _import_path(), "OPENBLAS_NUM_THREADS": "1"},
        )
        threading.Thread(target=self._listen, args=(message,), daemon=True).start()
        if self._cancel:
            threading.Thread(target=self._watch, args=(self._cancel,), daemon=True).start()

    def result(self) -> Any:
        """Once it has finished. An end that the child did not explain is our own fault."""
        if "result" in self.outcome:
            return self.outcome["result"]
        if "error" in self.outcome:
            raise getattr(errors, self.outcome["error"])(self.outcome["message"])
        if self._cancel and self._cancel.is_set():
            raise errors.Cancelled("Cancelled.")
        status = self.process.returncode
        log.error("The %s ended with status %s.\n%s", self.name, status, self.error_output)
        raise errors.InternalError(
            f"The {self.name} stopped unexpectedly. That is a fault in funny or its installation, "
            "not in what you gave it; the log has the details."
        )

    def stop(self) -> None:
        self.process.kill()
        self.finished.wait()

    def hear(self, message: dict[str, Any]) -> None:
        self.outcome, self.heard_at = message, time.monotonic()

    def _watch(self, cancel: threading.Event) -> None:
        while not self.finished.wait(WATCH_SECONDS):
            if cancel.is_set():
                self.process.kill()

    def _listen(self, order: bytes) -> None:
        assert self.process.stdin and self.process.stdout
        try:
            with self._stderr as stderr:
                with self.process:
                    with suppress(OSError), self.process.stdin as stdin:  # It may be dead already.
                        stdin.write(order)
                    for line in self.process.stdout:
                        if line.endswith(b"\n"):  # A kill can cut the last line short.
                            self.hear(json.loads(line))
                stderr.seek(max(0, stderr.seek(0, os.SEEK_END) - LOGGED_BYTES))
                self.error_output = stderr.read().decode(errors="replace")
        finally:
            self.finished.set()


def _import_path() -> str:
    """This copy of funny, and wherever else the user keeps the libraries."""
    return os.pathsep.join(filter(None, [str(PACKAGE_PARENT), os.environ.get("PYTHONPATH")]))


def serve(work: Callable[..., Any], out_of_memory: Callable[[int], errors.FunnyError]) -> None:
    """The child's side. `work` takes the order's fields, and `out_of_memory` the limit in MB."""
    memory_mb, order = int(sys.argv[1]), json.load(sys.stdin)
    if os.name == "posix":
        threading.Thread(target=_end_with, args=(int(sys.argv[2]),), daemon=True).start()
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (memory_mb * 10**6,) * 2)
    try:
        try:
            with errors.noticing_full_disk():
                tell(result=work(**order))
        except MemoryError:
            raise out_of_memory(memory_mb) from None
    except errors.FunnyError as error:
        tell(error=type(error).__name__, message=str(error))


def _end_with(parent: int) -> None:
    """Linux's own signal for this would come as soon as the thread that started us ends."""
    while os.getppid() == parent:
        time.sleep(WATCH_SECONDS)
    os._exit(1)


def tell(**message: Any) -> None:
    print(json.dumps(message), flush=True)
