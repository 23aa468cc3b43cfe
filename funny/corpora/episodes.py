"""Labelled text, and the one manifest that splits every source."""

import re
import zlib
from dataclasses import dataclass
from typing import Literal

Split = Literal["train", "validation", "test"]

# The test episodes of "When to Laugh and How Hard?", as (season, episode).
FRIENDS_TEST = frozenset(
    {
        *[(1, 9), (2, 6), (2, 22), (3, 13), (3, 20), (4, 9), (5, 4), (5, 7), (6, 9), (6, 11)],
        *[(6, 15), (6, 16), (7, 9), (7, 16), (7, 19), (7, 20), (7, 22), (8, 3), (8, 14)],
        *[(8, 21), (9, 5), (9, 11), (9, 21), (10, 17), (10, 18)],
    }
)
SEINFELD_GOLD = frozenset({(6, 21), (7, 7), (8, 3)})
SEINFELD_RECORDING = (4, 11)  # The labelled recording that tests the whole pipeline is from it.
VALIDATION_EPISODE = 12

_NUMBERS = (
    re.compile(
        r"(?<![a-z])s(?:eason)?[ ._-]*(\d{1,2})[ ._,-]*e(?:p|pisode)?[ ._-]*(\d{1,3})(?!\d)", re.I
    ),
    re.compile(r"(?<![a-z\d])(\d{1,2})x(\d{2})(?!\d)", re.I),
)


@dataclass(frozen=True)
class Cue:
    text: str
    laughed: bool
    laugh_seconds: float | None = None  # None where the labels give no lengths
    speaker: str | None = None
    start: float | None = None
    end: float | None = None


@dataclass(frozen=True)
class Episode:
    """An episode, a stand-up special or a speech."""

    show: str
    name: str
    split: Split
    cues: tuple[Cue, ...]
    season: int | None = None
    number: int | None = None
    title: str = ""


@dataclass(frozen=True)
class Place:
    """Where the sitcom corpus has an utterance."""

    episode: Episode
    cues: range


def episode_name(show: str, season: int, number: int) -> str:
    return f"{show} {season}x{number:02}"


def parse_name(name: str) -> tuple[str, int, int, str] | None:
    """The show, season, episode and title in a name such as Friends.S01E03.The.Thumb."""
    for pattern in _NUMBERS:
        if match := pattern.search(name):
            show, title = (
                re.sub(r"[._\s]+", " ", part).strip(" -")
                for part in (name[: match.start()], name[match.end() :])
            )
            return show.title(), int(match[1]), int(match[2]), title
    return None


def split_of(show: str, season: int, number: int) -> Split:
    """A clip takes the split of its episode."""
    if show == "Friends" and (season, number) in FRIENDS_TEST:
        return "test"
    if show == "Seinfeld" and (
        season == 9 or (season, number) in {*SEINFELD_GOLD, SEINFELD_RECORDING}
    ):
        return "test"
    return "validation" if number == VALIDATION_EPISODE else "train"


def split_by_name(name: str) -> Split:
    """A stable split, 8 to 1 to 1, for a comedian or a recording."""
    held_out: dict[int, Split] = {0: "validation", 1: "test"}
    return held_out.get(zlib.crc32(name.encode()) % 10, "train")
