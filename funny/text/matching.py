"""Time a script against transcribed words."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from funny.core.records import Line
from funny.text.pairing import Words, pair
from funny.text.sentences import lines_from_words

MIN_MATCHED = 0.5  # of a line's words
MAX_MISHEARD = 8  # words in a row that may differ and still be the same speech


def time_script(script: Sequence[Line], words: Sequence[Line]) -> tuple[list[Line], list[Line]]:
    """The script's lines at the times they are spoken, and those that were never heard.

    Speech that the script leaves out keeps its transcribed words.
    """
    timed, used = [], set[int]()
    heard = _partners(script, words)
    for number, partners in heard.items():
        first, last = words[partners[0]], words[partners[-1]]
        timed.append(replace(script[number], start=round(first.start, 2), end=round(last.end, 2)))
        used.update(range(partners[0], partners[-1] + 1))
    missing = [line for number, line in enumerate(script) if number not in heard]
    run: list[Line] = []
    for index in range(len(words) + 1):
        if index < len(words) and index not in used:
            run.append(words[index])
        else:
            timed += lines_from_words(run) if len(run) > 2 else []
            run = []
    return sorted(timed, key=lambda line: line.start), missing


def _partners(script: Sequence[Line], words: Sequence[Line]) -> dict[int, list[int]]:
    """For each line of the script that is found, the transcribed word for each of its words."""
    ours, theirs = Words.of(script), Words.of(words)
    # Every transcribed word is a line of its own, whose edges say nothing.
    partners = pair(ours, replace(theirs, opens=~theirs.opens, closes=~theirs.closes))
    known = [(int(at), int(partners[at])) for at in np.flatnonzero(partners >= 0)]
    ends = [(-1, -1), *known, (len(ours.text), len(theirs.text))] if known else []
    for (a, c), (b, d) in pairwise(ends):
        if min(b - a, d - c) > 1 and max(b - a, d - c) <= MAX_MISHEARD + 1:
            partners[a + 1 : b] = np.linspace(c + 1, d - 1, b - a - 1).round()
    found = defaultdict(list)
    for at in np.flatnonzero(partners >= 0):
        found[int(ours.line[at])].append(int(theirs.line[partners[at]]))
    sizes = np.bincount(ours.line)
    return {line: at for line, at in found.items() if len(at) >= MIN_MATCHED * sizes[line]}
