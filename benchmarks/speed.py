"""A whole analysis against stock WhisperX, in turn, on the same clips and cores."""

import json
import multiprocessing
import statistics
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein

from benchmarks import clips
from benchmarks.common import data_folder, seconds
from funny.core.figures import Cell, Table
from funny.core.records import Analysis, Request
from funny.core.settings import settings
from funny.media.recording import Recording, temporary_workspace
from funny.pipeline import analysing
from funny.speech import load_aligner
from funny.text.captions import plain_words

ROUNDS = 3


def ours(file: Path) -> Analysis:
    """As the page runs it, with the preview."""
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


def videomae_seconds() -> float:
    """One window through VideoMAE-base. Random weights cost the same."""
    import torch
    from transformers import VideoMAEConfig, VideoMAEModel

    model, window = VideoMAEModel(VideoMAEConfig()).eval(), torch.rand(1, 16, 3, 224, 224)
    with torch.no_grad():
        return seconds(lambda: model(window), ROUNDS)


def sound_of(file: Path) -> np.ndarray:
    with temporary_workspace() as workspace:
        recording = Recording(Request(file), workspace)
        return recording.audio(0, recording.duration)


def word_error_rate(data: Path, texts: Sequence[str]) -> float:
    reference = json.loads((data / "recordings" / "lecture.whisper-medium.json").read_text())
    words = plain_words(" ".join(segment["text"] for segment in reference["segments"]))
    return Levenshtein.distance(words, plain_words(" ".join(texts))) / len(words)


def main(data: Path) -> None:
    # The peer has a process of its own, so that neither side's thread pools disturb the other's.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as other:
        lecture = data / "recordings" / "lecture.webm"
        transcripts = {
            "funny": [moment.text for moment in ours(lecture).moments],
            "WhisperX": [other.submit(peer, sound_of(lecture), False).result()],
        }
        other.submit(peer, sound_of(lecture)[:160_000]).result()
        window = other.submit(videomae_seconds).result()
        rows: list[dict[str, Cell]] = []
        for kind in clips.SOUNDS:
            file, times = clips.minute(data, kind), []
            sound, moments = sound_of(file), len(ours(file).moments)
            for _ in range(ROUNDS):
                theirs = seconds(lambda sound=sound: other.submit(peer, sound).result())  # type: ignore[misc]
                times.append((seconds(lambda file=file: ours(file)), theirs))  # type: ignore[misc]
            mine, theirs = map(statistics.median, zip(*times, strict=True))
            rows.append(
                {"clip": kind, "moments": moments, "funny": mine, "WhisperX": theirs}
                | {"ratio": mine / theirs, "with_VideoMAE": mine / (theirs + moments * window)}
            )
    note = f"Medians of {ROUNDS} warm runs. VideoMAE-base takes {window:.2f} s a window."
    print(Table("Seconds for 60 s at 720p", rows, [note]).markdown(), end="\n\n")
    rates: list[dict[str, Cell]] = [
        {"transcriber": name, "word_error_rate": word_error_rate(data, texts)}
        for name, texts in transcripts.items()
    ]
    print(Table("The lecture, against Whisper-medium", rates).markdown())


if __name__ == "__main__":
    main(data_folder())
