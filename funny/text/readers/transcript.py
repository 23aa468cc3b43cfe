"""Transcripts with a time for each passage: YouTube, Otter, Teams, Zoom, Rev and Whisper."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from funny.core.records import Line
from funny.text.cues import Cue, Row, spread, turns_in, with_names_from_first_rows
from funny.text.labels import could_be_name, find_labels, is_name, stands_alone
from funny.text.readers.stamps import PREPOSITION, STAMP, seconds
from funny.text.reading import LeftOut, Unspoken
from funny.text.turns import SECONDS_PER_WORD, sentences_of

SLOWEST = 1.5  # times the usual length, for a passage to be taken to last until the next one
MAX_PREAMBLE_ROWS = 30
MAX_CHAPTER_WORDS = 12
MAX_STEP_SECONDS = 120  # past the last usual stamp, for one in another form

_START, _NAME, _WORDS = rf"(?P<start>{STAMP})", r"(?P<name>\w[^:()\[\]]{0,50}?)", r"(?P<words>.*)"
_UNTIL = rf"(?: ?(?:-->|->|-|–) ?(?P<end>{STAMP}))?"
_REMARK = r"(?P<remark> \([^()\d]{1,30}\))?"
_SECONDS = r"\d{1,6}\.\d{1,3}"
_FORMS = [
    re.compile(form)
    for form in (
        rf"[\[(]{_START}{_UNTIL}[\])]:? ?(?:[-–] )?{_WORDS}",
        rf"\[(?P<start>{_SECONDS})s? ?--?> ?(?P<end>{_SECONDS})s?\] ?{_WORDS}",
        rf"{_START}{_UNTIL}(?:$|:? (?![AaPp]\.?[Mm]\b)(?:[-–|] )?{_WORDS})",
        rf"{_NAME}{_REMARK}:? [\[(]{_START}{_UNTIL}[\])]:? ?{_WORDS}",
        rf"{_NAME}{_REMARK}(?::| [-–|•·])? {_START}{_UNTIL}:?",
        rf"\[(?P<name>[^\[\]]{{1,50}})\] (?P<clock>){_START}",
    )
]
# Copying YouTube's panel also copies what a screen reader would say for each time.
_SPELLED_TIME = re.compile(r"(?:\d{1,2} (?:hour|minute|second)s?(?:, )?){1,3}")
_DATE = re.compile(r"\b(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]* \d|\d[/-]\d")
_SHORT_STAMP = re.compile(r" \d{1,2}:\d\d$")
_ROUND_TIME = re.compile(r"(?:0?[1-9]|1\d|2[0-3]):[0-5][05]:? ")
_NOTICE = re.compile(r"Transcribed by https?://\S+|.{1,50} (?:started|stopped) transcription")


@dataclass
class _Passage:
    start: float
    end: float | None
    speaker: str | None
    by_the_clock: bool
    form: tuple[re.Pattern[str], bool]  # and whether words follow a bare stamp
    remark: str
    rows: list[str] = field(default_factory=list)


def matches(text: str) -> bool:
    rows = _rows(text)
    found = [(place, passage) for place, passage in enumerate(_stamped(rows)) if passage]
    if not found or found[0][0] > MAX_PREAMBLE_ROWS:
        return False
    if _are_times_of_day(rows, found):
        return False
    if len(found) == 1:  # "5:30 is too early" is a sentence, and "John 3:16" is a verse.
        place, passage = found[0]
        if passage.speaker and passage.start >= 60 and _SHORT_STAMP.search(rows[place]):
            return False
        has_words = bool(passage.rows) or len(rows) > 1
        return place == 0 and has_words and not _is_bare(rows[0], passage)
    in_order = sum(a.start <= b.start for (_, a), (_, b) in pairwise(found))
    # A story may mention two times, but a transcript opens with one or is full of them.
    plenty = found[0][0] == 0 or len(found) >= 0.3 * len(rows) or found[0][1].start < 60
    return plenty and in_order >= 0.8 * (len(found) - 1)


def _are_times_of_day(rows: Sequence[str], found: Sequence[tuple[int, _Passage]]) -> bool:
    """As in a diary, "7:30 Wake up", or in answers, "Ben: 7:30", whose times are spoken."""
    if all(passage.speaker and not passage.rows for _, passage in found):
        stamped = {place for place, _ in found}
        labels = find_labels(rows)
        return all(
            place + 1 == len(rows) or place + 1 in stamped or labels[place + 1] for place in stamped
        )
    spread_out = any(b.start - a.start >= 30 for (_, a), (_, b) in pairwise(found))
    return spread_out and all(
        _is_bare(rows[place], passage) and _ROUND_TIME.match(rows[place])
        for place, passage in found
    )


def read(text: str, left_out: LeftOut) -> list[Line]:
    preamble, passages = _passages(_rows(text), left_out)
    _take_names_above(preamble, passages)
    chapters = _take_chapters(preamble, passages)
    first = passages[0]
    if first.start and first.end is None and not first.by_the_clock:
        said = [row for row in preamble if row[-1] in ".?!"]  # before the first stamp
        preamble = [row for row in preamble if row[-1] not in ".?!"]
        if said:
            passages.insert(0, replace(first, start=0, speaker=None, remark="", rows=said))
    left_out.add(Unspoken.HEADING, *preamble, *chapters)
    left_out.add(Unspoken.CAPTION, *(passage.remark for passage in passages))
    origin = passages[0].start if passages[0].by_the_clock else 0
    cues = [
        Cue(
            passage.start - origin,
            -1 if passage.end is None else passage.end - origin,
            tuple(Row(row, passage.speaker) for row in passage.rows or [""]),
        )
        for passage in sorted(passages, key=lambda passage: passage.start)
    ]
    if not any(passage.speaker for passage in passages):
        cues = with_names_from_first_rows(cues)
    return sorted(_lines(cues, left_out), key=lambda line: line.start)


def _lines(cues: Sequence[Cue], left_out: LeftOut) -> Iterator[Line]:
    """Passages with one time share it. Without an end, they last as long as their words need."""
    groups = [list(x) for _, x in groupby(turns_in(cues, left_out), lambda pair: pair[0].start)]
    starts = [group[0][0].start for group in groups]
    for group, start, following in zip(groups, starts, [*starts[1:], None], strict=True):
        turns = [turn for _, turns in group for turn in turns]
        parts = [Row(part, turn.speaker) for turn in turns for part in sentences_of(turn.text)]
        end = max(cue.end for cue, _ in group)
        if end < start:
            needed = SECONDS_PER_WORD * sum(len(part.text.split()) for part in parts)
            runs_on = following is not None and following - start <= SLOWEST * needed
            end = following if following is not None and runs_on else start + needed
        yield from spread(parts, start, end)


def _rows(text: str) -> list[str]:
    rows = (" ".join(row.split()) for row in text.splitlines())
    return [_unglued(row) for row in rows if row]


def _unglued(row: str) -> str:
    """The row "0:044 seconds" is "0:04" and "4 seconds"."""
    stamp = re.match(r"\d{1,2}(?::\d\d){1,2}(?=\d)", row)
    spelled = stamp and _SPELLED_TIME.match(row, stamp.end())
    return f"{stamp[0]} {row[spelled.end() :]}".strip() if stamp and spelled else row


def _passage(row: str) -> _Passage | None:
    for form in _FORMS:
        if match := form.fullmatch(row):
            found = match.groupdict()
            name = found.get("name")
            if name and _DATE.search(name):
                continue
            if name and not _is_speaker(name):
                continue
            end = seconds(found["end"]) if found.get("end") else None
            words = [found["words"]] if found.get("words") else []
            style, remark = (form, row[0].isdigit() and bool(words)), found.get("remark") or ""
            return _Passage(
                seconds(found["start"]), end, name, "clock" in found, style, remark, words
            )
    return None


def _is_speaker(name: str) -> bool:
    """Meeting apps show a name as its owner typed it, perhaps as "ana lopez"."""
    words = name.split()
    is_typed = len(words) == 2 and name.islower() and not PREPOSITION.search(name)
    return is_name(name) or ((len(words) == 1 or is_typed) and could_be_name(name))


def _is_bare(row: str, passage: _Passage) -> bool:
    return row[0].isdigit() and bool(passage.rows) and passage.end is None


def _stamped(rows: Sequence[str]) -> list[_Passage | None]:
    """A time in an unusual form is speech, unless it fits between its neighbours."""
    found = [_passage(row) for row in rows]
    forms = Counter(passage.form for passage in found if passage)
    usual = max(forms, key=forms.__getitem__, default=None)
    starts = [passage.start for passage in found if passage and passage.form == usual]
    bounds = [0, *starts, max(starts, default=0) + MAX_STEP_SECONDS]
    passed = 0
    for place, passage in enumerate(found):
        if passage and passage.form == usual:
            passed += 1
        elif passage and not bounds[passed] <= passage.start <= bounds[passed + 1]:
            found[place] = None
    return found


def _passages(rows: Sequence[str], left_out: LeftOut) -> tuple[list[str], list[_Passage]]:
    """The rows above the first stamp, and the passages."""
    preamble: list[str] = []
    passages: list[_Passage] = []
    for row, passage in zip(rows, _stamped(rows), strict=True):
        if passage:
            passages.append(passage)
        elif _NOTICE.fullmatch(row) or (passages and _spells(row, passages[-1])):
            left_out.add(Unspoken.NOTICE, row)
        else:
            (passages[-1].rows if passages else preamble).append(row)
    return preamble, passages


def _spells(row: str, passage: _Passage) -> bool:
    if passage.rows or not _SPELLED_TIME.fullmatch(row):
        return False
    units = {"h": 3600, "m": 60, "s": 1}
    return passage.start == sum(int(n) * units[u] for n, u in re.findall(r"(\d+) (\w)", row))


def _take_names_above(preamble: list[str], passages: Sequence[_Passage]) -> None:
    """Teams puts each name on the row above its time."""
    above = [preamble, *(passage.rows for passage in passages[:-1])]
    if len(passages) > 1 and all(rows and stands_alone(rows[-1]) for rows in above):
        for rows, passage in zip(above, passages, strict=True):
            passage.speaker = passage.speaker or rows.pop()


def _take_chapters(preamble: Sequence[str], passages: Sequence[_Passage]) -> list[str]:
    """YouTube gives each time one row. A chapter's title is a second, and the first is on top."""
    longer = [passage for passage in passages if len(passage.rows) > 1]
    is_plain = all(passage.end is None and not passage.speaker for passage in passages)
    if not preamble or not is_plain or 3 * len(longer) > len(passages) or passages[-1] in longer:
        return []
    if not all(len(passage.rows) == 2 and _is_chapter(passage.rows[1]) for passage in longer):
        return []
    return [passage.rows.pop() for passage in longer]


def _is_chapter(row: str) -> bool:
    return len(row.split()) <= MAX_CHAPTER_WORDS and not row[0].islower() and row[-1] not in ".,"
