"""Commands that analyse files."""

import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from funny.cli.options import AsJson, Files
from funny.core.records import Analysis, Request
from funny.speech.choices import WHISPER_SIZES

app = typer.Typer()

STANDARD_INPUT = "-"

Subtitles = Annotated[Path | None, typer.Option(help="An SRT, VTT, SBV or ASS file.")]
Script = Annotated[
    Path | None, typer.Option(help="A transcript to time, or the subtitles' speakers.")
]
Llm = Annotated[bool, typer.Option("--llm", help="Also ask a text-only LLM.")]
AudioTrack = Annotated[int | None, typer.Option(min=1, help="The audio track, counted from 1.")]
Audience = Annotated[
    bool, typer.Option("--audience", help="There was an audience, even if it never laughs.")
]
Language = Annotated[
    str | None,
    typer.Option(help="The spoken language, such as en or de; by default it is guessed."),
]
WhisperSize = Annotated[
    str | None, typer.Option(help=f"The size of the transcriber: {', '.join(WHISPER_SIZES)}.")
]
Method = Annotated[
    Literal["network", "channels"],
    typer.Option(help="The trained detector, or the unsupervised one for stereo and 5.1."),
]


@app.command()
def analyze(
    files: Files,
    subtitles: Subtitles = None,
    script: Script = None,
    precise: Annotated[bool, typer.Option("--precise", help="Align words to the sound.")] = False,
    audio_track: AudioTrack = None,
    subtitle_track: Annotated[
        int | None, typer.Option(min=0, help="The file's own subtitle track; 0 transcribes.")
    ] = None,
    language: Language = None,
    whisper: WhisperSize = None,
    audience: Audience = False,
    llm: Llm = False,
    as_json: AsJson = False,
) -> None:
    """Score every line of a video, an audio file, subtitles or a script.

    A folder stands for the files in it, and - for text on standard input.
    """
    from funny.cli import output
    from funny.files.folders import expand
    from funny.files.textfile import read_stream
    from funny.text.inputs import TEXT_ENDINGS

    def run(file: Path) -> Analysis:
        from funny.pipeline import analysing

        request = Request(
            file,
            subtitles,
            script,
            precise,
            audio_track,
            subtitle_track,
            language=language,
            whisper=whisper,
            audience=audience,
        )
        if str(file) == STANDARD_INPUT:
            request = replace(request, text=read_stream(sys.stdin.buffer, "Standard input"))
        return analysing.analyze(request, output.show_progress, llm=llm)

    files = expand(files, TEXT_ENDINGS)
    output.for_each(files, run, Analysis.to_dict if as_json else None, output.print_analysis)


@app.command()
def laughs(
    files: Files,
    method: Method = "network",
    audio_track: AudioTrack = None,
    audience: Audience = False,
    as_json: AsJson = False,
) -> None:
    """List where an audience laughs and applauds, in files or in folders of them."""
    from funny.cli import output
    from funny.files.folders import expand
    from funny.pipeline import analysing

    def show(file: str, analysis: Analysis) -> None:
        output.print_laughs(file, analysis)
        rows = [[f"{x.start:7.2f}", f"{x.end:7.2f}"] for x in analysis.applause]
        if rows:
            output.print_result("Applause", ("Start", "End"), rows, [])

    files = expand(files)
    requests = {
        Path(file): Request(Path(file), audio_track=audio_track, audience=audience)
        for file in files
    }
    find = analysing.laugh_finder(method, list(requests.values()), output.show_progress)
    as_dict = (lambda analysis: analysis.to_dict(laughs_only=True)) if as_json else None
    output.for_each(files, lambda file: find(requests[file]), as_dict, show)


@app.command()
def speakers(
    subtitles: Annotated[Path, typer.Argument(help="Subtitles, or a recording to transcribe.")],
    script: Annotated[Path, typer.Argument(help="A script that names the speakers.")],
    as_json: AsJson = False,
) -> None:
    """Give each subtitle line its speaker, from a script."""
    from funny.cli import output
    from funny.core import summary
    from funny.files.folders import ENDINGS
    from funny.text import inputs
    from funny.text.reading import Reading
    from funny.text.speakers import name_speakers

    def run(file: Path) -> Reading:
        if file.suffix.lower() not in ENDINGS:
            return inputs.speakers_of(file, script)
        turns = inputs.read_script_with_speakers(script)
        from funny.pipeline import analysing

        return Reading(name_speakers(analysing.find_lines(Request(file)), turns.lines), timed=True)

    def show(file: str, found: Reading) -> None:
        lines = found.lines
        rows = [[summary.clock(line.start), line.speaker or "?", line.text] for line in lines]
        named = f"{sum(bool(line.speaker) for line in lines)} of {len(lines)} lines have a speaker."
        output.print_result(file, ("Time", "Speaker", "Line"), rows, [named, *found.notes])

    def as_dict(found: Reading) -> dict[str, object]:
        return {"lines": list(map(asdict, found.lines)), "notes": found.notes}

    output.for_each([str(subtitles)], run, as_dict if as_json else None, show)
