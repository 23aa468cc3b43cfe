"""The same jokes on several nights, and how each did on each."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from funny.core import jokes, summary, unfinished
from funny.core.errors import BadInput, LimitExceeded
from funny.core.records import Analysis
from funny.core.retelling import Match, Night, is_filler, words_of
from funny.core.set_report import Summary, summary_of

MAX_NIGHTS = 30
ASIDE_WORDS, ASIDE_SECONDS = 3, 1  # "You know?" straight after a line belongs to that line.
# A line that goes on after a joke has moved on from it if it adds this much that the other night
# also says, or this much of anything.
KNOWN_SEQUEL_WEIGHT, NEW_SEQUEL_WEIGHT = 3, 6

_COURTESIES = frozenset(
    """all and are been bye cheers evening everybody everyone folks gentlemen good goodnight great
    guys have hello hi ladies much night oh okay right so thank thanks very welcome
    you""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class ComparedJoke:
    """Each tuple has one entry for each night, and None where the joke was not told."""

    text: str  # the punchline, on the first night that it got a laugh
    set_up: str  # the line before it on that night
    laugh_seconds: tuple[float | None, ...]
    starts: tuple[float | None, ...]  # when the punchline starts
    places: tuple[int | None, ...]  # of its last line, in that night's `moments`
    texts: tuple[str | None, ...]  # as it was worded that night


@dataclass(frozen=True)
class Comparison:
    files: tuple[str, ...]
    summaries: tuple[Summary, ...]
    jokes: tuple[ComparedJoke, ...]  # in the first night's order, then those new to each later one
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def check_count(nights: int) -> None:
    if nights < 2:
        raise BadInput("Give two or more recordings or saved analyses to compare.")
    if nights > MAX_NIGHTS:
        raise LimitExceeded(f"At most {MAX_NIGHTS} recordings can be compared at once.")


def compare(analyses: Sequence[Analysis]) -> Comparison:
    """A joke is a line that got a laugh on any night, or one that the model expected to."""
    check_count(len(analyses))
    shows = [_Show(analysis) for analysis in analyses]
    rows = _rows(shows, _Show.laughed_at)
    rows += [row for row in _rows(shows, _Show.expected) if not row.is_set_up(shows)]
    rows.sort(key=lambda row: min((night, told.place) for night, told in row.tellings.items()))
    return Comparison(
        files=tuple(analysis.file for analysis in analyses),
        summaries=tuple(summary_of(analysis) for analysis in analyses),
        jokes=tuple(row.joke(len(shows)) for row in rows),
        notes=tuple(note for analysis in analyses if (note := _caveat(analysis))),
    )


@dataclass
class _Line:
    place: int  # in the analysis's moments
    words: list[str]
    laugh_seconds: float


@dataclass(frozen=True)
class _Telling:
    place: int
    start: float
    text: str
    laugh_seconds: float


class _Show:
    """One night, and which of its lines already belong to a joke."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.lines = _lines(analysis)
        self.night = Night([line.words for line in self.lines])
        self.taken: set[int] = set()  # lines whose laugh a joke has
        self.taken_words: set[int] = set()
        self.rows: dict[int, _Row] = {}  # of the jokes that were first found here, by line

    def laughed_at(self) -> list[int]:
        return [number for number, line in enumerate(self.lines) if line.laugh_seconds]

    def expected(self) -> list[int]:
        moments = [self.analysis.moments[line.place] for line in self.lines]
        return [number for number, moment in enumerate(moments) if moment.score >= summary.LIKELY]

    def is_free_joke(self, number: int) -> bool:
        return number not in self.taken and not _is_courtesy(self.text(number))

    def text(self, number: int) -> str:
        return self.analysis.moments[self.lines[number].place].text if number >= 0 else ""

    def take_line(self, number: int) -> _Telling:
        starts = self.night.line_starts
        self.taken_words.update(range(starts[number], starts[number + 1]))
        return self._telling(number, number, credited=[number])

    def take_match(self, match: Match, source: Night) -> _Telling | None:
        """None if another joke has these words."""
        night, words = self.night, range(match.first, match.last + 1)
        if 2 * len(self.taken_words.intersection(words)) > len(words):
            return None
        self.taken_words.update(words)
        first, last = night.line_of[match.first], night.line_of[match.last]
        starts = night.line_starts
        # A stray word in a neighbouring line is a coincidence.
        starts_late, ends_early = match.first > starts[first], match.last + 1 < starts[last + 1]
        if first < last and starts_late and night.substance_of(match.first, starts[first + 1]) < 1:
            first += 1
        if first < last and ends_early and night.substance_of(starts[last], match.last + 1) < 1:
            last -= 1
        goes_on = self.moves_on(range(match.last + 1, starts[last + 1]), source)
        return self._telling(first, last, credited=range(first, last if goes_on else last + 1))

    def moves_on(self, sequel: range, source: Night) -> bool:
        """Whether these words, which follow a joke in its line, have the laugh to themselves."""
        weight = self.night.substance_of(sequel.start, sequel.stop)
        if weight >= NEW_SEQUEL_WEIGHT:
            return True
        return weight >= KNOWN_SEQUEL_WEIGHT and source.has(
            self.night.words[sequel.start : sequel.stop]
        )

    def _telling(self, first: int, last: int, credited: Sequence[int]) -> _Telling:
        seconds = sum(self.lines[n].laugh_seconds for n in credited if n not in self.taken)
        self.taken.update(credited)
        return _Telling(
            place=self.lines[last].place,
            start=self.analysis.moments[self.lines[first].place].start,
            text=" ".join(self.text(number) for number in range(first, last + 1)),
            laugh_seconds=round(float(seconds), 2),
        )


@dataclass
class _Row:
    text: str
    set_up: str
    tellings: dict[int, _Telling]  # by night

    def is_set_up(self, shows: Sequence[_Show]) -> bool:
        return any(
            jokes.is_set_up(shows[night].analysis, told.place)
            for night, told in self.tellings.items()
        )

    def joke(self, nights: int) -> ComparedJoke:
        tellings = [self.tellings.get(night) for night in range(nights)]
        return ComparedJoke(
            self.text,
            self.set_up,
            laugh_seconds=tuple(told.laugh_seconds if told else None for told in tellings),
            starts=tuple(told.start if told else None for told in tellings),
            places=tuple(told.place if told else None for told in tellings),
            texts=tuple(told.text if told else None for told in tellings),
        )


def _rows(shows: Sequence[_Show], candidates: Callable[[_Show], list[int]]) -> list[_Row]:
    """A row for each candidate line that no joke has yet, with its tellings on the other nights."""
    found: list[_Row] = []
    for night, show in enumerate(shows):
        for line in filter(show.is_free_joke, candidates(show)):
            if row := _longer_telling(night, line, shows):
                row.tellings[night] = show.take_line(line)
        rows = {
            line: _Row(show.text(line), show.text(line - 1), {night: show.take_line(line)})
            for line in candidates(show)
            if show.is_free_joke(line)
        }
        for other_night, other in enumerate(shows):
            if other is not show:
                for line, told in _retold(show, list(rows), other).items():
                    rows[line].tellings[other_night] = told
        show.rows |= rows
        found += rows.values()
    return found


def _longer_telling(night: int, line: int, shows: Sequence[_Show]) -> _Row | None:
    """The row of a line that holds this one among other words, and so was not found here."""
    source = shows[night].night
    for other in shows[:night]:
        for match in source.retellings(line, other.night):
            last = other.night.line_of[match.last]
            row = other.rows.get(last)
            sequel = range(match.last + 1, other.night.line_starts[last + 1])
            if row and night not in row.tellings and not other.moves_on(sequel, source):
                return row
    return None


def _retold(show: _Show, lines: list[int], other: _Show) -> dict[int, _Telling]:
    """The best matches choose first, and no words serve two jokes."""
    matches = [(line, m) for line in lines for m in show.night.retellings(line, other.night)]
    matches.sort(key=lambda found: (-found[1].quality, -found[0], -found[1].last))
    tellings: dict[int, _Telling] = {}
    for line, match in matches:
        if line not in tellings and (told := other.take_match(match, show.night)):
            tellings[line] = told
    return tellings


def _lines(analysis: Analysis) -> list[_Line]:
    lines: list[_Line] = []
    for place, moment in enumerate(analysis.moments):
        if not (words := words_of(moment.text)):
            continue
        seconds = moment.heard_laugh_seconds or 0.0
        if lines and len(words) <= ASIDE_WORDS and all(map(is_filler, words)):
            before = analysis.moments[lines[-1].place]
            is_answer = moment.speaker != before.speaker or before.text.endswith("?")
            if not is_answer and moment.start - before.end < ASIDE_SECONDS:
                lines[-1].laugh_seconds += seconds
                continue
        lines.append(_Line(place, words, seconds))
    return lines


def _is_courtesy(text: str) -> bool:
    """Thanks and greetings, also to a town or a person by name."""
    words = words_of(text)
    if words[0] in ("thank", "thanks"):
        words = words_of(" ".join(word for word in text.split() if not word.istitle()))
    return _COURTESIES.issuperset(words)


def _caveat(analysis: Analysis) -> str | None:
    if note := unfinished.note_of(analysis):
        return f"{analysis.file}: {note}"
    if not any(moment.speech for moment in analysis.moments):
        return f"{analysis.file} has no words to match jokes by."
    if not analysis.has_audience:
        return f"No audience was heard in {analysis.file}, so every joke in it reads 0."
    return None
