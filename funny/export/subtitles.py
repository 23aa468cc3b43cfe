"""Subtitles with speakers and laughs, and the laughs as Audacity labels."""

import html
from collections.abc import Callable, Iterator

from pysubs2 import SSAEvent, SSAFile

from funny.core.records import Analysis

LAUGH = "[audience laughs]"
# SRT has no escapes, and players obey its tags, so the brackets become their look-alikes.
_SRT_MARKUP = str.maketrans("<>{}\\", "‹›｛｝＼")
# pysubs2 would read these two as the start of an ASS tag.
_ASS_MARKUP = str.maketrans({"{": "&#123;", "\\": "&#92;"})


def to_srt(analysis: Analysis) -> str:
    def caption(speaker: str, text: str) -> str:
        return (f"{speaker.upper()}: {text}" if speaker else text).translate(_SRT_MARKUP)

    return _written(analysis, "srt", caption)


def to_vtt(analysis: Analysis) -> str:
    def caption(speaker: str, text: str) -> str:
        voice = f"<v {html.escape(speaker, False)}>" if speaker else ""
        return (voice + html.escape(text, False)).translate(_ASS_MARKUP)

    return _written(analysis, "vtt", caption)


def to_audacity(analysis: Analysis) -> str:
    """In the form that `funny train-laughter` reads, once they are corrected."""
    return "".join(f"{laugh.start:.6f}\t{laugh.end:.6f}\tlaugh\n" for laugh in analysis.laughs)


def _cues(analysis: Analysis) -> Iterator[tuple[float, float, str, str]]:
    for m in analysis.moments:
        if m.text.strip():
            yield m.start, m.end, " ".join((m.speaker or "").split()), " ".join(m.text.split())
    for laugh in analysis.laughs:
        yield laugh.start, laugh.end, "", LAUGH


def _written(analysis: Analysis, form: str, caption: Callable[[str, str], str]) -> str:
    file = SSAFile()
    for start, end, speaker, text in sorted(_cues(analysis)):
        file.append(SSAEvent(round(start * 1000), round(end * 1000), caption(speaker, text)))
    return file.to_string(form)
