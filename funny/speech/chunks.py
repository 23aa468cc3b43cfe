"""What Whisper is given to hear, and how its times are put back on the recording's clock.

It hears only the stretches where the detector found a voice, spliced together. That keeps it
from inventing words in music, silence and laughter, and a word that it stretches across a pause
is put back into the stretch where it was said.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from funny.core import intervals
from funny.core.intervals import Span
from funny.core.records import Word
from funny.laughter.heard import Heard, Read
from funny.media.decoded_files import SAMPLE_RATE
from funny.media.levels import level_db

PAD_SECONDS = 0.2  # of real sound on each side of a stretch
CHUNK_SECONDS = 29.5  # Whisper takes 30
BATCH = 4  # chunks; more would hold up other visitors
LONGEST_STRETCH = 20
LEVEL_RATE = 10
LONGEST_HELD_SECONDS = 5  # of singing between two parts that the detector takes for speech
HELD_DB = 10  # a gap that is no quieter than this beside the voice is not a pause
SONG_SECONDS = 4  # of such gaps in one stretch make it a song
ENDING_SECONDS = 15  # of a song may go unnoticed, as its last notes are the longest

Chunk = Sequence[Span]


def stretches(heard: Heard, read: Read) -> list[Span]:
    """Spans of voice that fit in a chunk; a long one is cut where it is quietest."""
    speech = intervals.join(heard.speech, 2 * PAD_SECONDS)
    held = [(a[1], b[0]) for a, b in pairwise(speech) if _voice_goes_on(a, b, heard, read)]
    voice = intervals.join([*speech, *held])
    songs = (s for s in voice if intervals.total(intervals.within(held, *s)) >= SONG_SECONDS)
    result = []
    for start, end in intervals.join([*voice, *(_with_ending(s, heard, read) for s in songs)]):
        while end - start > LONGEST_STRETCH:
            cut = _quietest(read, start + LONGEST_STRETCH / 2, start + LONGEST_STRETCH - 1)
            result.append((start, cut))
            start = cut
        result.append((start, end))
    return result


def next_chunks(waiting: Sequence[Span]) -> list[Chunk]:
    """One batch, whose chunks are decoded side by side."""
    chunks: list[Chunk] = []
    while waiting and len(chunks) < BATCH:
        lengths = np.cumsum([end - start + 2 * PAD_SECONDS for start, end in waiting[:100]])
        count = int(np.searchsorted(lengths, CHUNK_SECONDS, side="right"))
        chunks.append(waiting[:count])
        waiting = waiting[count:]
    return chunks


def chunks_near(spans: Sequence[Span], times: Sequence[float]) -> list[Chunk]:
    """A chunk around each of the times, which are in order. No stretch is in two."""
    chunks: list[Chunk] = []
    for time in times:
        passed = bisect_left(spans, time - CHUNK_SECONDS / 2, key=lambda span: span[1])
        if spans := spans[min(passed, len(spans) - 1) :]:
            chunks.append(next_chunks(spans)[0])
            spans = spans[len(chunks[-1]) :]
    return chunks


def halves(chunk: Chunk, read: Read) -> list[Chunk]:
    """Two smaller chunks, parted at a pause near the middle, or else where it is quietest."""
    shares = np.cumsum([end - start for start, end in chunk]) / intervals.total(chunk)
    nearest = int(np.abs(shares - 0.5).argmin())
    if abs(shares[nearest] - 0.5) <= 0.25:
        return [chunk[: nearest + 1], chunk[nearest + 1 :]]
    middle = int(np.searchsorted(shares, 0.5))
    start, end = chunk[middle]
    cut = _quietest(read, start + (end - start) / 3, end - (end - start) / 3)
    return [[*chunk[:middle], (start, cut)], [(cut, end), *chunk[middle + 1 :]]]


def splice(chunk: Chunk, read: Read) -> tuple[np.ndarray, list[float]]:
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


def place_words(words: Sequence[Word], chunk: Chunk, shifts: Sequence[float]) -> list[Word]:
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


def _voice_goes_on(before: Span, after: Span, heard: Heard, read: Read) -> bool:
    """The detector loses a singer on every long note, and Whisper needs the song whole."""
    gap = before[1], after[0]
    if gap[1] - gap[0] > LONGEST_HELD_SECONDS or _is_answered(heard, *gap):
        return False
    voice = np.append(
        read(max(before[0], gap[0] - 2), gap[0]), read(gap[1], min(after[1], gap[1] + 2))
    )
    between, around = (np.median(level_db(one, LEVEL_RATE)) for one in (read(*gap), voice))
    return bool(between >= around - HELD_DB)


def _with_ending(song: Span, heard: Heard, read: Read) -> Span:
    """The song goes on until the sound dies down or the audience answers."""
    start, end = song
    least = np.median(level_db(read(max(start, end - CHUNK_SECONDS), end), LEVEL_RATE)) - HELD_DB
    for _ in range(ENDING_SECONDS):
        level = level_db(read(end, end + 1), LEVEL_RATE)
        if len(level) < LEVEL_RATE or level.max() < least or _is_answered(heard, end, end + 1):
            break
        end += 1
    return start, end


def _is_answered(heard: Heard, start: float, end: float) -> bool:
    return any(intervals.touching(spans, start, end) for spans in (heard.laughter, heard.applause))


def _quietest(read: Read, start: float, end: float) -> float:
    return start + (int(level_db(read(start, end), LEVEL_RATE).argmin()) + 0.5) / LEVEL_RATE
