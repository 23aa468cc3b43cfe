"""`funny serve`: listen, and say where."""

import os
import signal
import socket
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import segno
import uvicorn

from funny.core.errors import FunnyError
from funny.core.settings import settings
from funny.files.scratch import OwnedFolder
from funny.web import application, guard

EVERYWHERE = ("0.0.0.0", "::")
UNROUTED = ("192.0.2.1", 9)  # reserved for documentation


def serve(
    host: str, port: int, certificate: Path | None, key: Path | None, allowed: Sequence[str]
) -> None:
    host = host.strip("[]")  # GRADIO_SERVER_NAME has an IPv6 address in brackets.
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise FunnyError(
            f"Cannot listen on {host}:{port} ({os.strerror(error.errno or 0)}); "
            "choose another with --host and --port."
        ) from None
    shared = not guard.is_loopback(listener.getsockname()[0])
    allowed = [*allowed, *settings().allowed_datasets.split(",")]
    app = application.create_app(public=shared or settings().public, allowed=allowed)
    _leave_nothing_behind(app.state.folder)
    config = uvicorn.Config(
        app,
        log_level="warning",
        timeout_graceful_shutdown=2,
        ssl_certfile=certificate,
        ssl_keyfile=key,
    )
    try:
        config.load()
    except OSError as error:
        raise FunnyError(f"The certificate and its key cannot be loaded: {error}") from None
    announce(host, port, secure=bool(certificate), shared=shared)
    uvicorn.Server(config).run([listener])


def _leave_nothing_behind(folder: OwnedFolder) -> None:
    """Whatever this process or a library writes for the time being is counted and swept too."""
    tempfile.tempdir = str(folder.path)
    folder.sweep_after_exit()
    # A closed terminal stops the server in good order, unless it was started with `nohup`.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))


def announce(host: str, port: int, *, secure: bool, shared: bool) -> None:
    name = host
    if host in EVERYWHERE:
        name = _own_address()
    elif ":" in host:
        name = f"[{host}]"
    scheme = "https" if secure else "http"
    address = f"{scheme}://{name}:{port}"
    if shared:
        segno.make_qr(address).terminal(compact=True, border=2)
        if not secure:
            print("Browsers allow the camera and microphone only over HTTPS; see --certificate.")
    print(f"Open {address} in a browser. Press Ctrl+C to stop.", flush=True)


def _own_address() -> str:
    """On the local network. Choosing a route for a datagram socket sends nothing."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        return "127.0.0.1" if probe.connect_ex(UNROUTED) else probe.getsockname()[0]
