"""The one thread on which all models run."""

import importlib
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache

from funny.core.errors import Cancelled
from funny.runtime import gpu_memory

# One queue in arrival order: jobs take turns chunk by chunk, and thread pools do not compete.
_thread = ThreadPoolExecutor(1, "models")
_NEVER = threading.Event()


def in_turn[T](work: Callable[[], T], cancel: threading.Event = _NEVER) -> T:
    """Run `work` on the models' thread. On a cancel, work that has begun is left to end alone."""
    future = _thread.submit(work)
    while not cancel.is_set() and not wait([future], timeout=0.05).done:
        pass
    if cancel.is_set():
        future.cancel()
        raise Cancelled("Cancelled.")
    with gpu_memory.explained():
        return future.result()


def import_ahead(module: str) -> None:
    """Begin a slow import, while the caller waits for something else."""
    _thread.submit(importlib.import_module, module)


@cache
def import_in_turn(module: str) -> None:
    """Import on the models' thread, since transformers breaks if two threads import it at once."""
    in_turn(lambda: importlib.import_module(module))
