"""Scores that this process has worked out, and that no snapshot holds yet.

Writing a snapshot copies the library, and a read-only one is never written, so they wait here.
"""

import threading
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from funny.library import snapshots, writer
from funny.library.writer import Score

MAX_KEPT = 20_000  # The oldest give way, and are worked out again if they are needed.


class UnsavedScores:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.kept: dict[tuple[str, int], Score] = {}
        self.version = 0

    @property
    def is_filling_up(self) -> bool:
        return len(self.kept) > MAX_KEPT // 2

    def add(self, scores: Iterable[Score]) -> None:
        with self.lock:
            self.kept |= {score[:2]: score for score in scores}
            for key in list(self.kept)[:-MAX_KEPT]:
                del self.kept[key]
            self.version += 1

    def rows(self) -> list[Score]:
        with self.lock:
            return list(self.kept.values())

    def save(self) -> None:
        if not (rows := self.rows()):
            return
        with snapshots.writing() as connection:
            writer.put_scores(connection, rows)
        with self.lock:
            for score in rows:
                self.kept.pop(score[:2], None)


def unsaved_scores() -> UnsavedScores:
    return _of_library(snapshots.folder())


@cache
def _of_library(_: Path) -> UnsavedScores:
    return UnsavedScores()
