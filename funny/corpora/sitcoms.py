"""Yad-Shalom and Goldberg's corpus of Seinfeld, Friends and The Big Bang Theory."""

import re
from dataclasses import replace
from pathlib import Path, PurePosixPath

from funny.corpora.episodes import Cue, Episode, episode_name, parse_name, split_of
from funny.files.archives import members
from funny.text.captions import without_tags

_TIME = re.compile(r"\d+\.\d+")


def read_sitcoms(path: Path) -> list[Episode]:
    episodes = {}
    for file, content in members(path, _is_episode):
        if parts := parse_name(file.stem):
            show, season, number, title = parts
            name, split = episode_name(show, season, number), split_of(show, season, number)
            cues = parse_episode(content.decode(errors="ignore"))
            episodes[name] = Episode(show, name, split, cues, season, number, title)
    return [episodes[name] for name in sorted(episodes)]


def parse_episode(text: str) -> tuple[Cue, ...]:
    """A cue is a time, its text and a time; a time and then **LOL** is a laugh for the last cue."""
    cues: list[Cue] = []
    words: list[str] | None = None
    speaker, start = None, 0.0
    for row in filter(None, map(str.strip, text.splitlines())):
        if row == "**LOL**":
            words = None
            if cues:
                cues[-1] = replace(cues[-1], laughed=True)
        elif row.startswith("# "):
            speaker = row[2:] if words is None else speaker
        elif words is None:
            words, start = ([], float(row)) if _TIME.fullmatch(row) else (None, start)
        elif words and _TIME.fullmatch(row):
            if spoken := without_tags(" ".join(words)):
                cues.append(Cue(spoken, False, None, speaker, start, max(start, float(row))))
            words = None
        else:
            words.append(row)
    return tuple(cues)


def _is_episode(file: PurePosixPath) -> bool:
    return file.suffix == ".merged" and "gold_standard" not in file.parts
