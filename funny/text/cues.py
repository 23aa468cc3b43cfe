"""Timed cues to lines: one line a cue, or one for each speaker where it has several."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from funny.core.records import Line
from funny.text.captions import display_name
from funny.text.labels import Label, doubtful_names, find_labels, stands_alone
from funny.text.reading import LeftOut, Unspoken
from funny.text.speech import BARE_CAPTION, speech_in

ROLLING_SHARE = 0.5  # of the cues, which open with the end of the cue before
MAX_ROLLED_ROWS = 4

_DASH = re.compile(r"^(?:[-–—](?![-\d])|>>+)\s*")
_ONE_BRACKET = re.compile(r"(?:[-–—] ?)?(?:\[[^\[\]]*+\]|\([^()]*+\))")
_DASH_IN_ROW = re.compile(r"(?<=[.?!\])]) (?=[-–—] ?[A-Z\[(])| (?=>>)")


@dataclass(frozen=True)
class Row:
    text: str
    speaker: str | None = None  # where the format itself names one


@dataclass(frozen=True)
class Cue:
    start: float
    end: float
    rows: tuple[Row, ...]


def lines_from_cues(cues: Sequence[Cue], left_out: LeftOut) -> list[Line]:
    lines: list[Line] = []
    for cue, turns in turns_in(cues, left_out):
        lines += spread(turns, cue.start, cue.end)
    return sorted(lines, key=lambda line: line.start)


def turns_in(cues: Sequence[Cue], left_out: LeftOut) -> Iterator[tuple[Cue, list[Row]]]:
    """Each cue with the spoken words of each of its speakers."""
    cues = [replace(cue, rows=tuple(_split_rows(cue))) for cue in cues]
    rows = [row for cue in cues for row in cue.rows]
    found = find_labels([_DASH.sub("", row.text) for row in rows])
    unvoiced = [label for row, label in zip(rows, found, strict=True) if not row.speaker]
    left_out.add(Unspoken.LABEL, *doubtful_names(unvoiced))
    labels = iter(found)
    in_capitals = 2 * sum(row.text.isupper() for row in rows) > len(rows)
    named, heard = [], set[str | None]()
    for cue in cues:
        turns = _turns(cue.rows, list(islice(labels, len(cue.rows))), in_capitals, left_out)
        spoken = (Row(speech_in(x.text, left_out, directed=True), x.speaker) for x in turns)
        said = [turn for turn in spoken if turn.text]
        named += [turn.speaker for turn in turns if turn.speaker]
        heard.update(turn.speaker for turn in said)
        yield cue, said
    left_out.add(Unspoken.NAME, *(name for name in named if name not in heard))


def spread(parts: Sequence[Row], start: float, end: float) -> Iterator[Line]:
    """Share the time among the parts by their lengths."""
    start = max(0, start)
    pace = max(0, end - start) / max(1, sum(len(part.text) for part in parts))
    for part in parts:
        end = start + pace * len(part.text)
        yield Line(round(start, 3), round(end, 3), part.text, part.speaker)
        start = end


def unrolled(cues: Sequence[Cue]) -> list[Cue]:
    """Automatic captions roll: each cue opens with the last rows of the one before."""
    cues = [cue for cue in cues if cue.rows]
    repeats = [_repeated_rows(before, cue) for before, cue in pairwise(cues)]
    # People repeat themselves too, but in cues of their own.
    adds = any(0 < count < len(cue.rows) for count, cue in zip(repeats, cues[1:], strict=True))
    if not adds or sum(map(bool, repeats)) < max(2, ROLLING_SHARE * len(repeats)):
        return cues
    return [replace(cue, rows=cue.rows[n:]) for cue, n in zip(cues, [0, *repeats], strict=True)]


def with_names_from_first_rows(cues: Sequence[Cue]) -> list[Cue]:
    """Meeting transcripts may open every cue with a row that holds only the speaker's name."""
    names = [cue.rows[0].text for cue in cues if len(cue.rows) > 1]
    counts = Counter(filter(stands_alone, names))
    if counts.total() < max(2, 0.9 * len(cues)):
        return list(cues)
    rests = [cue.rows[1].text for cue in cues if len(cue.rows) > 1]
    if len(counts) == len(names) and any(x.isupper() or x[:1].islower() for x in rests):
        return list(cues)
    return [
        replace(cue, rows=tuple(Row(row.text, cue.rows[0].text) for row in cue.rows[1:]))
        if len(cue.rows) > 1 and cue.rows[0].text in counts
        else cue
        for cue in cues
    ]


def _repeated_rows(before: Cue, cue: Cue) -> int:
    if cue.start - before.end > 0.5 and len(cue.rows) == 1:
        return 0
    most = min(len(before.rows), len(cue.rows), MAX_ROLLED_ROWS)
    return next((n for n in range(most, 0, -1) if before.rows[-n:] == cue.rows[:n]), 0)


def _split_rows(cue: Cue) -> Iterator[Row]:
    """Each dash opens a row, and a row of one bracket, which may hold a name, joins the next."""
    held = ""
    for row, below in zip(cue.rows, [*cue.rows[1:], None], strict=False):
        text = " ".join(f"{held} {row.text}".split())
        joins = below and not held and below.speaker == row.speaker and not _DASH.match(below.text)
        held = text if joins and _ONE_BRACKET.fullmatch(text) else ""
        if not held:
            for part in _DASH_IN_ROW.split(text):
                yield Row(part, row.speaker and display_name(row.speaker))


def _turns(
    rows: Sequence[Row], labels: Sequence[Label | None], in_capitals: bool, left_out: LeftOut
) -> list[Row]:
    turns: list[tuple[str | None, list[str]]] = []
    for place, (row, label) in enumerate(zip(rows, labels, strict=True)):
        text, dashes = _DASH.subn("", row.text)
        new_voice = place == 0 or row.speaker != rows[place - 1].speaker
        speaker = row.speaker if new_voice else None
        if label and (not row.speaker or label.name.casefold() == row.speaker.casefold()):
            left_out.add(Unspoken.CAPTION, label.remark)
            speaker, text = display_name(label.name), label.words
        elif not in_capitals and BARE_CAPTION.fullmatch(text):
            left_out.add(Unspoken.CAPTION, text)
            text = ""
        if speaker or dashes or new_voice:
            turns.append((speaker, []))
        turns[-1][1].append(text)
    return [Row(" ".join(parts), speaker) for speaker, parts in turns]
