"""Speech to timed words.

Whisper hears only the stretches where the detector found speech, spliced together. That keeps
it from inventing words in music, silence and laughter, and a word that it stretches across a
pause is put back into the stretch where it was said.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from funny.core import intervals
from funny.core.intervals import Span
from funny.core.records import Line
from funny.laughter.detector import Read
from funny.media.decoded_files import SAMPLE_RATE
from funny.media.levels import level_db
from funny.speech.whisper import Whisper
from funny.text.captions import plain_words

PAD_SECONDS = 0.2  # of real sound on each side of a stretch
CHUNK_SECONDS = 29.5  # Whisper takes 30
BATCH = 3  # chunks; more would hold up other visitors
LONGEST_STRETCH = 20
UNFINISHED_SECONDS = 2.5  # speech left after the last word means that Whisper gave up early
MAX_REPEATS = 4

_LAUGH_WORD = re.compile(r"a?(?:h[aeo]){2,}h?|hah?|heh")


def stretches(speech: Sequence[Span], read: Read) -> list[Span]:
    """Spans of speech that fit in a chunk; a long one is cut where it is quietest."""
    result = []
    for start, end in intervals.join(speech, 2 * PAD_SECONDS):
        while end - start > LONGEST_STRETCH:
            middle = start + LONGEST_STRETCH / 2
            cut = (
                middle + int(level_db(read(middle, start + LONGEST_STRETCH - 1), 10).argmin()) / 10
            )
            result.append((start, cut + 0.05))
            start = cut + 0.05
        result.append((start, end))
    return result


def next_chunks(waiting: Sequence[Span]) -> list[Sequence[Span]]:
    """One batch: decoding several chunks costs little more than decoding one."""
    chunks: list[Sequence[Span]] = []
    while waiting and len(chunks) < BATCH:
        lengths = np.cumsum([end - start + 2 * PAD_SECONDS for start, end in waiting[:100]])
        count = int(np.searchsorted(lengths, CHUNK_SECONDS, side="right"))
        chunks.append(waiting[:count])
        waiting = waiting[count:]
    return chunks


def splice(chunk: Sequence[Span], read: Read) -> tuple[np.ndarray, list[float]]:
    """The chunk's sound, and what to add to a time in it for each stretch."""
    pieces: list[np.ndarray] = []
    shifts, position, previous = [], 0.0, 0.0
    for start, end in chunk:
        first = max(previous, start - PAD_SECONDS)
        previous = end + PAD_SECONDS
        pieces.append(read(first, previous))
        shifts.append(first - position)
        position += len(pieces[-1]) / SAMPLE_RATE
    return np.concatenate(pieces), shifts


def transcribe_chunks(
    whisper: Whisper, chunks: Sequence[Sequence[Span]], read: Read, language: str | None
) -> tuple[list[Line], str]:
    """Their words and their language. What Whisper leaves unfinished is given to it again."""
    sounds, shifts = zip(*(splice(chunk, read) for chunk in chunks), strict=True)
    found, language = whisper.words(sounds, language)
    said = []
    for chunk, heard, shift in zip(chunks, found, shifts, strict=True):
        words = place_words(without_loops(heard), chunk, shift)
        said += [w for w in words if not _LAUGH_WORD.fullmatch("".join(plain_words(w.text)))]
        done = max(1, sum(start < words[-1].end for start, _ in chunk)) if words else len(chunk)
        if intervals.total(chunk[done:]) >= UNFINISHED_SECONDS:
            said += transcribe_chunks(whisper, [chunk[done:]], read, language)[0]
    return said, language


def place_words(
    words: Sequence[Line], chunk: Sequence[Span], shifts: Sequence[float]
) -> list[Line]:
    """Move each word from the spliced clock into the stretch that it overlaps most."""
    spliced = np.array(chunk) - np.array(shifts)[:, None]
    homes = [
        int((np.minimum(spliced[:, 1], word.end) - np.maximum(spliced[:, 0], word.start)).argmax())
        for word in words
    ]
    homes = np.maximum.accumulate(homes).tolist() if homes else []
    placed = []
    for index, (word, home) in enumerate(zip(words, homes, strict=True)):
        first, last = chunk[home]
        start, end = np.clip([word.start + shifts[home], word.end + shifts[home]], first, last)
        if homes[index - 1 : index] != [home] and start - first < 1:
            start = first
        if homes[index + 1 : index + 2] != [home] and last - end < 1:
            end = last
        placed.append(replace(word, start=float(start), end=float(end)))
    return placed


def without_loops(words: Sequence[Line]) -> list[Line]:
    """Stop where a phrase repeats more than people do, since Whisper is then stuck."""
    plain = ["".join(plain_words(word.text)) for word in words]
    for first in range(len(plain)):
        for size in range(1, 13):
            repeats = 3 * MAX_REPEATS if size == 1 else MAX_REPEATS
            if plain[first : first + size * repeats] == plain[first : first + size] * repeats:
                return list(words[: first + size])
    return list(words)
