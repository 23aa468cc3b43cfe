"""Marks for the lines with which another speaker takes the turn."""

from collections.abc import Iterable
from typing import Protocol

TURN = "\t"  # at the start of a text. No spoken text has one, so it cannot be typed.


class Spoken(Protocol):
    """A line, a moment or a cue."""

    @property
    def text(self) -> str: ...

    @property
    def speaker(self) -> str | None: ...


def with_turns(lines: Iterable[Spoken]) -> list[str]:
    """The lines' texts. Without names, none is marked."""
    texts, before = [], None
    for line in lines:
        takes_turn = line.text and line.speaker and line.speaker != before
        texts.append(TURN + line.text if takes_turn else line.text)
        if line.text:
            before = line.speaker
    return texts
