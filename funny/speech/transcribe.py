"""Speech to timed words, with none lost in silence.

Where Whisper loops, is unsure or skips a passage, the chunk is given to it again in pieces.
Speech that still has no words comes back as one word with no text.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING

from funny.core import intervals
from funny.core.intervals import Span
from funny.core.records import Word
from funny.laughter.heard import Heard, Read
from funny.speech.chunks import Chunk, halves, place_words, splice
from funny.text.captions import plain_words

if TYPE_CHECKING:
    from funny.speech.whisper import Whisper

# Seconds of speech without words that call for another try, after 0, 1 and 2 retries.
# Most short gaps are grunts and sound effects, which no try turns into words.
RETRY_SECONDS = (1.5, 2.5, 2.5)
UNCLEAR_SECONDS = 1.5  # left without words in the end, so much speech is shown as unclear
SHORTEST_UNCLEAR = 0.5  # or so much, where Whisper found no word at all
LONGEST_WORD_SECONDS = 2.5  # a longer one has been stretched over words that were skipped
BETTER_SECONDS = 0.5  # the pieces must gain this, since they have less context
MAX_REPEATS = 4
MAX_WORDS_PER_SECOND = 6
THIN_RATE = 1.3  # words a second; even slow speech has more

_LAUGH_WORD = re.compile(r"a?(?:h[aeo]){2,}h?|hah?|heh")


@dataclass
class Transcriber:
    whisper: Whisper
    read: Read
    heard: Heard
    language: str | None = None  # None until Whisper has heard the first chunk

    def words(self, chunks: Sequence[Chunk]) -> list[Word]:
        """What is said in the chunks, each word with the space before it."""
        said = []
        for chunk, words in zip(chunks, self._best(chunks, 0), strict=True):
            shortest = UNCLEAR_SECONDS if words else SHORTEST_UNCLEAR
            for gap in map(self._without_laughs, self._gaps(chunk, words)):
                if intervals.total(gap) >= shortest:
                    said.append(Word(gap[0][0], gap[-1][1], ""))
            said += [word for word in words if not _LAUGH_WORD.fullmatch(_plain(word))]
        return sorted(said, key=lambda word: (word.start, word.end))

    def _best(self, chunks: Sequence[Chunk], retries: int) -> list[list[Word]]:
        sounds, shifts = zip(*(splice(chunk, self.read) for chunk in chunks), strict=True)
        found, self.language = self.whisper.words(sounds, self.language, strict=retries > 0)
        best = []
        for chunk, heard, shift in zip(chunks, found, shifts, strict=True):
            # People do repeat themselves, so a smaller piece that says the same is believed.
            can_be_said = retries and len(heard) <= MAX_WORDS_PER_SECOND * intervals.total(chunk)
            words = place_words(heard, chunk, shift) if can_be_said or not loops(heard) else []
            best.append(self._improved(chunk, words, retries))
        return best

    def _improved(self, chunk: Chunk, words: list[Word], retries: int) -> list[Word]:
        if retries == len(RETRY_SECONDS):
            return words
        missed = self._missed(chunk, words) if words else [intervals.total(chunk)]
        if max(missed, default=0) < RETRY_SECONDS[retries]:
            return words
        pieces = _around_thin_passage(chunk, words) or halves(chunk, self.read)
        again = [word for piece in self._best(pieces, retries + 1) for word in piece]
        gain = sum(missed) - sum(self._missed(chunk, again))
        return again if gain >= BETTER_SECONDS else words

    def _missed(self, chunk: Chunk, words: Sequence[Word]) -> list[float]:
        """The seconds of each passage that may hold words which Whisper did not give."""
        likely = [word for word in words if word.end - word.start <= LONGEST_WORD_SECONDS]
        return [intervals.total(gap) for gap in self._gaps(chunk, likely)]

    def _gaps(self, chunk: Chunk, words: Sequence[Word]) -> list[list[Span]]:
        """The speech between one word and the next."""
        covered = intervals.join((word.start, word.end) for word in words)
        wordless = intervals.outside(covered, chunk[0][0], chunk[-1][1])
        return [intervals.within(self.heard.speech, *span) for span in wordless]

    def _without_laughs(self, speech: Sequence[Span]) -> list[Span]:
        """A voice in a laugh that gives no words is most likely the audience's."""
        return [part for span in speech for part in intervals.outside(self.heard.laughter, *span)]


def _around_thin_passage(chunk: Chunk, words: Sequence[Word]) -> list[Chunk]:
    """The stretches with too few words as a piece of their own, which Whisper cannot then skip.

    The other pieces are what comes before and after. Empty if there is no such passage.
    """

    def is_thin(place: int) -> bool:
        start, end = chunk[place]
        return sum(start <= word.start < end for word in words) < THIN_RATE * (end - start)

    runs = (list(run) for thin, run in groupby(range(len(chunk)), is_thin) if thin)
    run = max(runs, key=lambda run: intervals.total(chunk[at] for at in run), default=[])
    if len(run) == len(chunk) or intervals.total(chunk[at] for at in run) < RETRY_SECONDS[0]:
        return []
    pieces = chunk[: run[0]], chunk[run[0] : run[-1] + 1], chunk[run[-1] + 1 :]
    return [piece for piece in pieces if piece]


def loops(words: Sequence[Word]) -> bool:
    """Whether a phrase repeats more than people usually do, as when Whisper is stuck."""
    plain = [_plain(word) for word in words]
    for first in range(len(plain)):
        for size in range(1, 13):
            repeats = 3 * MAX_REPEATS if size == 1 else MAX_REPEATS
            if plain[first : first + size * repeats] == plain[first : first + size] * repeats:
                return True
    return False


def _plain(word: Word) -> str:
    return "".join(plain_words(word.text))
