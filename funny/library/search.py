"""Searching the lines: whole words in the given order, with any punctuation between them."""

import re
from collections.abc import Iterator
from typing import Any

from funny.library.writer import folded

# What is no part of a word, for DuckDB and for Python.
_SQL_GAP, _GAP = r"[^\pL\pN]", r"[\W_]"


def condition(search: str, partial: bool) -> tuple[str, list[Any]]:
    """On the column `folded`. The plain tests come first, to spare most lines the pattern."""
    phrase = folded(search)
    if partial or not phrase:
        return "contains(folded, ?)", [phrase]
    words = phrase.split()
    pattern = f"{_SQL_GAP}+".join(map(re.escape, words))
    if phrase[0].isalnum():
        pattern = f"(?:^|{_SQL_GAP}){pattern}"
    if phrase[-1].isalnum():
        pattern += f"(?:{_SQL_GAP}|$)"
    sql = """CASE WHEN contains(folded, ?)
        THEN CASE WHEN contains(folded, ?) THEN true ELSE regexp_matches(folded, ?) END END"""
    return sql, [max(words, key=len), f" {phrase} ", pattern]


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
