"""Cut transcribed words into lines.

Only the words decide. A pause is where the audience laughs, so a line that ended at a pause
would tell the model of the laugh that it is asked to predict.
"""

import re
from collections.abc import Sequence

from funny.core.records import Line, Word
from funny.text.captions import plain_words
from funny.text.sentences import MAX_WORDS, ends_sentence
from funny.text.word_times import rounded

LONG_LINE = 25  # words, after which a line ends with its clause
NEW_PASSAGE_SECONDS = 15  # longer than a sentence waits for a laugh

# Whisper often leaves out a full stop, but still gives the next word its capital.
_OPENERS = (
    "a all also an and anyway are as at because but can did do does dont even every everybody "
    "everyone for he her here hes hey his how if in is it its just let lets like look maybe my no "
    "nobody not now oh ok okay on one or our people she shes so some sometimes thank that thats "
    "the then there theres these they theyre this those to we well were what whats when where "
    "which who why with yeah yes you your youre"
)
# No sentence ends with one of these.
_UNFINISHED = (
    "a an and as at because but by called for from goes i if im just like my of or our said say "
    "says than the their to was with your"
)
OPENERS, UNFINISHED = frozenset(_OPENERS.split()), frozenset(_UNFINISHED.split())
CONJUNCTIONS = frozenset({"and", "because", "but", "so"})

_TURN = re.compile(r"\s+[-–](?!\d)\s*")  # Whisper marks a new speaker with a dash.


def lines_from_words(words: Sequence[Word]) -> list[Line]:
    """Each word comes with the space before it. One with no text is a line of unclear speech."""
    lines = []
    for group in _grouped(words):
        start, end = round(group[0].start, 2), round(group[-1].end, 2)
        texts = [_TURN.sub(" ", word.text) for word in group]
        said = tuple(
            rounded(word.start, word.end, text.strip())
            for word, text in zip(group, texts, strict=True)
            if text.strip()
        )
        if said:
            lines.append(Line(start, end, " ".join("".join(texts).split()), words=said))
        elif not group[0].text:
            lines.append(Line(start, end, "", unclear=True))
    return lines


def take_finished(words: Sequence[Word]) -> tuple[list[Word], list[Word]]:
    """The words of the lines that have ended, and those of the last, which may go on."""
    *finished, last = _grouped(words) or [[]]
    return [word for line in finished for word in line], last


def _grouped(words: Sequence[Word]) -> list[list[Word]]:
    groups: list[list[Word]] = []
    for word in words:
        if groups and not _breaks(groups[-1], word):
            groups[-1].append(word)
        else:
            groups.append([word])
    return groups


def _breaks(line: Sequence[Word], word: Word) -> bool:
    last, following = line[-1].text.strip(), word.text.strip()
    if not last or not following or _TURN.match(word.text) or len(line) >= MAX_WORDS:
        return True
    if word.start - line[-1].end >= NEW_PASSAGE_SECONDS:
        return True
    is_unfinished = _plain(last) in UNFINISHED
    if ends_sentence(last, following):
        return not (is_unfinished and last.endswith(("...", "…")))
    if is_unfinished:
        return False
    if last.endswith(","):
        return len(line) >= LONG_LINE
    if last[-1].isalnum() and following[0].isupper() and not following[1:2].isupper():
        return _plain(following) in OPENERS
    return len(line) >= LONG_LINE and following in CONJUNCTIONS


def _plain(word: str) -> str:
    return "".join(plain_words(word))
