"""A line as pieces that are short enough to read, with the time of each word."""

import math
import textwrap
from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

from funny.core.records import Moment, Word

MAX_SECONDS = 7  # of one cue
MAX_WORD_CHARACTERS = 30  # A longer one is broken, so that it fits a row.
PAUSE_SECONDS = 0.4  # a good place for a break

Fits = Callable[[str], bool]


def timed_words(moment: Moment) -> list[Word]:
    """The words of `moment.text`. Without times that suit them, they are spread by length."""
    words, texts = list(moment.words), moment.text.split()
    if len(words) == len(texts):  # The text may have been corrected since.
        words = [Word(word.start, word.end, text) for word, text in zip(words, texts, strict=True)]
    elif words:
        words = _spread(texts, words[0].start, words[-1].end)
    else:
        spoken_until = moment.window_end if moment.start < moment.window_end else moment.end
        words = _spread(texts, moment.start, min(moment.end, spoken_until))
    return [
        piece
        for word in words
        for piece in _spread(
            textwrap.wrap(word.text, MAX_WORD_CHARACTERS, break_on_hyphens=False),
            word.start,
            word.end,
        )
    ]


def split(words: Sequence[Word], fits: Fits) -> list[Sequence[Word]]:
    """Pieces of about equal length, broken at punctuation or a pause where one is near."""
    offsets = [0, *accumulate(len(word.text) + 1 for word in words)]
    pieces, first = [], 0
    while first < len(words):
        stop = first + 1
        while stop < len(words) and _is_readable(words[first : stop + 1], fits):
            stop += 1
        if stop < len(words):
            stop = _best_break(words, offsets, first, stop)
        pieces.append(words[first:stop])
        first = stop
    return pieces


def text_of(words: Sequence[Word]) -> str:
    return " ".join(word.text for word in words)


def _is_readable(words: Sequence[Word], fits: Fits) -> bool:
    return words[-1].end - words[0].start <= MAX_SECONDS and fits(text_of(words))


def _best_break(words: Sequence[Word], offsets: Sequence[int], first: int, latest: int) -> int:
    most, left = offsets[latest] - offsets[first], offsets[-1] - offsets[first]
    even = offsets[first] + left / math.ceil(left / most)
    earliest = min(latest, bisect_left(offsets, offsets[first] + most / 3))

    def merit(stop: int) -> tuple[bool, bool, float]:
        last = words[stop - 1]
        ending = last.text.rstrip("\"'”’)")[-1:]
        pauses = words[stop].start - last.end >= PAUSE_SECONDS
        return (
            ending in tuple(".?!…"),
            pauses or ending in tuple(",;:–—"),
            -abs(offsets[stop] - even),
        )

    return max(range(earliest, latest + 1), key=merit)


def _spread(texts: Sequence[str], start: float, end: float) -> list[Word]:
    offsets = [0, *accumulate(len(text) + 1 for text in texts)]
    times = [start + (end - start) * offset / max(1, offsets[-1]) for offset in offsets]
    return [Word(*span, text) for span, text in zip(pairwise(times), texts, strict=True)]
