"""Where a sentence ends."""

import re

MAX_WORDS = 50  # in a line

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
