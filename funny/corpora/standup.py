"""Stand-up cues, the one source with the length of each laugh."""

import csv
import lzma
from collections import defaultdict
from pathlib import Path

from funny.corpora.episodes import Cue, Episode, split_by_name
from funny.text.captions import without_tags

SHOW = "Stand-up"


def read_standup(folder: Path) -> list[Episode]:
    """Specials, split by comedian: a title's first two words."""
    specials: dict[str, list[Cue]] = defaultdict(list)
    with lzma.open(folder / "cues.csv.xz", "rt", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if spoken := without_tags(row["line"]):
                seconds = float(row["laugh_seconds"])
                specials[row["special"]].append(Cue(spoken, seconds > 0, seconds or None))
    return [
        Episode(SHOW, name, split_by_name(" ".join(name.lower().split()[:2])), tuple(cues))
        for name, cues in specials.items()
    ]
