"""Subtitle files to lines."""

from pathlib import Path

from funny.core.errors import BadInput
from funny.core.records import Line
from funny.files.textfile import read_text
from funny.text.cues import lines_from_cues
from funny.text.readers import subrip, substation, transcript
from funny.text.reading import LeftOut


def matches(text: str) -> bool:
    return substation.matches(text) or subrip.matches(text)


def read_subtitles(path: Path, left_out: LeftOut | None = None) -> list[Line]:
    return parse_subtitles(read_text(path), path.name, left_out)


def parse_subtitles(text: str, name: str, left_out: LeftOut | None = None) -> list[Line]:
    """A transcript with times will do as subtitles."""
    left_out = left_out or LeftOut()
    for reader in (substation, subrip):
        if reader.matches(text):
            return lines_from_cues(reader.read(text, name, left_out), left_out)
    if transcript.matches(text):
        return transcript.read(text, left_out)
    raise BadInput(f"{name} holds no subtitles in SRT, VTT, SBV or ASS form, and no timed words.")
