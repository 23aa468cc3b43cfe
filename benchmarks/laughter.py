"""What the detector marks in dialogue without an audience and in song, and its speed."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.common import data_folder, seconds
from funny.core import intervals
from funny.core.figures import Cell, Table
from funny.core.records import Request
from funny.files.folders import recordings_in
from funny.laughter import load_detector
from funny.laughter.heard import Heard
from funny.media.recording import Recording, temporary_workspace
from funny.pipeline import analysing

SONG_MARGINS = (60, 15)  # seconds of talk before a song, at most, and of applause after it


def hear(file: Path) -> tuple[Heard, float]:
    """What is in the file, and how long it lasts."""
    detector = load_detector()
    with temporary_workspace() as workspace:
        recording = Recording(Request(file), workspace)
        curves = np.concatenate(list(detector.hear(recording)))
    return detector.summarise(curves), recording.duration


def marked_share(files: Sequence[Path]) -> float:
    found = [hear(file) for file in files]
    marked = sum(intervals.total(heard.laughter) for heard, _ in found)
    return marked / sum(duration for _, duration in found)


def song(file: Path) -> dict[str, Cell]:
    """Breaths and the piano's bars are no voice, so the share cannot reach one."""
    heard, duration = hear(file)
    start, end = SONG_MARGINS[0], duration - SONG_MARGINS[1]
    voice = intervals.within(heard.speech, start, end)
    share = intervals.total(voice) / (end - start)
    return {"song": file.stem, "seconds": round(end - start), "voice": share, "pieces": len(voice)}


def times_real_time(file: Path) -> float:
    duration = analysing.find_laughs(Request(file)).duration
    return duration / seconds(lambda: analysing.find_laughs(Request(file)), 3)


if __name__ == "__main__":
    data = data_folder()
    speeds: list[dict[str, Cell]] = [
        {"recording": file.name, "times_real_time": round(times_real_time(file))}
        for file in sorted((data / "recordings").glob("*.opus"))
    ]
    print(Table("Speed", speeds).markdown(), end="\n\n", flush=True)
    house = marked_share(recordings_in(data / "sarcasm-clips" / "house"))
    print(Table("No audience", [{"sound": "dialogue", "marked": house}]).markdown(), end="\n\n")
    print(Table("Singing", [song(file) for file in recordings_in(data / "lehrer")]).markdown())
