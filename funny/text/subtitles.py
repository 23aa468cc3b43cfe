"""Subtitle cues to lines: one line a cue, or one per speaker where it has several."""

import html
import re
from collections.abc import Iterable
from pathlib import Path

import pysubs2

from funny.core.errors import BadInput
from funny.core.records import Line
from funny.files.textfile import read_text
from funny.text.captions import display_name, names_speakers, split_speaker, spoken_text

Cue = tuple[float, float, str, str]  # start, end, speaker or "", text with ASS markup

_VOICE = re.compile(r"<v(?:\.[\w.-]+)? ([^<>]+)>")
_TAG = re.compile(r"</?(?:[ibusvc]|font|lang|ruby|rt|span)\b[^<>]*>|<\d[\d:.]+>", re.IGNORECASE)
_WORD_TIME = re.compile(r"<\d[\d:.]+>")
_TURN = re.compile(r"^(?:[-–—](?!-)|>>)\s*")
_TURN_IN_ROW = re.compile(r"(?<=[.?!]) (?=[-–—] ?[A-Z])")


def subtitle_format(text: str) -> str | None:
    """Go by content, since a file's ending is often wrong."""
    if re.search(r"^\s*Dialogue: ?(?:Marked=)?\d+,", text, re.MULTILINE):
        return "ssa" if "[v4 styles]" in text.lower() else "ass"
    if re.search(r"^\s*\d+:\d+:\d+[.,]\d+ *-+>", text, re.MULTILINE) and "WEBVTT" not in text[:999]:
        return "srt"
    return "vtt" if re.search(r"\d:\d+[.,]\d+ *-->", text) else None


def read_subtitles(path: Path) -> list[Line]:
    return parse_subtitles(read_text(path), path.name)


def parse_subtitles(text: str, name: str) -> list[Line]:
    kind = subtitle_format(text)
    if not kind:
        raise BadInput(f"{name} holds no subtitles in SRT, VTT or ASS form.")
    try:
        events = pysubs2.SSAFile.from_string(text, format_=kind, keep_html_tags=True)
    except (pysubs2.Pysubs2Error, ValueError, IndexError, KeyError) as error:
        raise BadInput(f"{name} is not valid {kind.upper()}: {error}.") from None
    if kind in ("srt", "vtt") and (bad := _unread_timing(text, kind)):
        raise BadInput(f"{name} has a cue time that cannot be read, in {bad}.")
    cues = [(e.start / 1000, e.end / 1000, e.name, e.text) for e in events if e.is_text]
    if kind == "vtt":  # A cue ends at a blank row; notes and the next cue's name come after it.
        cues = [(*cue[:3], cue[3].split(r"\N\N")[0]) for cue in cues]
    return lines_from_cues(_unrolled(cues) if _WORD_TIME.search(text) else cues)


def lines_from_cues(cues: Iterable[Cue]) -> list[Line]:
    # Styled ASS repeats a cue on several layers.
    rows = {(start, end, name, _rows(text)): None for start, end, name, text in cues}
    capitals_only = not names_speakers([row for *_, cue in rows for row in cue[:1]])
    lines = []
    for start, end, name, cue in sorted(rows, key=lambda cue: cue[0]):
        turns = _turns(cue, display_name(name) or None, capitals_only)
        start = max(0, start)
        pace = max(0, end - start) / max(1, sum(len(text) for _, text in turns))
        for speaker, text in turns:
            lines.append(Line(round(start, 3), round(start + pace * len(text), 3), text, speaker))
            start += pace * len(text)
    return sorted(lines, key=lambda line: line.start)


def _rows(text: str) -> tuple[str, ...]:
    plain = _VOICE.sub(r"\n<v \1>", pysubs2.SSAEvent(text=text).plaintext)
    rows = (part for row in plain.splitlines() for part in _TURN_IN_ROW.split(row))
    return tuple(filter(None, map(str.strip, rows)))


def _turns(
    rows: Iterable[str], name: str | None, capitals_only: bool
) -> list[tuple[str | None, str]]:
    turns: list[tuple[str | None, str]] = []
    for row in rows:
        voice = _VOICE.match(row)
        text, dashes = _TURN.subn("", " ".join(html.unescape(_TAG.sub("", row)).split()))
        speaker, text = split_speaker(text, capitals_only=capitals_only)
        speaker = display_name(html.unescape(voice[1])) if voice else speaker
        if speaker or dashes or not turns:
            turns.append((speaker or (None if turns else name), text))
        else:
            turns[-1] = (turns[-1][0], f"{turns[-1][1]} {text}")
    # A caption may have hidden the tag: "JOEY (singing): ...".
    cleaned = ((who, split_speaker(spoken_text(text), capitals_only=True)) for who, text in turns)
    return [(who or late, text) for who, (late, text) in cleaned if spoken_text(text)]


def _unrolled(cues: list[Cue]) -> list[Cue]:
    """Automatic captions roll: each cue opens with the last row of the one before."""
    unrolled, previous = [], ""
    for start, end, name, text in cues:
        rows = [row.strip() for row in _TAG.sub("", text).split(r"\N") if row.strip()]
        unrolled.append(
            (start, end, name, r"\N".join(rows[1:] if rows[:1] == [previous] else rows))
        )
        previous = rows[-1] if rows else previous
    return unrolled


def _unread_timing(text: str, kind: str) -> str | None:
    """The parser would silently join a cue with a broken time to the cue before it."""
    stamp = pysubs2.formats.get_format_class(kind).TIMESTAMP  # type: ignore[attr-defined]
    for number, row in enumerate(text.splitlines(), 1):
        if re.match(r"\s*\d+:\S+ *-->", row) and len(stamp.findall(row)) != 2:
            return f"line {number}: {row.strip()[:60]}"
    return None
