"""Where each joke starts and ends: its set-up, its punchline, and the audience's answer."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from funny.core import intervals
from funny.core.records import Analysis, Moment

MAX_SET_UP_SECONDS = 30
BREAK_SECONDS = 4  # of neither words nor laughter: what follows is something new
CHUCKLE_SECONDS = 1  # A shorter laugh does not end a joke.
TAG_SECONDS = 2  # A lone sentence this soon after a laugh adds to the joke before it.
TALKED_OVER_SECONDS = 3  # So do words that start this long before the laugh has died down.
RESPONSE_DELAY_SECONDS = 3  # the longest wait for a laugh after its line
RESPONSE_GAP_SECONDS = 0.5  # Laughter and applause this close together are one response.
# How far before its punchline a line is surely part of the set-up.
CLOSE_SET_UP_LINES, CLOSE_SET_UP_SECONDS = 3, 10

_CARRIES_ON = re.compile(r"[a-z]|(And|But|Or|Then|Because|Plus|Also|Second|Third|Finally)\b")
_SENTENCE_BREAK = re.compile(r"[.?!…]\W*\s\w")


@dataclass(frozen=True)
class Joke:
    first: int  # the place in `Analysis.moments` where the set-up starts
    punchline: int  # the place of its last moment
    start: float
    end: float  # after the laughter and the applause


def find(analysis: Analysis) -> list[Joke]:
    """In order. A tag's set-up is the joke before it, so jokes can overlap."""
    return ending_on(analysis, punchlines(analysis))


def ending_on(analysis: Analysis, places: Iterable[int]) -> list[Joke]:
    """The joke that ends on each of these moments, whether or not it got a laugh."""
    finder = _Finder(analysis)
    return [finder.joke(place) for place in places]


def punchlines(analysis: Analysis) -> list[int]:
    """The moments that the audience answered; failing those, the peaks of the model's score.

    A peak must be in the top quarter of the clip's own scores, since a lecture's are all low.
    """
    moments = analysis.moments
    if answered := [place for place, moment in enumerate(moments) if response_seconds(moment)]:
        return answered
    places = [place for place, m in enumerate(moments) if m.speech] or list(range(len(moments)))
    if not places:
        return []
    scores = [moments[place].score for place in places]
    high = sorted(scores)[3 * (len(scores) - 1) // 4]
    neighbours = zip(places, [-1.0, *scores], scores, [*scores[1:], -1.0], strict=False)
    return [
        place
        for place, before, score, after in neighbours
        if score >= max(before, high) and score > after
    ]


def response_seconds(moment: Moment) -> float:
    return (moment.heard_laugh_seconds or 0) + (moment.heard_applause_seconds or 0)


def is_set_up(analysis: Analysis, place: int) -> bool:
    """Whether a laugh followed so closely, on a later line, that this line led up to it."""
    line = before = analysis.moments[place]
    for moment in analysis.moments[place + 1 : place + 1 + CLOSE_SET_UP_LINES]:
        if moment.start - before.end >= BREAK_SECONDS:
            return False
        if moment.start - line.end > CLOSE_SET_UP_SECONDS:
            return False
        if moment.heard_laugh_seconds:
            return True
        before = moment
    return False


class _Finder:
    def __init__(self, analysis: Analysis) -> None:
        self.moments = analysis.moments
        self.punchlines = set(punchlines(analysis))
        spans = [(laugh.start, laugh.end) for laugh in analysis.laughs]
        spans += [(burst.start, burst.end) for burst in analysis.applause]
        self.responses = intervals.join(spans, RESPONSE_GAP_SECONDS)

    def joke(self, punchline: int) -> Joke:
        first = self._first(punchline)
        return Joke(first, punchline, self.moments[first].start, self._end(punchline))

    def _end(self, place: int) -> float:
        moment = self.moments[place]
        until = moment.end
        if response_seconds(moment):
            until = max(until, moment.window_end + RESPONSE_DELAY_SECONDS)
        responses = intervals.touching(self.responses, moment.start, until)
        following = self.moments[place + 1 : place + 2]
        if len(responses) > 1 and following and response_seconds(following[0]):
            responses = [r for r in responses if r[0] < following[0].window_end] or responses
        return max([moment.end, *(end for _, end in responses)])

    def _first(self, punchline: int) -> int:
        """Back to where the joke opens. If that is too far, to the best opening within reach."""
        earliest = self.moments[punchline].start - MAX_SET_UP_SECONDS
        first = part_end = punchline
        while first > 0 and self._pause_before(first) < BREAK_SECONDS:
            if self.moments[first - 1].start < earliest:
                latest = self.moments[punchline].start - CLOSE_SET_UP_SECONDS
                places = [i for i in range(first, punchline) if self.moments[i].start <= latest]
                return max(places, key=self._fitness_to_open, default=first)
            if first - 1 in self.punchlines:
                if not self._leans_on_joke_before(first, part_end):
                    break
                part_end = first - 1
            first -= 1
        while first < punchline and not self.moments[first].speech:
            first += 1
        return first

    def _leans_on_joke_before(self, first: int, last: int) -> bool:
        opening = self.moments[first]
        if 0 < response_seconds(self.moments[first - 1]) < CHUCKLE_SECONDS:
            return True
        if _CARRIES_ON.match(opening.text):
            return True
        pause = self._pause_before(first)
        if first < last or _SENTENCE_BREAK.search(opening.text):  # It has a set-up of its own.
            return pause < -TALKED_OVER_SECONDS
        return pause < TAG_SECONDS

    def _fitness_to_open(self, place: int) -> tuple[bool, float]:
        moment = self.moments[place]
        is_fresh = moment.speech and not _CARRIES_ON.match(moment.text)
        return is_fresh, round(moment.start - self.moments[place - 1].end, 1)

    def _pause_before(self, place: int) -> float:
        return self.moments[place].start - self._end(place - 1)
