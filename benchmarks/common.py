"""What the benchmarks share."""

import os
import statistics
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


def data_folder() -> Path:
    """The first argument. Without real data a benchmark is skipped, or fails in CI."""
    if len(sys.argv) > 1 and Path(sys.argv[1]).is_dir():
        return Path(sys.argv[1])
    print("Skipped: give the data folder, which docs/training.md describes.", file=sys.stderr)
    raise SystemExit(int(bool(os.environ.get("CI"))))


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median wall-clock time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


@dataclass
class Peak:
    gigabytes: float = 0


@contextmanager
def peak_memory() -> Iterator[Peak]:
    """The resident size of this process, and of the children that it starts meanwhile."""
    peak, done, process = Peak(), threading.Event(), psutil.Process()
    others = set(process.children())

    def watch() -> None:
        while not done.wait(0.1):
            with suppress(psutil.Error):
                family = {process, *process.children()} - others
                size = sum(member.memory_info().rss for member in family)
                peak.gigabytes = max(peak.gigabytes, size / 1e9)

    threading.Thread(target=watch).start()
    try:
        yield peak
    finally:
        done.set()
