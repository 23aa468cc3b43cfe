"""Split a user's episodes into training, validation and test."""

import random
import zlib
from collections.abc import Collection, Mapping

from funny.core.errors import BadInput
from funny.corpora.episodes import Split

HELD_OUT_SHARE = 0.15  # for validation, and as much again for the test


def three_one_one(name: str) -> Split:
    """A stable split by name, for pictures and scenes."""
    held_out: dict[int, Split] = {0: "test", 1: "validation"}
    return held_out.get(zlib.crc32(name.encode()) % 5, "train")


def split_groups(
    published: Mapping[str, Split], seed: int, kind: str, seen: Collection[str] = ()
) -> dict[str, Split]:
    """Keep a published split, and draw what it lacks, preferring episodes that are not `seen`."""
    splits = dict(published)
    free = sorted(name for name, split in splits.items() if split == "train")
    random.Random(seed).shuffle(free)
    free.sort(key=lambda name: name not in seen)
    held_out: tuple[Split, ...] = ("test", "validation")
    for split in held_out:
        if split not in splits.values():
            for _ in range(min(len(free), max(1, round(HELD_OUT_SHARE * len(splits))))):
                splits[free.pop()] = split
    if not free:
        raise BadInput(
            f"Training needs at least 3 {kind}, to train, validate and test on; "
            f"{len(splits)} could be used."
        )
    return splits
