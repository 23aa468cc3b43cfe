"""A whole analysis against stock WhisperX, in turn, on the same clips and cores.

Later arguments name the clips to time; all are timed by default.
"""

import json
import multiprocessing
import statistics
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein

from benchmarks import clips
from benchmarks.common import data_folder, peak_memory, seconds
from funny.core.figures import Cell, Table
from funny.core.records import Analysis, Request
from funny.core.settings import settings
from funny.media.recording import Recording, temporary_workspace
from funny.pipeline import analysing
from funny.scoring import load_scorer
from funny.speech import load_aligner
from funny.text.captions import plain_words

ROUNDS = 3


def ours(file: Path) -> Analysis:
    """As the page runs it, with the preview. The text encoder first forgets what it has read."""
    vars(load_scorer().encoders).pop("text", None)
    with temporary_workspace(preview=True, may_copy=True) as workspace:
        return analysing.analyze_in(workspace, Request(file)).analysis


@cache
def _peer() -> tuple[Any, Any]:
    import torch
    import whisperx

    from funny.speech.whisper import converted

    model = whisperx.load_model(
        str(converted(settings().whisper_model)),
        "cpu",
        compute_type="int8",
        language="en",
        threads=torch.get_num_threads(),
    )
    return model, load_aligner()


def peer(sound: np.ndarray, align: bool = True) -> str:
    """Its sound is decoded beforehand and its language is given, both in its favour."""
    import whisperx

    model, aligner = _peer()
    segments = model.transcribe(sound, batch_size=8)["segments"]
    if align:
        whisperx.align(segments, aligner.model, aligner.metadata, sound, "cpu")
    return " ".join(segment["text"] for segment in segments)


def sound_of(file: Path) -> np.ndarray:
    with temporary_workspace() as workspace:
        recording = Recording(Request(file), workspace)
        return recording.audio(0, recording.duration)


def word_error_rate(data: Path, texts: Sequence[str]) -> float:
    reference = json.loads((data / "recordings" / "lecture.whisper-medium.json").read_text())
    words = plain_words(" ".join(segment["text"] for segment in reference["segments"]))
    return Levenshtein.distance(words, plain_words(" ".join(texts))) / len(words)


def compared(file: Path, other: ProcessPoolExecutor) -> dict[str, Cell]:
    sound, times = sound_of(file), []
    with peak_memory() as peak:
        moments = len(ours(file).moments)
    for _ in range(ROUNDS):
        theirs = seconds(lambda: other.submit(peer, sound).result())
        times.append((seconds(lambda: ours(file)), theirs))
    mine, theirs = map(statistics.median, zip(*times, strict=True))
    return {"moments": moments, "funny": mine, "WhisperX": theirs, "ratio": mine / theirs} | {
        "peak_GB": peak.gigabytes
    }


def main(data: Path) -> None:
    # The peer has a process of its own, so that neither side's thread pools disturb the other's.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as other:
        lecture = data / "recordings" / "lecture.webm"
        transcripts = {
            "funny": [moment.text for moment in ours(lecture).moments],
            "WhisperX": [other.submit(peer, sound_of(lecture), False).result()],
        }
        other.submit(peer, sound_of(lecture)[:160_000]).result()
        rows: list[dict[str, Cell]] = []
        for name in sys.argv[2:] or [*clips.SOUNDS, *clips.CAMERAS]:
            file = clips.minute(data, name) if name in clips.SOUNDS else clips.filmed(data, name)
            rows.append({"clip": name} | compared(file, other))
    notes = [f"Medians of {ROUNDS} warm runs."]
    print(Table("Seconds for a minute", rows, notes).markdown(), end="\n\n")
    rates: list[dict[str, Cell]] = [
        {"transcriber": name, "word_error_rate": word_error_rate(data, texts)}
        for name, texts in transcripts.items()
    ]
    print(Table("The lecture, against Whisper-medium", rates).markdown())


if __name__ == "__main__":
    main(data_folder())
