"""Searching the lines: whole words in the given order, with any punctuation between them."""

import re
from collections.abc import Iterator
from typing import Any

from funny.library.word_index import GAP, Phrase, words_of
from funny.library.writer import folded

_GAP = r"[\W_]"  # what is no part of a word, for Python
_IS_INDEXED = "get_bit(?::BLOB::BIT, stored_row::INT) = 1"


def condition(search: str, partial: bool) -> tuple[str, list[Any]]:
    """The index knows only words, so a search with punctuation must read the lines as well."""
    phrase = folded(search)
    words = words_of(phrase)
    if words and words == ([phrase] if partial else phrase.split()):
        return _IS_INDEXED, [Phrase(words, partial)]
    if partial or not phrase:
        return "contains(folded, ?)", [phrase]
    # The quick tests come first, to spare most lines the pattern.
    quick = "contains(folded, ?)"
    values: list[Any] = [max(phrase.split(), key=len), _whole(phrase)]
    if words:
        quick, values = f"{_IS_INDEXED} AND {quick}", [Phrase(words), *values]
    return f"CASE WHEN {quick} THEN regexp_matches(folded, ?) END", values


def pieces(text: str, search: str | None, partial: bool = False) -> Iterator[tuple[str, bool]]:
    """The text in order, each piece with whether it is a match."""
    end = 0
    for match in _pattern(search, partial).finditer(text) if search and search.strip() else ():
        yield text[end : match.start()], False
        yield match[0], True
        end = match.end()
    yield text[end:], False


def _pattern(search: str, partial: bool) -> re.Pattern[str]:
    words = search.replace("’", "'").split()
    gap = r"\s+" if partial else f"{_GAP}+"
    pattern = gap.join(re.escape(word).replace("'", "['’]") for word in words)
    if not partial and words[0][0].isalnum():
        pattern = rf"(?<![^\W_]){pattern}"
    if not partial and words[-1][-1].isalnum():
        pattern += r"(?![^\W_])"
    return re.compile(pattern, re.IGNORECASE)


def _whole(phrase: str) -> str:
    """The pattern for DuckDB."""
    pattern = f"{GAP}+".join(map(re.escape, phrase.split()))
    if phrase[0].isalnum():
        pattern = f"(?:^|{GAP}){pattern}"
    if phrase[-1].isalnum():
        pattern += f"(?:{GAP}|$)"
    return pattern
