"""Time and memory from one minute to sixty. Later arguments are other lengths, in minutes."""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import clips
from benchmarks.common import data_folder, peak_memory, seconds
from benchmarks.speed import ours
from funny.core.figures import Cell, Table


def measure(file: Path, minutes: int) -> dict[str, Cell]:
    with peak_memory() as peak:
        taken = seconds(partial(ours, file))
    return {
        "minutes": minutes,
        "seconds": taken,
        "per_minute": taken / minutes,
        "peak_GB": peak.gigabytes,
    }


if __name__ == "__main__":
    clip, rows = clips.minute(data_folder(), "sitcom"), []
    ours(clip)
    with TemporaryDirectory() as scratch:
        for minutes in map(int, sys.argv[2:] or (1, 10, 60)):
            rows.append(measure(clips.repeated(clip, minutes, Path(scratch, "long.mp4")), minutes))
    print(Table("A whole analysis at 720p", rows).markdown())
