"""The detector's false marks, and its speed. A second argument is the folder of music."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.common import data_folder, seconds
from funny.core import intervals
from funny.core.figures import Cell, Table
from funny.core.records import Request
from funny.files.folders import recordings_in
from funny.laughter import load_detector
from funny.media.decoded_files import SAMPLE_RATE
from funny.pipeline import analysing
from funny.training.laughter.sounds import read_sounds


def marked_share(files: Sequence[Path]) -> float:
    found = [analysing.find_laughs(Request(file)) for file in files]
    marked = sum(laugh.end - laugh.start for analysis in found for laugh in analysis.laughs)
    return marked / sum(analysis.duration for analysis in found)


def times_real_time(file: Path) -> float:
    duration = analysing.find_laughs(Request(file)).duration
    return duration / seconds(lambda: analysing.find_laughs(Request(file)), 3)


def held_out(data: Path, music: Path) -> list[dict[str, Cell]]:
    """The sounds of the validation mixtures, each alone."""
    detector, pool = load_detector(), read_sounds(data, music)[1]
    rows: list[dict[str, Cell]] = []
    for role, name in (("crowd", "applause, boos and stings"), ("music", "music")):
        lengths = [len(sound.samples) / SAMPLE_RATE for sound in pool[role]]
        curves = (
            detector.curves(partial(_between, sound.samples), 0, length)
            for sound, length in zip(pool[role], lengths, strict=True)
        )
        marked = sum(intervals.total(detector.summarise(curve).laughter) for curve in curves)
        rows.append({"sound": name, "marked": marked / sum(lengths)})
    return rows


def _between(samples: np.ndarray, start: float, end: float) -> np.ndarray:
    return samples[max(0, round(start * SAMPLE_RATE)) : round(end * SAMPLE_RATE)]


if __name__ == "__main__":
    data = data_folder()
    speeds: list[dict[str, Cell]] = [
        {"recording": file.name, "times_real_time": round(times_real_time(file))}
        for file in sorted((data / "recordings").glob("*.opus"))
    ]
    print(Table("Speed", speeds).markdown(), end="\n\n", flush=True)
    house = marked_share(recordings_in(data / "sarcasm-clips" / "house"))
    marks = held_out(data, Path(sys.argv[2]) if sys.argv[2:] else data / "music")
    print(Table("Laugh-free sound", [{"sound": "dialogue", "marked": house}, *marks]).markdown())
