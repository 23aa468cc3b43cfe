"""Speakers from fan scripts, against MELD's. Odd seasons chose the rules; even ones test them."""

import csv
import lzma
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import data_folder
from funny.core.figures import Cell, Table
from funny.core.records import Line
from funny.files.archives import members
from funny.files.tables import seconds
from funny.text.captions import plain_words
from funny.text.inputs import speakers_of

MAX_OFFSET_SECONDS = 1.5


def reference(data: Path) -> dict[str, list[Line]]:
    episodes = defaultdict(list)
    with lzma.open(data / "scripts/friends_meld_speakers.csv.xz", "rt", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            start = seconds(row["StartTime"], "MELD")
            name = f"{int(row['Season']):02}{int(row['Episode']):02}"
            episodes[name].append(Line(start, start, row["Utterance"], row["Speaker"]))
    return episodes


def judged(lines: Sequence[Line], truth: Sequence[Line]) -> Iterator[tuple[Line, str]]:
    """The lines whose text is that of exactly one utterance that starts at about the same time."""
    by_text = defaultdict(list)
    for utterance in truth:
        by_text[tuple(plain_words(utterance.text))].append(utterance)
    for line in lines:
        same = by_text[tuple(plain_words(line.text))]
        near = [u for u in same if abs(u.start - line.start) <= MAX_OFFSET_SECONDS]
        if len(near) == 1:
            yield line, near[0].speaker or ""


def measure(data: Path, seasons: Sequence[int]) -> dict[str, Cell]:
    counts, slowest = Counter[str](), 0.0
    with TemporaryDirectory() as scratch:
        for file, content in members(data / "scripts", lambda f: f.stem.isdigit()):
            Path(scratch, file.name).write_bytes(content)
        for name, truth in reference(data).items():
            files = Path(scratch, f"{name}.srt"), Path(scratch, f"{name}.html")
            if int(name[:2]) in seasons and all(file.exists() for file in files):
                start = time.perf_counter()
                lines = speakers_of(*files).lines
                slowest = max(slowest, time.perf_counter() - start)
                counts.update(episodes=1, all=len(lines), any=sum(bool(x.speaker) for x in lines))
                for line, speaker in judged(lines, truth):
                    right = plain_words(line.speaker or "") == plain_words(speaker)
                    counts.update(judged=1, named=bool(line.speaker), right=right)
    return {
        "seasons": ", ".join(map(str, seasons)),
        "episodes": counts["episodes"],
        "lines_in_MELD": counts["judged"],
        "named": counts["named"] / counts["judged"],
        "accuracy": counts["right"] / counts["named"],
        "named_of_all_lines": counts["any"] / counts["all"],
        "slowest_seconds": slowest,
    }


if __name__ == "__main__":
    rows = [measure(data_folder(), range(first, 10, 2)) for first in (1, 2)]
    print(Table("Speakers from scripts", rows).markdown())
