"""Commands that run the server, or prepare for it."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()

Pem = Annotated[
    Path | None, typer.Option(exists=True, dir_okay=False, help="A PEM file, for HTTPS.")
]


@app.command()
def serve(
    host: Annotated[
        str | None, typer.Option(help="127.0.0.1 by default; 0.0.0.0 lets the network join.")
    ] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="7860 by default.")] = None,
    certificate: Pem = None,
    key: Pem = None,
    allow: Annotated[
        list[str] | None, typer.Option(help="A dataset to show although its card forbids it.")
    ] = None,
) -> None:
    """Serve the page and the HTTP API."""
    from funny.core.settings import settings
    from funny.files import scratch

    scratch.sweep()  # Gradio cannot even be imported on a disk that a dead server has filled.
    from funny.web import launch

    if key and not certificate:
        raise typer.BadParameter("--key needs --certificate.")
    launch.serve(host or settings().host, port or settings().port, certificate, key, allow or ())


@app.command()
def download() -> None:
    """Fetch every model and build the library, so that the app then works offline."""
    from funny.server import offline

    if missing := offline.prepare():
        print(f"funny now works offline, but without {', '.join(missing)}.")
    else:
        print("Everything is in place; funny now works offline.")
