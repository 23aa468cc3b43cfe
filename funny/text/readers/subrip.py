"""SRT, WebVTT and SBV, in which a row of two times stands above each cue's words.

pysubs2 is not used to read these: it loses a last row that is a number and whatever stands in
braces, and takes a time without milliseconds for words.
"""

import html
import re
from collections.abc import Iterator
from itertools import groupby

from funny.core.errors import BadInput
from funny.text.cues import Cue, Row, unrolled, with_names_from_first_rows
from funny.text.readers.stamps import STAMP, seconds
from funny.text.reading import LeftOut, Unspoken

_TIME = rf"(-?)({STAMP}(?::\d{{1,3}})?)"
_TIMING = re.compile(
    rf"(?:\d{{1,6}} +)?{_TIME}(?:\s*+(?:[-–—]++ ?>|→)\s*+|,(?=\d+:\d+:)){_TIME}(?:\s++\w++:\S++)*+"
)
_BROKEN_TIMING = re.compile(r"\d++:\S*+\s*+-->|\d++:[^\s>]{1,20}-->")
_NOT_A_CUE = re.compile(r"(?:NOTE|STYLE|REGION|WEBVTT)(?:\s|$)")
_HEADER = re.compile(r"WEBVTT|Kind:|Language:|X-TIMESTAMP-MAP|\d+$")
_VOICE = re.compile(r"<v(?:\.[\w.-]++)?\s([^<>]++)>")
_MARKUP = re.compile(
    r"</?(?:[ibusvc]|font|lang|ruby|rt|span|em|strong)(?:\.[\w.-]*+| [\w-]+=[^<>]*+)?>"
    r"|<lang [\w-]++>|<\d[\d:.]++>|\{\\[^{}]*+\}|\{/?[ibu]\}|\{y:[ibu]\}",
    re.IGNORECASE,
)
_BREAK = re.compile(r"<br ?/?>|\[br\]")


def matches(text: str) -> bool:
    return any(_TIMING.fullmatch(row.strip()) for row in text.splitlines() if ":" in row)


def read(text: str, name: str, left_out: LeftOut) -> list[Cue]:
    is_vtt = text.lstrip().startswith("WEBVTT")
    timings: list[re.Match[str]] = []
    bodies: list[list[str]] = [[]]
    for number, row in enumerate(map(str.strip, text.splitlines()), 1):
        if timing := _TIMING.fullmatch(row):
            _drop_identifier(bodies[-1], is_vtt, len(timings) + 1, left_out)
            timings.append(timing)
            bodies.append([])
        elif _BROKEN_TIMING.match(row):
            raise BadInput(
                f"{name} has a cue time that cannot be read, in line {number}: {row[:60]}."
            )
        else:
            bodies[-1].append(row)
    left_out.add(Unspoken.HEADING, *(row for row in bodies[0] if not _HEADER.match(row)))
    cues = []
    for timing, body in zip(timings, bodies[1:], strict=True):
        start, end = (0 if timing[n] else seconds(timing[n + 1]) for n in (1, 3))
        cues.append(Cue(start, end, tuple(_rows(body, is_vtt, left_out))))
    return with_names_from_first_rows(unrolled(sorted(cues, key=lambda cue: cue.start)))


def _drop_identifier(body: list[str], is_vtt: bool, expected: int, left_out: LeftOut) -> None:
    """Take the next cue's number or name from the end of the rows above its times."""
    filled = [place for place, row in enumerate(body) if row]
    if not filled:
        return
    last = body[filled[-1]]
    after_blank = filled[-1] == 0 or not body[filled[-1] - 1]
    directly_above = filled[-1] == len(body) - 1
    if last == str(expected) and (directly_above or (after_blank and not is_vtt)):
        del body[filled[-1] :]
    elif directly_above and after_blank and filled[-1] > 0 and (is_vtt or last.isdecimal()):
        if last.isalpha() or " " in last:
            left_out.add(Unspoken.COMMENT, last)
        body.pop()


def _rows(body: list[str], is_vtt: bool, left_out: LeftOut) -> Iterator[Row]:
    speaker = None
    for place, (_, group) in enumerate(groupby(body, bool)):
        block = "\n".join(group)
        if is_vtt and place > 0 and _NOT_A_CUE.match(block):
            left_out.add(Unspoken.COMMENT, block)
            continue
        for place, part in enumerate(_VOICE.split(block)):
            if place % 2:
                speaker = html.unescape(part).strip()
                continue
            plain = _BREAK.sub("\n", _MARKUP.sub("", part))
            if plain.count("\\") == plain.count(r"\N"):  # a break left over from ASS, not a path
                plain = plain.replace(r"\N", "\n")
            for row in plain.splitlines():
                if row := " ".join(_unescaped(row).split()):
                    yield Row(row, speaker)


def _unescaped(row: str) -> str:
    """Only whole entities, so that "this&not that" keeps its words."""
    return re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), row)
