"""Which stretches of a recording go into a reel, or into separate clips."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from funny.core import intervals, jokes
from funny.core.errors import BadInput, LimitExceeded
from funny.core.intervals import Span
from funny.core.jokes import Joke
from funny.core.records import Analysis

JOKES = 5  # unless others are asked for
LEAD_SECONDS, TAIL_SECONDS = 0.25, 0.4
SHORTEST_CUT_SECONDS = 1  # A reel plays through a shorter gap, since a cut would look like a fault.
MAX_SECONDS = 30 * 60  # of one export
MAX_JOKES = 200


@dataclass(frozen=True)
class Selection:
    """With neither field, the five best jokes."""

    lines: tuple[int, ...] = ()  # places in `moments`: take the joke that ends on each
    seconds: float | None = None  # take the best jokes that fit, of `lines` if those are given

    def __post_init__(self) -> None:
        if self.seconds is not None and not self.seconds > 0:
            raise BadInput("The total length must be more than 0 seconds.")
        if (self.seconds or 0) > MAX_SECONDS or len(self.lines) > MAX_JOKES:
            raise _too_much()


def lines_of(analysis: Analysis, numbers: Sequence[int]) -> tuple[int, ...]:
    """The punchlines of the jokes with these numbers, which count from 1."""
    places = jokes.punchlines(analysis)
    for number in numbers:
        if not 1 <= number <= len(places):
            raise BadInput(f"There is no joke {number}; `funny jokes` lists {len(places)}.")
    return tuple(places[number - 1] for number in numbers)


def spans(analysis: Analysis, selection: Selection, *, separate: bool = False) -> list[Span]:
    """In the recording's order. The best jokes have the longest answer, or else the top score."""
    moments = analysis.moments
    if not all(0 <= place < len(moments) for place in selection.lines):
        raise BadInput("One of the chosen lines is not in this clip.")
    places = selection.lines or jokes.punchlines(analysis)
    places = [place for place in places if moments[place].start < analysis.duration]
    if not places:
        raise BadInput("The recording has no scored moment to make a clip of.")
    places.sort(key=lambda i: (-jokes.response_seconds(moments[i]), -moments[i].score))
    if selection.seconds is None and not selection.lines:
        places = places[:JOKES]
    chosen = jokes.ending_on(analysis, places)
    if selection.seconds is not None:
        chosen = _fitting(analysis, chosen, selection.seconds, separate)
    found = _arranged(analysis, chosen, separate)
    if intervals.total(found) > MAX_SECONDS:
        raise _too_much()
    return found


def _fitting(
    analysis: Analysis, best_first: Sequence[Joke], seconds: float, separate: bool
) -> list[Joke]:
    """A joke goes in whole or not at all."""
    chosen: list[Joke] = []
    for joke in best_first:
        if len(chosen) == MAX_JOKES:
            break
        if intervals.total(_arranged(analysis, [*chosen, joke], separate)) <= seconds:
            chosen.append(joke)
    if not chosen:
        shortest = min(intervals.total([_padded(analysis, joke)]) for joke in best_first)
        raise BadInput(
            f"No whole joke fits in {seconds:g} s; the shortest takes {math.ceil(shortest)} s."
        )
    return chosen


def _arranged(analysis: Analysis, chosen: Sequence[Joke], separate: bool) -> list[Span]:
    """Jokes that share a line, as a joke and its tag do, make one clip."""
    found: list[Span] = []
    last_line = -1
    for joke in sorted(chosen, key=lambda joke: joke.first):
        start, end = _padded(analysis, joke)
        if joke.first <= last_line:
            found[-1] = found[-1][0], max(end, found[-1][1])
        else:
            found.append((start, end))
        last_line = max(last_line, joke.punchline)
    return found if separate else intervals.join(found, SHORTEST_CUT_SECONDS)


def _padded(analysis: Analysis, joke: Joke) -> Span:
    """The tail stops short of the next line's first word."""
    following = analysis.moments[joke.punchline + 1 : joke.punchline + 2]
    end = min([joke.end + TAIL_SECONDS, *(moment.start for moment in following if moment.speech)])
    end = min(analysis.duration, max(end, joke.end))
    return round(max(0, joke.start - LEAD_SECONDS), 3), round(end, 3)


def _too_much() -> LimitExceeded:
    return LimitExceeded(
        f"One export can hold at most {MAX_JOKES} jokes and {MAX_SECONDS // 60} minutes."
    )
