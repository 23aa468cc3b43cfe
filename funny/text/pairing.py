"""Pair the words of two writings of the same speech, in order."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq

from funny.core.records import Line
from funny.text.captions import plain_words

ANCHOR_WORDS = 5  # in a row, which do not match by chance
MAX_CELLS = 4_000_000  # between two anchors; a larger gap is other material altogether
MIN_SIMILARITY = 75  # of 100, for two spellings of one word
# What a pair earns beyond its word's rarity. These settle which "Okay." is which.
RUN_BONUS = 1.0
EDGE_BONUS = 0.6
SPEAKER_BONUS = 2.0


@dataclass(frozen=True)
class Words:
    text: Sequence[str]
    line: np.ndarray  # of each word
    speaker: np.ndarray  # "" where unknown
    opens: np.ndarray  # its line
    closes: np.ndarray

    @classmethod
    def of(cls, lines: Sequence[Line]) -> Self:
        pairs = [(word, n) for n, line in enumerate(lines) for word in plain_words(line.text)]
        line = np.array([n for _, n in pairs], int)
        speaker = np.array([lines[n].speaker or "" for n in line], object)
        opens, closes = np.diff(line, prepend=-1) > 0, np.diff(line, append=len(lines)) > 0
        return cls([word for word, _ in pairs], line, speaker, opens, closes)


def pair(ours: Words, theirs: Words) -> np.ndarray:
    """For each of our words the place of theirs, or -1. All are -1 for unrelated texts."""
    partners = np.full(len(ours.text), -1)
    blocks = LCSseq.editops(ours.text, theirs.text).as_matching_blocks()
    shorter = min(len(ours.text), len(theirs.text))
    if sum(block.size for block in blocks if block.size > 1) < 0.25 * (shorter - 1):
        return partners  # A few common words match between any two texts.
    counts = Counter(theirs.text)
    rarity = np.array([1 + 1 / max(1, counts[word]) ** 0.5 for word in ours.text], np.float32)
    anchors = [(a + 1, b + 1, size - 2) for a, b, size in blocks if size >= ANCHOR_WORDS]
    row = column = 0
    for a, b, size in [*anchors, (len(ours.text), len(theirs.text), 0)]:
        # One anchored word on each side joins in, so that a run is drawn towards it.
        rows = slice(max(0, row - 1), min(a + 1, len(ours.text)))
        columns = slice(max(0, column - 1), min(b + 1, len(theirs.text)))
        if 0 < (rows.stop - rows.start) * (columns.stop - columns.start) <= MAX_CELLS:
            for i, j in _best_path(_gains(ours, rows, theirs, columns, rarity)):
                partners[rows.start + i] = columns.start + j
        partners[a : a + size] = np.arange(b, b + size)
        row, column = a + size, b + size
    return partners


def _gains(
    ours: Words, rows: slice, theirs: Words, columns: slice, rarity: np.ndarray
) -> np.ndarray:
    alike = process.cdist(
        ours.text[rows], theirs.text[columns], scorer=fuzz.ratio, score_cutoff=MIN_SIMILARITY
    )
    speaker = ours.speaker[rows, None]
    gains = (
        rarity[rows, None] * (alike / 100) ** 3
        + EDGE_BONUS * (ours.opens[rows, None] & theirs.opens[columns])
        + EDGE_BONUS * (ours.closes[rows, None] & theirs.closes[columns])
        + SPEAKER_BONUS * ((speaker != "") & (speaker == theirs.speaker[columns]))
    )
    return np.where(alike > 0, gains, -np.inf)


def _best_path(gains: np.ndarray) -> list[tuple[int, int]]:
    """The pairs in order with the highest total. Skipping a word is free."""
    shape = (gains.shape[0] + 1, gains.shape[1] + 1)
    paired, best = np.full(shape, -np.inf), np.zeros(shape)
    for i, row in enumerate(gains):
        paired[i + 1, 1:] = row + np.maximum(paired[i, :-1] + RUN_BONUS, best[i, :-1])
        best[i + 1] = np.maximum.accumulate(np.maximum(best[i], paired[i + 1]))
    path, in_run = [], False
    i, j = gains.shape
    while i and j:
        if in_run or best[i, j] == paired[i, j]:
            i, j = i - 1, j - 1
            path.append((i, j))
            in_run = paired[i, j] + RUN_BONUS >= best[i, j]
        elif best[i, j] == best[i - 1, j]:
            i -= 1
        else:
            j -= 1
    return path
