"""Read the text that comes with a request, before any model is loaded."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from funny.core.errors import BadInput, LimitExceeded
from funny.core.records import PASTED, Line, Request
from funny.core.settings import settings
from funny.files.textfile import pasted_text, read_text
from funny.text import packed
from funny.text.cues import lines_from_cues
from funny.text.documents import read_document
from funny.text.readers import substation
from funny.text.reading import LeftOut, Reading, Unspoken
from funny.text.speakers import name_speakers
from funny.text.subtitles import read_subtitles

SUBTITLE_ENDINGS = (".srt", ".vtt", ".ass", ".ssa", ".sbv")
SCRIPT_ENDINGS = (".txt", ".text", ".md", ".html", ".htm", ".fountain", ".fdx", ".docx", ".pdf")
TEXT_ENDINGS = (*SUBTITLE_ENDINGS, *SCRIPT_ENDINGS)


@dataclass(frozen=True)
class Texts:
    subtitles: list[Line] | None = None  # any lines with real times
    script: list[Line] | None = None
    notes: tuple[str, ...] = ()

    def with_speakers(self, cues: list[Line]) -> list[Line]:
        return name_speakers(cues, self.script) if self.script else cues


def is_text(file: Path) -> bool:
    return file.suffix.lower() in TEXT_ENDINGS


def read_texts(request: Request) -> Texts:
    if request.script and request.script_text:
        raise BadInput("A script was given both as a file and as text; leave one out.")
    readings = []
    if request.text is not None:
        readings.append(_spoken(read_pasted(request.text, request.file.name), request.file.name))
    elif is_text(request.file):
        must_be_timed = request.file.suffix.lower() in SUBTITLE_ENDINGS
        reading = read_timed(request.file) if must_be_timed else read_file(request.file)
        readings.append(_spoken(reading, request.file.name))
    if request.subtitles:
        readings.append(read_timed(request.subtitles))
    has_times = any(reading.timed for reading in readings)
    if script := _script_of(request):  # Beside subtitles, it only names their speakers.
        readings.append(replace(script, timed=script.timed and not has_times))
    return Texts(
        _only([reading for reading in readings if reading.timed], "subtitles"),
        _only([reading for reading in readings if not reading.timed], "script"),
        tuple(note for reading in readings for note in reading.notes),
    )


def read_pasted(text: str, name: str = PASTED) -> Reading:
    return _within_limit(read_document(pasted_text(text, name), name))


def read_file(path: Path) -> Reading:
    if not packed.is_packed(path):
        return _within_limit(read_document(read_text(path), path.name))
    text, headings, notes = packed.extract(path)
    left_out = LeftOut()
    left_out.add(Unspoken.HEADING, *headings)
    reading = read_document(text, path.name, left_out)
    return _within_limit(replace(reading, notes=(*notes, *reading.notes)))


def read_timed(path: Path) -> Reading:
    """Subtitles, or a transcript with times."""
    if packed.is_packed(path):
        if not (reading := read_file(path)).timed:
            raise BadInput(f"{path.name} holds no times; give it as a script.")
        return reading
    left_out = LeftOut()
    lines = read_subtitles(path, left_out)
    return _within_limit(Reading(lines, timed=True, notes=left_out.notes()))


def read_track(events: Iterable[substation.Event]) -> Reading:
    """A recording's own subtitle track."""
    left_out = LeftOut()
    lines = lines_from_cues(substation.cues_of(events, left_out), left_out)
    return _within_limit(Reading(lines, timed=True, notes=left_out.notes()))


def speakers_of(subtitles: Path, script: Path) -> Reading:
    """`funny speakers`: the subtitles' lines, each with its speaker in the script."""
    cues, turns = read_timed(subtitles), read_script_with_speakers(script)
    return replace(cues, lines=name_speakers(cues.lines, turns.lines))


def read_script_with_speakers(script: Path) -> Reading:
    reading = read_file(script)
    if not any(line.speaker for line in reading.lines):
        raise BadInput(f"{script.name} names no speakers; write “Name: words” for each turn.")
    return reading


def _script_of(request: Request) -> Reading | None:
    if request.script:
        return _spoken(read_file(request.script), request.script.name)
    if request.script_text:
        return _spoken(read_pasted(request.script_text), PASTED)
    return None


def _only(readings: list[Reading], kind: str) -> list[Line] | None:
    if len(readings) > 1:
        raise BadInput(f"Two files were given as {kind}; leave one out.")
    return readings[0].lines if readings else None


def _spoken(reading: Reading, name: str) -> Reading:
    if not reading.lines:
        raise BadInput(" ".join([f"{name} holds no spoken words.", *reading.notes]))
    return reading


def _within_limit(reading: Reading) -> Reading:
    if (count := len(reading.lines)) > (limit := settings().max_lines):
        raise LimitExceeded(f"The text has {count:,} lines, more than the limit of {limit:,}.")
    return reading
