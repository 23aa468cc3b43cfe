"""Commands that write an analysis to files, and list the jokes to choose from."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from funny.cli.analysis import Audience, Llm, Script, Subtitles
from funny.cli.options import AsJson
from funny.core.records import Analysis, Request

app = typer.Typer()

Form = Literal[
    "json", "csv", "srt", "vtt", "audacity", "report",
    "reel", "sound-reel", "clips", "sound-clips", "laugh-track",
]  # fmt: skip
Source = Annotated[Path, typer.Argument(help="A clip to analyse, or a saved analysis.")]


@app.command()
def export(
    file: Source,
    targets: Annotated[
        list[Path], typer.Option("--output", "-o", help="A new file; its ending picks the format.")
    ],
    form: Annotated[
        Form | None, typer.Option("--format", help="Needed for laugh-track and sound-clips.")
    ] = None,
    numbers: Annotated[
        list[int] | None,
        typer.Option(
            "--joke", help="A joke for the reel or clips, by its number in `funny jokes`."
        ),
    ] = None,
    seconds: Annotated[
        float | None, typer.Option(help="Take the best jokes that fit in this total length.")
    ] = None,
    shape: Annotated[
        Literal["original", "vertical", "cropped"],
        typer.Option(help="For 9:16, vertical keeps the whole picture and cropped its middle."),
    ] = "original",
    captions: Annotated[bool, typer.Option(help="Draw the words as they are spoken.")] = True,
    recording: Annotated[Path | None, typer.Option(help="The clip of a saved analysis.")] = None,
    laughter: Annotated[Path | None, typer.Option(help="Your own laughter for the track.")] = None,
    subtitles: Subtitles = None,
    script: Script = None,
    llm: Llm = False,
    audience: Audience = False,
) -> None:
    """Write JSON, CSV, subtitles, labels, a report, a reel, clips or a laugh track."""
    from funny.cli import output
    from funny.core.selection import Selection
    from funny.export import writing
    from funny.export.clips import ClipOptions

    for target in targets:
        output.new_file(target)
    options = ClipOptions(Selection(seconds=seconds), shape, captions)
    order = writing.Order(targets, form, recording, laughter, options, numbers or (), llm)
    writing.export(Request(file, subtitles, script, audience=audience), order)
    print("Wrote", *targets)


@app.command()
def jokes(
    file: Source, subtitles: Subtitles = None, script: Script = None, as_json: AsJson = False
) -> None:
    """List a clip's jokes, with the numbers that `funny export --joke` takes."""
    from funny.cli import output, sets
    from funny.pipeline import nights

    def run(path: Path) -> Analysis:
        return nights.analysis_of(Request(path, subtitles, script), output.show_progress)

    output.for_each([str(file)], run, sets.jokes_as_dict if as_json else None, sets.print_jokes)
