"""Run a decoder task in its own process, so that a hang or a crash costs one job only."""

import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

from funny.core import errors
from funny.core.settings import settings

POLL_SECONDS = 0.05
PACKAGE_PARENT = Path(__file__).parents[2]


class Child:
    def __init__(self, task: str, cancel: threading.Event, **options: Any) -> None:
        self.cancel = cancel
        self.seconds = -1.0  # how far into the recording the decoder has come
        self.outcome: dict[str, Any] = {}
        self.heard_at = time.monotonic()
        self.finished = threading.Event()
        arguments = [task, json.dumps(options), str(settings().decoder_memory_mb)]
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "funny.media.decoder", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": str(PACKAGE_PARENT), "OPENBLAS_NUM_THREADS": "1"},
        )
        threading.Thread(target=self._listen, daemon=True).start()

    def wait(self, until: float = float("inf")) -> dict[str, Any]:
        """Block until the decoder is past `until` seconds. The result is empty if it goes on."""
        while self.seconds <= until and not self.finished.wait(POLL_SECONDS):
            if self.cancel.is_set():
                self.stop()
                raise errors.Cancelled("Cancelled.")
            if time.monotonic() - self.heard_at > settings().decoder_stall_seconds:
                self.stop()
                raise errors.BadInput("Decoding this file stalled, so it was stopped.")
        if not self.finished.is_set():
            return {}
        if "error" in self.outcome:
            raise getattr(errors, self.outcome["error"])(self.outcome["message"])
        if "result" not in self.outcome:
            raise errors.BadInput("The decoder stopped on this file, which is probably damaged.")
        return self.outcome["result"]

    def stop(self) -> None:
        self.process.kill()
        self.finished.wait()

    def _listen(self) -> None:
        try:
            with self.process:
                for line in self.process.stdout or ():
                    if line.endswith(b"\n"):  # A kill can cut the last line short.
                        self.outcome = json.loads(line)
                        self.seconds = self.outcome.get("seconds", self.seconds)
                        self.heard_at = time.monotonic()
        finally:
            self.finished.set()
