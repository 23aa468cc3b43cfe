"""Time and memory from one minute to sixty. Later arguments are other lengths, in minutes."""

import sys
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks import clips
from benchmarks.common import data_folder, seconds
from benchmarks.speed import ours
from funny.core.figures import Cell, Table


def measure(file: Path, minutes: int) -> dict[str, Cell]:
    """Memory is the resident size of this process and its decoders."""
    peak, done = 0, threading.Event()

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.1):
            with suppress(psutil.Error):
                family = [psutil.Process(), *psutil.Process().children()]
                peak = max(peak, sum(process.memory_info().rss for process in family))

    threading.Thread(target=watch).start()
    taken = seconds(partial(ours, file))
    done.set()
    return {
        "minutes": minutes,
        "seconds": taken,
        "per_minute": taken / minutes,
        "peak_GB": peak / 1e9,
    }


if __name__ == "__main__":
    clip, rows = clips.minute(data_folder(), "sitcom"), []
    ours(clip)
    with TemporaryDirectory() as scratch:
        for minutes in map(int, sys.argv[2:] or (1, 10, 60)):
            rows.append(measure(clips.repeated(clip, minutes, Path(scratch, "long.mp4")), minutes))
    print(Table("A whole analysis at 720p", rows).markdown())
