"""Downloads that run beside the models' thread, so that nobody's work waits behind one.

A download is shared by all who ask for it. One who cancels stops waiting, and it goes on.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial

from funny import laughter, scoring
from funny.core.errors import Cancelled
from funny.runtime import downloads

_started: dict[str, Future[object]] = {}
_lock = threading.Lock()


def fetch(name: str, cancel: threading.Event) -> None:
    """Return when the model is on this machine."""
    wait_for(_start(name, partial(downloads.fetch, name)), cancel)


def fetch_detector(cancel: threading.Event) -> None:
    wait_for(_start("the laughter detector", laughter.download_detector), cancel)


def start_text_model() -> Future[object] | None:
    """None if it is here already."""
    if scoring.text_model_is_here():
        return None
    return _start("the text model", scoring.download_text_model)


def wait_for(download: Future[object] | None, cancel: threading.Event) -> None:
    """Raises the download's error, if it has one."""
    if download is None:
        return
    while not wait([download], timeout=0.05).done:
        if cancel.is_set():
            raise Cancelled("Cancelled.")
    download.result()


def _start(name: str, download: Callable[[], object]) -> Future[object]:
    def run(future: Future[object]) -> None:
        try:
            future.set_result(download())
        except Exception as error:
            future.set_exception(error)

    with _lock:
        if name not in _started or _started[name].done():
            _started[name] = Future()
            # An executor's thread would keep the process alive until the download ends.
            threading.Thread(target=run, args=(_started[name],), daemon=True).start()
        return _started[name]
