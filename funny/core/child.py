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
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from funny.core import errors

PACKAGE_PARENT = Path(__file__).parents[2]
LOGGED_BYTES = 8000  # from the end of the error output

log = logging.getLogger(__name__)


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
        message = json.dumps(order).encode()
        self._stderr = TemporaryFile()  # noqa: SIM115 (`_listen` closes it)
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", module, str(memory_mb)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            env={**environment, "PYTHONPATH": str(PACKAGE_PARENT), "OPENBLAS_NUM_THREADS": "1"},
        )
        threading.Thread(target=self._listen, args=(message,), daemon=True).start()

    def result(self) -> Any:
        """Once it has finished. An end that the child did not explain is our own fault."""
        if "result" in self.outcome:
            return self.outcome["result"]
        if "error" in self.outcome:
            raise getattr(errors, self.outcome["error"])(self.outcome["message"])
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


def serve(work: Callable[..., Any], out_of_memory: Callable[[int], errors.FunnyError]) -> None:
    """The child's side. `work` takes the order's fields, and `out_of_memory` the limit in MB."""
    memory_mb, order = int(sys.argv[1]), json.load(sys.stdin)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (memory_mb * 10**6,) * 2)
    try:
        try:
            tell(result=work(**order))
        except MemoryError:
            raise out_of_memory(memory_mb) from None
    except errors.FunnyError as error:
        tell(error=type(error).__name__, message=str(error))


def tell(**message: Any) -> None:
    print(json.dumps(message), flush=True)
