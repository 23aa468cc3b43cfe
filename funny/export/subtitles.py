"""Subtitles with speakers and laughs, and the laughs as Audacity labels."""

import html
import textwrap
from collections.abc import Callable, Iterator

from pysubs2 import SSAEvent, SSAFile

from funny.core import unfinished
from funny.core.records import Analysis, Moment
from funny.export import cues

LAUGH, APPLAUSE = "[audience laughs]", "[applause]"
ROW_CHARACTERS, ROWS = 42, 2  # what broadcasters allow a cue
WARNING_SECONDS = 5
# SRT has no escapes, and players obey its tags, so the brackets become their look-alikes.
_SRT_MARKUP = str.maketrans("<>{}\\", "‹›｛｝＼")
# pysubs2 would read these two as the start of an ASS tag.
_ASS_MARKUP = str.maketrans({"{": "&#123;", "\\": "&#92;"})

_Cue = tuple[float, float, str, str]  # start, end, speaker, rows of text


def to_srt(analysis: Analysis) -> str:
    def caption(speaker: str, text: str) -> str:
        return (_label(speaker) + text).translate(_SRT_MARKUP)

    return _written(analysis, "srt", caption)


def to_vtt(analysis: Analysis) -> str:
    def caption(speaker: str, text: str) -> str:
        voice = f"<v {html.escape(speaker, False)}>" if speaker else ""
        return (voice + html.escape(text, False)).translate(_ASS_MARKUP)

    return _written(analysis, "vtt", caption)


def to_audacity(analysis: Analysis) -> str:
    """In the form that `funny train-laughter` reads, once they are corrected."""
    return "".join(f"{laugh.start:.6f}\t{laugh.end:.6f}\tlaugh\n" for laugh in analysis.laughs)


def _label(speaker: str) -> str:
    return f"{speaker.upper()}: " if speaker else ""


def _rows(speaker: str, text: str, width: int = ROW_CHARACTERS) -> list[str]:
    """The first leaves room for the speaker's name, and has a word even after a long one."""
    indent = " " * min(len(_label(speaker)), ROW_CHARACTERS // 2)
    rows = textwrap.wrap(
        text, width, initial_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return [row.lstrip() for row in rows]


def _balanced(speaker: str, text: str) -> str:
    """On as few rows as it needs, of about equal length."""
    count = len(_rows(speaker, text))
    widths = range(min(ROW_CHARACTERS, len(text) // count + 1), ROW_CHARACTERS + 1)
    tries = (_rows(speaker, text, width) for width in widths)
    return "\n".join(next(rows for rows in tries if len(rows) <= count))


def _spoken_cues(moment: Moment) -> Iterator[_Cue]:
    """The first starts with the line, and the last ends with it."""
    speaker = " ".join((moment.speaker or "").split())
    pieces = cues.split(cues.timed_words(moment), lambda text: len(_rows(speaker, text)) <= ROWS)
    if not pieces:
        return
    starts = [moment.start, *(piece[0].start for piece in pieces[1:])]
    for piece, start, end in zip(pieces, starts, [*starts[1:], moment.end], strict=True):
        end = min(end, start + cues.MAX_SECONDS)
        yield start, max(start, end), speaker, _balanced(speaker, cues.text_of(piece))


def _cues(analysis: Analysis) -> Iterator[_Cue]:
    if note := unfinished.note_of(analysis):
        yield 0, WARNING_SECONDS, "", _balanced("", f"[{note}]")
    for moment in analysis.moments:
        yield from _spoken_cues(moment)
    for laugh in analysis.laughs:
        yield laugh.start, laugh.end, "", LAUGH
    for burst in analysis.applause:
        yield burst.start, burst.end, "", APPLAUSE


def _written(analysis: Analysis, form: str, caption: Callable[[str, str], str]) -> str:
    file = SSAFile()
    for start, end, speaker, text in sorted(_cues(analysis), key=lambda cue: cue[0]):
        rows = caption(speaker, text).replace("\n", r"\N")
        file.append(SSAEvent(round(start * 1000), round(end * 1000), rows))
    return file.to_string(form)
