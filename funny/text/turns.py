"""Turns of speech to lines of one sentence, timed by a speaking rate."""

import re
from collections.abc import Iterator, Sequence
from itertools import batched
from typing import NamedTuple

from funny.core.records import Line
from funny.text.names import canonical_names
from funny.text.reading import LeftOut, Unspoken, has_words
from funny.text.sentences import MAX_WORDS, split_sentences
from funny.text.speech import speech_in

SECONDS_PER_WORD = 60 / 165
PAUSE_SECONDS = 0.4


class Turn(NamedTuple):
    speaker: str | None
    text: str  # with its captions still in it


def estimated_lines(turns: Sequence[Turn], left_out: LeftOut, *, directed: bool) -> list[Line]:
    """With `directed`, round brackets may hold stage directions."""
    mentioned = (word for turn in turns for word in re.findall(r"\b[A-Z][a-z]++\b", turn.text))
    names = canonical_names((turn.speaker for turn in turns), mentioned)
    lines, now = [], 0.0
    for speaker, text in turns:
        for sentence in sentences_of(speech_in(text, left_out, directed=directed)):
            end = now + len(sentence.split()) * SECONDS_PER_WORD
            lines.append(Line(round(now, 2), round(end, 2), sentence, names[speaker]))
            now = end + PAUSE_SECONDS
    heard = {line.speaker for line in lines}
    left_out.add(Unspoken.NAME, *(x for x in names if x and (names[x] or "") not in heard))
    return lines


def sentences_of(text: str) -> Iterator[str]:
    """An overlong sentence comes in parts."""
    for sentence in split_sentences(text):
        for words in batched(sentence.split(), MAX_WORDS, strict=False):
            if has_words(part := " ".join(words)):
                yield part
