"""Give each word of a line its time."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from funny.core import intervals
from funny.core.intervals import Span
from funny.core.records import Line, Word


def spread_over_speech(line: Line, speech: Sequence[Span]) -> Line:
    """An estimate for subtitles: the longer a word, the more it gets of the speech in the cue."""
    spoken = intervals.within(speech, line.start, line.end) or [(line.start, line.end)]
    return replace(line, words=tuple(_spread(line.text.split(), spoken)))


def with_known_times(line: Line, known: Mapping[int, Span]) -> Line:
    """The line from its first known word to its last. The others share the time between them.

    `known` has the times of at least one word, by its place in `line.text.split()`.
    """
    texts, words = line.text.split(), list[Word]()
    start, end = known[min(known)][0], max(end for _, end in known.values())
    for is_known, group in groupby(range(len(texts)), known.__contains__):
        places = list(group)
        if is_known:
            words += [rounded(*known[place], texts[place]) for place in places]
        else:
            first = words[-1].end if words else start
            last = max(first, known.get(places[-1] + 1, (end, end))[0])
            words += _spread([texts[place] for place in places], [(first, last)])
    return replace(line, start=round(start, 2), end=round(end, 2), words=tuple(words))


def rounded(start: float, end: float, text: str) -> Word:
    return Word(round(float(start), 2), round(float(end), 2), text)


def _spread(texts: Sequence[str], spans: Sequence[Span]) -> list[Word]:
    """A word lies whole in the span that holds its middle."""
    lengths = np.array([end - start for start, end in spans])
    ends = np.cumsum(lengths)
    edges = np.cumsum([0, *(len(text) + 1 for text in texts)], dtype=float)
    edges *= ends[-1] / max(1, edges[-1])
    words = []
    for text, first, last in zip(texts, edges, edges[1:], strict=False):
        home = min(int(np.searchsorted(ends, (first + last) / 2)), len(spans) - 1)
        shift = spans[home][1] - ends[home]
        start, end = np.clip([first + shift, last + shift], *spans[home])
        words.append(rounded(start, end, text))
    return words
