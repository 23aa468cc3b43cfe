"""The `funny` command. Each command imports what it needs, so that --help is instant."""

import atexit
import gc
import io
import logging
import sys
from typing import Annotated

import typer

from funny.cli import analysis, compare, export, library, scenes, serving, training, viewers
from funny.core.errors import FunnyError, noticing_full_disk
from funny.runtime import gpu_memory

GARBAGE_THRESHOLD = 20_000  # new objects between collections; Python's own is 2,000

app = typer.Typer(
    help="Find the funny moments in a clip, and see why.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for group in (serving, analysis, compare, export, library, viewers, scenes, training):
    app.add_typer(group.app)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"funny {version('funny')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """The options that come before a command."""


def _hasten_start_and_exit() -> None:
    # PyTorch and transformers make a million lasting objects. Looking through them for garbage
    # would take a second as they load, and another at the end.
    gc.set_threshold(GARBAGE_THRESHOLD)
    atexit.register(gc.freeze)
    # Nothing is compiled, so PyTorch's optional Triton is left out. It would report those objects
    # as leaks.
    sys.modules.setdefault("triton", None)  # type: ignore[arg-type]


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A terminal may not have every character.
        sys.stdout.reconfigure(errors="replace")
    if arguments is None:  # The process is ours, and not another program's.
        _hasten_start_and_exit()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("funny").setLevel(logging.INFO)
    try:
        with noticing_full_disk(), gpu_memory.explained():
            app(arguments)
    except (FunnyError, OSError) as error:
        raise SystemExit(str(error)) from None
