"""The labelled sound files that the detector's mixtures are made from."""

import math
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from faster_whisper.vad import get_vad_model
from scipy import ndimage

from funny.laughter.network import RATE
from funny.media import container as media
from funny.media.decoded_files import SAMPLE_RATE
from funny.media.levels import level_db

FRAME = SAMPLE_RATE // RATE  # samples
VAD_FRAME = 512
MUSIC_SECONDS = 60  # taken from each piece
ROLES = {
    "audience-laughter": "laughter",
    "solo-laughter": "solo",
    "dialogue": "speech",
    "read-speech": "speech",
    "crowd-and-stings": "crowd",
    "vocal": "vocal",
    "environment": "environment",
    "noise": "noise",
}


@dataclass(frozen=True)
class Sound:
    samples: np.ndarray
    active: np.ndarray  # per frame: there is speech, or for other roles, the sound itself


Pool = dict[str, list[Sound]]  # by role


def read_sounds(data: Path, music: Path) -> tuple[Pool, Pool]:
    """The training and the validation pool: every fifth origin of each folder is held out."""
    folders = [(role, sorted((data / "sounds" / name).iterdir())) for name, role in ROLES.items()]
    folders.append(("music", [f for f in sorted(music.rglob("*.ogg")) if not f.is_symlink()]))
    training: Pool = defaultdict(list)
    validation: Pool = defaultdict(list)
    for role, files in folders:
        held_out = sorted(set(map(_origin, files)))[2::5]
        for file in files:
            samples = read_audio(file)[: MUSIC_SECONDS * SAMPLE_RATE if role == "music" else None]
            samples = samples[: len(samples) // FRAME * FRAME]
            active = _speaking(samples) if role == "speech" else _sounding(samples)
            if active.sum() >= RATE // 5:
                pool = validation if _origin(file) in held_out else training
                pool[role].append(Sound(samples, active))
    return training, validation


def read_audio(file: Path) -> np.ndarray:
    """A trusted file's samples, decoded in this process because there are so many."""
    with media.open_media(str(file)) as container:
        clock = media.AudioClock(media.Walk(container, math.inf), SAMPLE_RATE, "mono")
        blocks = [block[0] for frame in container.decode(audio=0) for block in clock.place(frame)]
    return np.concatenate(blocks).astype(np.float32) / 32768


def _origin(file: Path) -> str:
    """The video, reader, speaker or effects library that a file comes from."""
    parts = file.stem.replace("-", "_").split("_")
    if file.stem.startswith("yt_") or file.suffix == ".ogg":
        return file.stem
    return parts[{"environment": -2, "vocal": 1}.get(file.parent.name, 0)]


def _sounding(samples: np.ndarray) -> np.ndarray:
    level = level_db(samples, RATE)
    return ndimage.uniform_filter1d(level, 3) > np.percentile(level, 95) - 25


def _speaking(samples: np.ndarray) -> np.ndarray:
    """Silero's verdict, which lingers after a word, trimmed to where the voice is audible."""
    voiced = get_vad_model()(np.pad(samples, (0, -len(samples) % VAD_FRAME))).ravel()
    level = level_db(samples, RATE)
    at_frames = voiced[((np.arange(len(level)) + 0.5) * FRAME / VAD_FRAME).astype(int)]
    audible = level > ndimage.maximum_filter1d(level, RATE) - 27
    return ndimage.binary_closing((at_frames > 0.4) & audible, np.ones(4, bool))
