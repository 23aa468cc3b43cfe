"""Time a script against transcribed words."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from funny.core.intervals import Span
from funny.core.records import Line, Word
from funny.text.captions import plain_words
from funny.text.pairing import Words, pair
from funny.text.spoken_lines import lines_from_words
from funny.text.word_times import with_known_times

MIN_MATCHED = 0.5  # of a line's words
MAX_MISHEARD = 8  # words in a row that may differ and still be the same speech
MIN_OWN_LINE = 3  # words outside the script; fewer are mostly a filler or a mishearing


class TimedScript(NamedTuple):
    lines: list[Line]
    unheard: list[Line]  # of the script
    unscripted: list[str]  # words that were heard, but are in none of `lines`
    transcribed: list[Line]  # those of `lines` that are not from the script


def time_script(script: Sequence[Line], words: Sequence[Word]) -> TimedScript:
    """The script's lines at the times they are spoken.

    Speech between them that the script leaves out keeps its transcribed words.
    """
    heard = _partners(script, words)
    timed, paired, inside = [], set[int](), set[int]()
    for number, partners in heard.items():
        timed.append(_timed(script[number], partners, words))
        paired.update(partners.values())
        inside.update(range(min(partners.values()), max(partners.values()) + 1))
    unscripted, transcribed = [], []
    for is_paired, group in groupby(range(len(words)), paired.__contains__):
        if is_paired:
            continue
        places = list(group)
        run = [words[place] for place in places]
        if places[0] not in inside and (len(run) >= MIN_OWN_LINE or not all(w.text for w in run)):
            transcribed += lines_from_words(run)
        elif text := "".join(word.text for word in run).strip():
            unscripted.append(text)
    unheard = [line for number, line in enumerate(script) if number not in heard]
    lines = sorted([*timed, *transcribed], key=lambda line: line.start)
    return TimedScript(lines, unheard, unscripted, transcribed)


def _timed(line: Line, partners: dict[int, int], words: Sequence[Word]) -> Line:
    # A written word such as "well-known" is several plain ones.
    written = [at for at, text in enumerate(line.text.split()) for _ in plain_words(text)]
    known: dict[int, Span] = {}
    for plain, partner in partners.items():
        start, _ = known.get(written[plain], (words[partner].start, 0))
        known[written[plain]] = (start, words[partner].end)
    return with_known_times(line, known)


def _partners(script: Sequence[Line], words: Sequence[Word]) -> dict[int, dict[int, int]]:
    """For each line of the script that is found, the transcribed word for its plain words."""
    ours, theirs = Words.of(script), Words.of([Line(w.start, w.end, w.text) for w in words])
    # Every transcribed word is a line of its own, whose edges say nothing.
    partners = pair(ours, replace(theirs, opens=~theirs.opens, closes=~theirs.closes))
    known = [(int(at), int(partners[at])) for at in np.flatnonzero(partners >= 0)]
    ends = [(-1, -1), *known, (len(ours.text), len(theirs.text))] if known else []
    for (a, c), (b, d) in pairwise(ends):
        if min(b - a, d - c) > 1 and max(b - a, d - c) <= MAX_MISHEARD + 1:
            partners[a + 1 : b] = np.linspace(c + 1, d - 1, b - a - 1).round()
    sizes = np.bincount(ours.line)
    firsts = np.cumsum(sizes) - sizes
    found: dict[int, dict[int, int]] = {}
    for at in np.flatnonzero(partners >= 0):
        line = int(ours.line[at])
        found.setdefault(line, {})[int(at - firsts[line])] = int(theirs.line[partners[at]])
    return {line: at for line, at in found.items() if len(at) >= MIN_MATCHED * sizes[line]}
