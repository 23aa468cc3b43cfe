"""Commands that put jokes side by side: across nights, or as a writer's drafts."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from funny.cli.options import AsJson, Files
from funny.core.errors import FunnyError

app = typer.Typer()


@app.command()
def compare(files: Files, as_json: AsJson = False) -> None:
    """Show how each joke did on each night, from recordings or saved analyses."""
    from funny.cli import output, sets
    from funny.pipeline import nights

    try:
        with output.working():
            comparison = nights.compare_nights([Path(file) for file in files], output.show_progress)
    except (FunnyError, OSError) as error:
        if as_json:
            output.print_json({"error": str(error)})
        raise
    if as_json:
        output.print_json(comparison.to_dict())
    else:
        sets.print_comparison(comparison)


@app.command()
def punchlines(
    set_up: Annotated[str, typer.Argument(metavar="SET-UP", show_default=False)],
    endings: Annotated[list[str], typer.Argument(metavar="PUNCHLINE...", show_default=False)],
    as_json: AsJson = False,
) -> None:
    """Score several punchlines for one set-up, side by side."""
    from funny.cli import output, sets
    from funny.pipeline import drafts

    with output.working():
        scored = drafts.score_punchlines(set_up, endings)
    sets.print_drafts(set_up, "Punchline", scored, as_json)


@app.command()
def rank_jokes(
    file: Annotated[Path, typer.Argument(help="A text file, or - for standard input.")],
    as_json: AsJson = False,
) -> None:
    """Score a list of separate jokes, each on its own.

    Write one joke a line, or put blank lines between jokes of several lines.
    """
    from funny.cli import output, sets
    from funny.files.textfile import read_stream, read_text
    from funny.pipeline import drafts

    text = read_stream(sys.stdin.buffer, "Standard input") if str(file) == "-" else read_text(file)
    with output.working():
        scored = drafts.score_jokes(drafts.split_jokes(text))
    sets.print_drafts(str(file), "Joke", scored, as_json)
