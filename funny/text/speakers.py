"""Who says each timed line, by a script that names its speakers but has no times."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from funny.core.records import Line
from funny.text.names import canonical_names
from funny.text.pairing import Words, pair

MIN_PAIRED = 0.34  # of a line's words
MIN_MAJORITY = 0.6  # of its paired words, for one speaker
MIN_MOVED_WORDS = 8
MAX_MOVED_RUNS = 40
MAX_SKIPPED_WORDS = 12  # of the script, for an unpaired line to be taken as a rewording of them


def name_speakers(lines: Sequence[Line], script: Sequence[Line]) -> list[Line]:
    """A tag that a line already has stands. Where the script leaves doubt, there is no speaker."""
    names = canonical_names(line.speaker for line in [*script, *lines])
    lines, script = ([replace(x, speaker=names[x.speaker]) for x in xs] for xs in (lines, script))
    theirs = Words.of(script)
    found = _speakers(lines, theirs)
    # A scene that was moved is out of order, so each run of unknown lines gets a search of its own.
    runs = [
        list(run)
        for known, run in groupby(range(len(lines)), lambda n: bool(found[n]))
        if not known
    ]
    for run in sorted(runs, key=len, reverse=True)[:MAX_MOVED_RUNS]:
        part = [lines[n] for n in run]
        if len(run) < len(lines) and sum(len(x.text.split()) for x in part) >= MIN_MOVED_WORDS:
            found[run[0] : run[-1] + 1] = _speakers(part, theirs, strict=True)
    found = [line.speaker or name for line, name in zip(lines, found, strict=True)]
    for n in (*range(1, len(lines)), *range(len(lines) - 1, 0, -1)):
        if lines[n - 1].text.endswith("...") and lines[n].text.startswith("..."):  # one sentence
            found[n - 1], found[n] = found[n - 1] or found[n], found[n] or found[n - 1]
    return [replace(line, speaker=name) for line, name in zip(lines, found, strict=True)]


def _speakers(lines: Sequence[Line], theirs: Words, *, strict: bool = False) -> list[str | None]:
    ours = Words.of(lines)
    partners = pair(ours, theirs)
    if strict:  # Out of its place, a word counts only beside its neighbour.
        runs = (np.diff(partners) == 1) & (partners[:-1] >= 0)
        partners[~(np.append(runs, False) | np.append(False, runs))] = -1
    paired = np.flatnonzero(partners >= 0)
    edges = np.searchsorted(ours.line, np.arange(len(lines) + 1))
    found: list[str | None] = []
    for first, stop in pairwise(edges):
        before, after = np.searchsorted(paired, [first, stop])
        places: np.ndarray = partners[paired[before:after]]  # Nested, it slows mypy.
        votes = Counter(theirs.speaker[places].tolist())
        enough = votes.total() >= (2 * MIN_PAIRED if strict else MIN_PAIRED) * (stop - first)
        if votes and enough:
            name, count = votes.most_common(1)[0]
            sure = count >= MIN_MAJORITY * votes.total()
            if stop - first == 1:
                sure = not _has_rival(
                    theirs, partners[paired[max(0, before - 1) : after + 1]], partners[first]
                )
            found.append(name or None if sure else None)
        elif not strict and before > 0 and after < len(paired):
            neighbours = paired[before - 1], paired[after]
            alone = ours.line[neighbours[1]] - ours.line[neighbours[0]] == 2
            found.append(_reworded(theirs, *partners[list(neighbours)]) if alone else None)
        else:
            found.append(None)
    return found


def _has_rival(theirs: Words, neighbours: np.ndarray, place: int) -> bool:
    """Whether someone else says the same "Hey." between the paired words on either side."""
    return any(
        theirs.text[other] == theirs.text[place]
        and theirs.speaker[other] != theirs.speaker[place]
        and theirs.opens[other]
        and theirs.closes[other]
        for other in range(neighbours[0] + 1, neighbours[-1])
    )


def _reworded(theirs: Words, before: int, after: int) -> str | None:
    """The one speaker of the script's whole lines between two paired words."""
    between = np.arange(before + 1, after)
    whole = between[~np.isin(theirs.line[between], theirs.line[[before, after]])]
    speakers = set(theirs.speaker[whole])
    return (
        speakers.pop() or None if len(speakers) == 1 and len(whole) <= MAX_SKIPPED_WORDS else None
    )
