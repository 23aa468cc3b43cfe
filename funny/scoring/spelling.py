"""One way of typing each line, so that a score follows what is said and not how it was written.

The mark at the end of a line also tells how a transcriber cut it, and so whether a laugh came.
"""

import re

from funny.text.reading import LeftOut
from funny.text.speech import speech_in

_TYPOGRAPHY = str.maketrans({"’": "'", "‘": "'", "…": "...", "—": "--", "–": "--"})
_UNSAID = re.compile(r'["“”„«»*_]')
_MARKS = re.compile(r"[.?!]+")
_ENDINGS = ".?,;:-' "
_SENTENCE_START = re.compile(r"(?:^|(?<=[^.][.?] ))[a-z]|\bi\b")


def without_captions(text: str) -> str:
    """By whatever route a line comes, a "(Laughter)" in it must not reach the model."""
    return speech_in(text, LeftOut(), directed=False)


def standard_spelling(text: str) -> str:
    """In sentence case, without "!" or quotes, and ending in ".", "?" or "..." for a break."""
    text = " ".join(_UNSAID.sub("", without_captions(text).translate(_TYPOGRAPHY)).split())
    if text.isupper():
        text = text.lower()
    text = _MARKS.sub(lambda marks: _plain_mark(marks[0]), text).lstrip(".- ")
    words = text.rstrip(_ENDINGS)
    ending = text[len(words) :].replace("--", "...")
    return _SENTENCE_START.sub(lambda letter: letter[0].upper(), words) + _plain_mark(ending)


def _plain_mark(marks: str) -> str:
    if "?" in marks:
        return "?"
    return "..." if ".." in marks else "."
