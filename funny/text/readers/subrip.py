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
    rf"(?:\d{{1,6}} +)?{_TIME}(?:\s*+(?:[-–—]++ ?>|→)\s*+|,(?=\d+:\d+:)){_TIME}"
    r"(?:\s++(?:[a-z]++|[XY][12]):\S++)*+(?:\s++(?P<words>.*))?"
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
    if text.lstrip().startswith("WEBVTT"):
        return True
    return any(_TIMING.fullmatch(row.strip()) for row in text.splitlines() if ":" in row)


def read(text: str, name: str, left_out: LeftOut) -> list[Cue]:
    is_vtt = text.lstrip().startswith("WEBVTT")
    timings: list[re.Match[str]] = []
    bodies: list[list[str]] = [[]]
    expected = 1  # the next cue's number
    for number, row in enumerate(map(str.strip, text.splitlines()), 1):
        if timing := _TIMING.fullmatch(row):
            expected = _drop_identifier(bodies[-1], is_vtt, expected, left_out) + 1
            timings.append(timing)
            bodies.append([timing["words"]] if timing["words"] else [])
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


def _drop_identifier(body: list[str], is_vtt: bool, expected: int, left_out: LeftOut) -> int:
    """Take the next cue's number or name from the end of the rows above its times.

    Returns its number, or else the expected one.
    """
    place = max((place for place, row in enumerate(body) if row), default=None)
    if place is None:
        return expected
    last, directly_above = body[place], place == len(body) - 1
    after_blank = place > 0 and not body[place - 1]
    is_first = expected == 1 and place == 0
    is_number = last.isdecimal() and len(last) < 10
    if is_number and directly_above and (after_blank or expected == int(last) or is_first):
        del body[place:]
        return int(last)
    if is_number and after_blank and not is_vtt and int(last) == expected:
        del body[place:]
    elif is_vtt and directly_above and after_blank:
        if last.isalpha() or " " in last:
            left_out.add(Unspoken.COMMENT, last)
        body.pop()
    return expected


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
