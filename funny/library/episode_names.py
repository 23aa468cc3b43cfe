"""An episode's season, number and title, from the path of its recording."""

import re
from pathlib import PurePath

from funny.corpora.episodes import Episode, episode_name, parse_name

_SEASON_FOLDER = re.compile(r"(?i)(?<![a-z\d])(?:season|series|s)[ ._-]*(\d{1,2})(?![a-z\d])")
_NUMBERED = (
    re.compile(r"(?i)(?<![a-z\d])(?:episode|ep|e)[ ._-]*(\d{1,3})(?![a-z\d])(.*)"),
    re.compile(r"(?i)(?:^| - )(\d{1,3})(?![a-z\d])(.*)"),
)


def episode_at(file: PurePath, root: PurePath, show: str) -> Episode:
    """Without cues. One that has no number is named by its path below `root`."""
    below = file.relative_to(root).with_suffix("")
    season, number, title = _season_of([root.name, *below.parent.parts]), None, file.stem
    numbered = next(filter(None, (pattern.search(file.stem) for pattern in _NUMBERED)), None)
    if (parts := parse_name(file.stem)) or (parts := parse_name(" ".join(below.parts))):
        _, season, number, title = parts
    elif season is not None and numbered:
        number, title = int(numbered[1]), re.sub(r"[._\s]+", " ", numbered[2]).strip(" -")
    name = (
        below.as_posix() if season is None or number is None else episode_name(show, season, number)
    )
    return Episode(show, name, "test", (), season, number, title)


def _season_of(folders: list[str]) -> int | None:
    matches = filter(None, map(_SEASON_FOLDER.search, reversed(folders)))
    return next((int(match[1]) for match in matches), None)
