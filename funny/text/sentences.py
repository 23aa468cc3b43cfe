"""Where a sentence, and a line of speech, ends."""

import re
from collections.abc import Sequence

from funny.core.records import Line

PAUSE_SECONDS = 0.8
MAX_WORDS = 50

_ENDING = re.compile(r"""[.?!…。？！]["'”’)\]]*$""")
_ABBREVIATION = re.compile(r"(?i:mr|mrs|ms|dr|st|prof|vs|jr|sr|mt)\.|(?:[A-Za-z]\.){2,}|[A-HJ-Z]\.")


def ends_sentence(word: str, following: str) -> bool:
    """Whether a sentence ends between two words; "Dr. Who" and "well... yes" carry on."""
    if not _ENDING.search(word) or _ABBREVIATION.fullmatch(word):
        return False
    return not following[:1].islower() and not following.startswith("...")


def split_sentences(text: str) -> list[str]:
    words = text.split()
    sentences, first = [], 0
    for index, word in enumerate(words, 1):
        if index == len(words) or ends_sentence(word, words[index]):
            sentences.append(" ".join(words[first:index]))
            first = index
    return sentences


def lines_from_words(words: Sequence[Line]) -> list[Line]:
    """Join timed words into lines, which end at a sentence end, a turn or a pause."""
    groups = _grouped(words)
    texts = ("".join(word.text for word in group).strip().lstrip("-– ") for group in groups)
    return [
        Line(round(group[0].start, 2), round(group[-1].end, 2), text)
        for group, text in zip(groups, texts, strict=True)
        if text
    ]


def take_finished(words: Sequence[Line]) -> tuple[list[Line], list[Line]]:
    """The words of the lines that have ended, and those of the last, which may go on."""
    *finished, last = _grouped(words) or [[]]
    return [word for line in finished for word in line], last


def _grouped(words: Sequence[Line]) -> list[list[Line]]:
    groups: list[list[Line]] = []
    for word in words:
        if groups and not _breaks(groups[-1], word):
            groups[-1].append(word)
        else:
            groups.append([word])
    return groups


def _breaks(line: Sequence[Line], word: Line) -> bool:
    last = line[-1].text.strip()
    return (
        ends_sentence(last, word.text.strip())
        or word.text.startswith((" -", " –"))  # Whisper marks a new speaker with a dash.
        or word.start - line[-1].end >= PAUSE_SECONDS
        or len(line) >= (MAX_WORDS // 2 if last.endswith(",") else MAX_WORDS)
    )
