"""The command that writes an analysis to files."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from funny.cli.analysis import Llm, Script, Subtitles
from funny.core.records import Request

app = typer.Typer()


@app.command()
def export(
    file: Annotated[Path, typer.Argument(help="A clip to analyse, or a saved analysis.")],
    targets: Annotated[
        list[Path], typer.Option("--output", "-o", help="A new file; its ending picks the format.")
    ],
    form: Annotated[
        Literal["json", "csv", "srt", "vtt", "audacity", "report", "reel", "laugh-track"] | None,
        typer.Option("--format", help="Needed for a laugh track, since .mp4 means a reel."),
    ] = None,
    recording: Annotated[Path | None, typer.Option(help="The clip of a saved analysis.")] = None,
    laughter: Annotated[Path | None, typer.Option(help="Your own laughter for the track.")] = None,
    subtitles: Subtitles = None,
    script: Script = None,
    llm: Llm = False,
) -> None:
    """Write JSON, CSV, subtitles, labels, a report, a highlight reel or a laugh track."""
    from funny.cli import output
    from funny.export import writing

    for target in targets:
        output.new_file(target)
    writing.export(Request(file, subtitles, script), targets, form, recording, laughter, llm=llm)
    print("Wrote", *targets)
