"""The sound files, one class a folder, that the detector's mixtures are made from."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from faster_whisper.vad import get_vad_model
from scipy import ndimage

from funny.core.errors import BadInput
from funny.core.progress import track
from funny.laughter.network import RATE
from funny.media import container as media
from funny.media.decoded_files import SAMPLE_RATE
from funny.media.levels import level_db
from funny.training.laughter import generated
from funny.training.laughter.effects import FRAME

VAD_FRAME = 512
MUSIC_SECONDS = 60  # taken from each piece
SUNG_SECONDS = 6  # of speech, for one song
FOLDERS = {
    "audience-laughter": "laughter",
    "solo-laughter": "solo",
    "dialogue": "dialogue",
    "read-speech": "reading",
    "crowd-and-stings": "crowd",
    "vocal": "vocal",
    "environment": "environment",
    "noise": "noise",
}


@dataclass(frozen=True)
class Sound:
    samples: np.ndarray
    active: np.ndarray  # per frame: there is a voice, or for other roles, the sound itself


Pool = dict[str, list[Sound]]  # by role


def read_sounds(data: Path, music: Path) -> tuple[Pool, Pool]:
    """The training and the validation pool: every fifth origin of each folder is held out.

    The few recordings of applause are all held out, to show that generated applause carries over.
    """
    folders = [(role, files_in(data / "sounds" / name, "*")) for name, role in FOLDERS.items()]
    training: Pool = defaultdict(list)
    validation: Pool = defaultdict(list)
    for role, files in track([*folders, ("music", files_in(music, "*.ogg"))], "Reading sounds"):
        held_out = every_fifth(map(_origin, files))
        for file in files:
            samples = read_audio(file, seconds=MUSIC_SECONDS if role == "music" else math.inf)[0]
            active = speaking(samples) if role in ("dialogue", "reading") else sounding(samples)
            if active.sum() < RATE // 5 and role != "dialogue":
                continue
            if role == "crowd" and _is_applause(file, samples):
                validation["applause"].append(Sound(samples, active))
            else:
                pool = validation if _origin(file) in held_out else training
                pool[role].append(Sound(samples, active))
    return training, validation


def with_generated(pool: Pool, seed: int, count: int) -> Pool:
    """The pool with `count` songs made from its speech, some piano, and applause if it has none."""
    rng, speech = np.random.default_rng(seed), pool["dialogue"] + pool["reading"]
    songs = []
    for _ in range(count):
        sound = speech[rng.integers(len(speech))]
        first = rng.integers(max(1, len(sound.active) - SUNG_SECONDS * RATE))
        stop = first + SUNG_SECONDS * RATE
        if (active := sound.active[first:stop]).mean() > 0.5:
            samples = sound.samples[first * FRAME : stop * FRAME]
            songs.append(Sound(*generated.sung(rng, samples, active)))
    pianos = [generated.piano(rng, 13) for _ in range(count // 4)]
    ovations = [generated.applause(rng, 6) for _ in range(0 if pool["applause"] else count)]
    return pool | {
        "song": songs,
        "piano": [Sound(samples, sounding(samples)) for samples in pianos],
        "applause": pool["applause"] + [Sound(samples, sounding(samples)) for samples in ovations],
    }


def files_in(folder: Path, pattern: str) -> list[Path]:
    files = [file for file in sorted(folder.rglob(pattern)) if not file.is_symlink()]
    if not files:
        raise BadInput(f"{folder} holds no sound to train on; docs/laughter.md lists the folders.")
    return files


def every_fifth(names: Iterable[str]) -> set[str]:
    """Those that are held out for validation."""
    return set(sorted(set(names))[2::5])


def read_audio(file: Path, layout: str = "mono", seconds: float = math.inf) -> np.ndarray:
    """A trusted file's (channels, samples) in whole frames; there are too many for a child each."""
    blocks: list[np.ndarray] = []
    with media.open_media(str(file)) as container:
        clock = media.AudioClock(media.Walk(container, math.inf), SAMPLE_RATE, layout)
        for frame in container.decode(audio=0):
            blocks += clock.place(frame)
            if clock.samples >= seconds * SAMPLE_RATE:
                break
    channels = np.concatenate(blocks, axis=1).reshape(-1, clock.channels).T
    return channels[:, : channels.shape[1] // FRAME * FRAME].astype(np.float32) / 32768


def sounding(samples: np.ndarray) -> np.ndarray:
    level = level_db(samples, RATE)
    return ndimage.uniform_filter1d(level, 3) > np.percentile(level, 95) - 25


def speaking(samples: np.ndarray) -> np.ndarray:
    """Silero's verdict, which lingers after a word, trimmed to where the voice is audible."""
    voiced = get_vad_model()(np.pad(samples, (0, -len(samples) % VAD_FRAME))).ravel()
    level = level_db(samples, RATE)
    at_frames = voiced[((np.arange(len(level)) + 0.5) * FRAME / VAD_FRAME).astype(int)]
    audible = level > ndimage.maximum_filter1d(level, RATE) - 27
    return ndimage.binary_closing((at_frames > 0.4) & audible, np.ones(4, bool))


def _is_applause(file: Path, samples: np.ndarray) -> bool:
    """Anything under a second is a sting, whatever its name."""
    return ("applause" in file.stem or "cheering" in file.stem) and len(samples) > SAMPLE_RATE


def _origin(file: Path) -> str:
    """The video, reader, speaker or effects library that a file comes from."""
    parts = file.stem.replace("-", "_").split("_")
    if file.stem.startswith("yt_") or file.suffix == ".ogg":
        return file.stem
    return parts[{"environment": -2, "vocal": 1}.get(file.parent.name, 0)]
