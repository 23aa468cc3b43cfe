"""What a reader gives back: the lines, and an account of everything that is not in them."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from funny.core.records import Line

MAX_LISTED = 2000  # characters in one note


@dataclass(frozen=True)
class Reading:
    lines: list[Line]
    timed: bool  # False where the times are estimated from a speaking rate
    notes: tuple[str, ...] = ()


class Unspoken(StrEnum):
    """Why words were left out, as a note says it."""

    CAPTION = "sound captions or stage directions"
    ACTION = "action or scene headings"
    HEADING = "titles, credits or page headings"
    COMMENT = "comments"
    NAME = "names of speakers who say nothing"
    LABEL = "speakers' names"
    NOTICE = "the app's own notices"


class LeftOut:
    """Readers put here whatever they take not to be speech, so that the user can check it."""

    def __init__(self) -> None:
        self.found: dict[Unspoken, list[str]] = {}

    def add(self, reason: Unspoken, *texts: str) -> None:
        for text in texts:
            if has_words(text):
                self.found.setdefault(reason, []).append(" ".join(text.split()))

    def notes(self) -> tuple[str, ...]:
        return tuple(f"Left out as {why}: {listed(texts)}." for why, texts in self.found.items())


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def listed(texts: Iterable[str]) -> str:
    """Each different text in quotes, as far as a note has room, and then how many more."""
    different, room = list(dict.fromkeys(texts)), MAX_LISTED
    shown = []
    for text in different:
        if room <= 0:
            break
        shown.append(f"“{text}”" if len(text) <= MAX_LISTED else f"“{text[:MAX_LISTED]}…”")
        room -= len(text) + 4
    if more := len(different) - len(shown):
        shown.append(f"and {more:,} more")
    return ", ".join(shown)
