"""Subtitles with speakers and laughs, and the laughs as Audacity labels."""

import html
from collections.abc import Iterator

from funny.core.records import Analysis

LAUGH = "[audience laughs]"
# SRT has no escapes, and players obey its tags, so the brackets become their look-alikes.
_SRT_MARKUP = str.maketrans("<>{}\\", "‹›｛｝＼")


def to_srt(analysis: Analysis) -> str:
    return "".join(
        f"{number}\n{_stamp(start, ',')} --> {_stamp(end, ',')}\n"
        f"{(f'{speaker.upper()}: {text}' if speaker else text).translate(_SRT_MARKUP)}\n\n"
        for number, (start, end, speaker, text) in enumerate(sorted(_cues(analysis)), 1)
    )


def to_vtt(analysis: Analysis) -> str:
    return "WEBVTT\n\n" + "".join(
        f"{_stamp(start, '.')} --> {_stamp(end, '.')}\n"
        f"{f'<v {html.escape(speaker, False)}>' if speaker else ''}{html.escape(text, False)}\n\n"
        for start, end, speaker, text in sorted(_cues(analysis))
    )


def to_audacity(analysis: Analysis) -> str:
    """In the form that `funny train-laughter` reads, once they are corrected."""
    return "".join(f"{laugh.start:.6f}\t{laugh.end:.6f}\tlaugh\n" for laugh in analysis.laughs)


def _cues(analysis: Analysis) -> Iterator[tuple[float, float, str, str]]:
    for m in analysis.moments:
        if m.text.strip():
            yield m.start, m.end, " ".join((m.speaker or "").split()), " ".join(m.text.split())
    for laugh in analysis.laughs:
        yield laugh.start, laugh.end, "", LAUGH


def _stamp(seconds: float, mark: str) -> str:
    whole, thousandths = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{mark}{thousandths:03}"
