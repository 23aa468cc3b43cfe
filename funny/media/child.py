"""Run a decoder task in its own process, so that a hang or a crash costs one job only."""

import os
import threading
import time
from typing import Any

from funny.core.child import LimitedChild
from funny.core.errors import BadInput, Cancelled
from funny.core.settings import settings

POLL_SECONDS = 0.05


class Child(LimitedChild):
    def __init__(self, task: str, cancel: threading.Event, **options: Any) -> None:
        self.cancel = cancel
        self.seconds = -1.0  # how far into the recording the decoder has come
        order, memory_mb = {"task": task, **options}, settings().decoder_memory_mb
        super().__init__("decoder", "funny.media.decoder", order, memory_mb, os.environ)

    def wait(self, until: float = float("inf")) -> dict[str, Any]:
        """Block until the decoder is past `until` seconds. The result is empty if it goes on."""
        while self.seconds <= until and not self.finished.wait(POLL_SECONDS):
            if self.cancel.is_set():
                self.stop()
                raise Cancelled("Cancelled.")
            if time.monotonic() - self.heard_at > settings().decoder_stall_seconds:
                self.stop()
                raise BadInput("Decoding this file stalled, so it was stopped.")
        return self.result() if self.finished.is_set() else {}

    def hear(self, message: dict[str, Any]) -> None:
        super().hear(message)
        self.seconds = message.get("seconds", self.seconds)
