"""Know an indexed recording again, wherever it lies and whatever it is called."""

import ast
from dataclasses import dataclass
from pathlib import Path

from funny.core.records import Request
from funny.files.identity import content_key


@dataclass(frozen=True)
class Fingerprint:
    keys: tuple[str, ...]  # of the recording, then of the texts beside it
    stats: tuple[tuple[int, int], ...]  # their sizes and times, by which version 0.1.0 knew them

    @classmethod
    def of(cls, request: Request) -> Fingerprint:
        files = [file for file in (request.file, request.subtitles, request.script) if file]
        stats = tuple((stat.st_size, int(stat.st_mtime)) for stat in map(Path.stat, files))
        return cls(tuple(map(content_key, files)), stats)

    @property
    def text(self) -> str:
        """As it is stored."""
        return " ".join(self.keys)

    def has_recording_of(self, stored: str, name: str) -> bool:
        """`name` is the one that this recording would get."""
        if not _is_by_stats(stored):
            return stored.split()[0] == self.keys[0]
        old_name, (size, changed), *_ = ast.literal_eval(stored)
        is_namesake = old_name.casefold() == name.casefold()
        return size == self.stats[0][0] and (changed == self.stats[0][1] or is_namesake)

    def has_new_texts(self, stored: str) -> bool:
        """A recording that has only lost its subtitles or script is not analysed again."""
        if not _is_by_stats(stored):
            return not set(self.keys[1:]) <= set(stored.split()[1:])
        return not set(self.stats[1:]) <= set(ast.literal_eval(stored)[2:])


def _is_by_stats(stored: str) -> bool:
    return stored.startswith("[")
