"""A whole analysis against stock WhisperX, in turn, on the same clips and cores.

Later arguments name the clips to time; all are timed by default.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from benchmarks import clips
from benchmarks.common import data_folder, peak_memory, seconds
from funny.core.figures import Cell, Table
from funny.core.records import Analysis, Request
from funny.core.settings import settings
from funny.media.recording import Recording, temporary_workspace
from funny.pipeline import analysing
from funny.runtime.downloads import fetch
from funny.scoring import load_scorer
from funny.speech.whisper import converted
from funny.text.captions import plain_words

ROUNDS = 3

type Peer = Callable[[np.ndarray], str]


def ours(file: Path) -> Analysis:
    """As the page runs it, with the preview. The text encoder first forgets what it has read."""
    vars(load_scorer().encoders).pop("text", None)
    with temporary_workspace(preview=True, may_copy=True) as workspace:
        return analysing.analyze_in(workspace, Request(file)).analysis


@contextmanager
def whisperx() -> Iterator[Peer]:
    """WhisperX with our models, in an environment of its own that uv makes on first use."""
    uv = shutil.which("uv") or Path(__file__).parents[1] / ".uv" / "bin" / "uv"
    models = converted(settings().whisper_model), fetch(settings().align_model)
    command = [uv, "run", "--quiet", "--script", Path(__file__).with_name("peer.py"), *models]
    pipe, variables = subprocess.PIPE, os.environ | {"PYANNOTE_METRICS_ENABLED": "0"}
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=variables) as child,
    ):

        def transcribe(sound: np.ndarray) -> str:
            assert child.stdin and child.stdout
            np.save(file := Path(folder) / "sound.npy", sound)
            print(file, file=child.stdin, flush=True)
            return json.loads(child.stdout.readline())

        yield transcribe


def sound_of(file: Path) -> np.ndarray:
    with temporary_workspace() as workspace:
        recording = Recording(Request(file), workspace)
        return recording.audio(0, recording.duration)


def word_error_rate(data: Path, texts: Sequence[str]) -> float:
    reference = json.loads((data / "recordings" / "lecture.whisper-medium.json").read_text())
    words = plain_words(" ".join(segment["text"] for segment in reference["segments"]))
    return Levenshtein.distance(words, plain_words(" ".join(texts))) / len(words)


def compared(file: Path, peer: Peer) -> dict[str, Cell]:
    sound, times = sound_of(file), []
    with peak_memory() as peak:
        moments = len(ours(file).moments)
    for _ in range(ROUNDS):
        theirs = seconds(lambda: peer(sound))
        times.append((seconds(lambda: ours(file)), theirs))
    mine, theirs = map(statistics.median, zip(*times, strict=True))
    return {"moments": moments, "funny": mine, "WhisperX": theirs, "ratio": mine / theirs} | {
        "peak_GB": peak.gigabytes
    }


def main(data: Path) -> None:
    with whisperx() as peer:
        lecture = data / "recordings" / "lecture.webm"
        transcripts = {
            "funny": [moment.text for moment in ours(lecture).moments],
            "WhisperX": [peer(sound_of(lecture))],
        }
        rows: list[dict[str, Cell]] = []
        for name in sys.argv[2:] or [*clips.SOUNDS, *clips.CAMERAS]:
            file = clips.minute(data, name) if name in clips.SOUNDS else clips.filmed(data, name)
            rows.append({"clip": name} | compared(file, peer))
    notes = [f"Medians of {ROUNDS} warm runs."]
    print(Table("Seconds for a minute", rows, notes).markdown(), end="\n\n")
    rates: list[dict[str, Cell]] = [
        {"transcriber": name, "word_error_rate": word_error_rate(data, texts)}
        for name, texts in transcripts.items()
    ]
    print(Table("The lecture, against Whisper-medium", rates).markdown())


if __name__ == "__main__":
    main(data_folder())
