"""Read the text that comes with a request, before any model is loaded."""

from dataclasses import dataclass
from pathlib import Path

from funny.core.errors import BadInput, LimitExceeded
from funny.core.records import PASTED, Line, Request
from funny.core.settings import settings
from funny.files.textfile import pasted_text, read_text
from funny.text.reading import Reading
from funny.text.script import parse_script
from funny.text.speakers import name_speakers
from funny.text.subtitles import (
    Cue,
    lines_from_cues,
    parse_subtitles,
    read_subtitles,
    subtitle_format,
)

SUBTITLE_ENDINGS = (".srt", ".vtt", ".ass", ".ssa")
SCRIPT_ENDINGS = (".txt", ".text", ".md", ".html", ".htm")
TEXT_ENDINGS = (*SUBTITLE_ENDINGS, *SCRIPT_ENDINGS)


@dataclass(frozen=True)
class Texts:
    subtitles: list[Line] | None = None
    script: list[Line] | None = None
    notes: tuple[str, ...] = ()

    def with_speakers(self, cues: list[Line]) -> list[Line]:
        return name_speakers(cues, self.script) if self.script else cues


def is_text(file: Path) -> bool:
    return file.suffix.lower() in TEXT_ENDINGS


def read_texts(request: Request) -> Texts:
    found: dict[str, list[Line]] = {}
    main = request.file if request.text is not None or is_text(request.file) else None
    script = Path(PASTED) if request.script_text else request.script
    for path, pasted, must_be_timed in (
        (main, request.text, request.file.suffix.lower() in SUBTITLE_ENDINGS),
        (request.subtitles, None, True),
        (script, request.script_text, False),
    ):
        if path:
            text = read_text(path) if pasted is None else pasted_text(pasted, path.name)
            kind = "subtitles" if must_be_timed or subtitle_format(text) else "script"
            if kind in found:
                raise BadInput(f"Two files were given as {kind}; leave one out.")
            lines = parse_subtitles(text, path.name) if kind == "subtitles" else parse_script(text)
            if not lines and (kind == "script" or path == main):
                raise BadInput(f"{path.name} holds no spoken words.")
            found[kind] = within_limit(lines)
    return Texts(found.get("subtitles"), found.get("script"))


def speakers_of(subtitles: Path, script: Path) -> Reading:
    """`funny speakers`: the subtitles' lines, each with its speaker in the script."""
    cues = within_limit(read_subtitles(subtitles))
    return Reading(name_speakers(cues, read_script_with_speakers(script).lines), timed=True)


def read_track(cues: list[Cue]) -> Reading:
    return Reading(within_limit(lines_from_cues(cues)), timed=True)


def read_script_with_speakers(script: Path) -> Reading:
    turns = within_limit(parse_script(read_text(script)))
    if not any(line.speaker for line in turns):
        raise BadInput(f"{script.name} names no speakers; write “Name: words” for each turn.")
    return Reading(turns, timed=False)


def within_limit(lines: list[Line]) -> list[Line]:
    if len(lines) > (limit := settings().max_lines):
        raise LimitExceeded(f"The text has {len(lines):,} lines, more than the limit of {limit:,}.")
    return lines
