"""Labelled recordings to Examples, cut by the code that serves them. Each file is cached."""

import hashlib
import json
import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from safetensors import safe_open
from safetensors.numpy import save_file

from funny.core.records import Line, Request
from funny.core.settings import settings
from funny.files.atomic import whole_file
from funny.media.decoded_files import SAMPLE_RATE
from funny.media.levels import level_db
from funny.media.recording import Recording, temporary_workspace
from funny.pipeline.listener import Listener
from funny.runtime.downloads import checkpoint_key, digest
from funny.scoring import windows
from funny.scoring.encoders import Encoders, Tokens
from funny.scoring.feature_cache import FeatureCache
from funny.scoring.windows import Window
from funny.training.fusion.examples import Example

AUGMENTED_VIEWS = 2  # of each window, for a deep encoder; cues are too few to need them
CONTROL_SECONDS = 0.3
SENSES = ("audio", "vision", "early_audio")
MAX_SHIFT_SECONDS = 0.25  # backwards only: a shift forwards would let the laugh in
NOISE_DB = (-40, -15)
MAX_TURN_DEGREES = 12
LINES_AT_ONCE = 16

Labelling = Callable[[Listener], list[tuple[Line, Example]]]


def extract(
    request: Request, label: Labelling, labels_key: str, encoders: Encoders
) -> list[Example]:
    """`labels_key` must change whenever `label` would answer differently."""
    detector = checkpoint_key(settings().laughter_checkpoint)
    content = digest(filter(None, (request.file, request.subtitles)))
    config = encoders.config
    models = (encoders.audio_key, config.vision_encoder, config.votes, settings().whisper_model)
    key = repr([content, detector, labels_key, models, windows.VERSION])
    cached = settings().cache_dir / "examples" / hashlib.sha256(key.encode()).hexdigest()
    if not cached.exists():
        rng = np.random.default_rng(zlib.crc32(key.encode()))
        with temporary_workspace() as workspace, Recording(request, workspace) as recording:
            listener = Listener(request, recording)
            labelled, cache = label(listener), FeatureCache(workspace.features)
            examples = [
                example
                for first in range(0, len(labelled), LINES_AT_ONCE)
                for example in _encoded(
                    labelled[first : first + LINES_AT_ONCE], listener, encoders, cache, rng
                )
            ]
        _save(cached, examples)
    return _load(cached)


def _encoded(
    labelled: Sequence[tuple[Line, Example]],
    listener: Listener,
    encoders: Encoders,
    cache: FeatureCache,
    rng: np.random.Generator,
) -> list[Example]:
    lines, recording, heard = [line for line, _ in labelled], listener.recording, listener.heard
    views = [[windows.window_for(line, recording, heard) for line in lines]]
    has_encoder = encoders.config.audio_encoder or encoders.config.vision_encoder
    for _ in range(AUGMENTED_VIEWS if has_encoder else 0):
        # Shared by neighbouring lines, so that the frames that they share are encoded once.
        degrees, mirrored = rng.uniform(-1, 1) * MAX_TURN_DEGREES, bool(rng.integers(2))
        shifts = rng.uniform(0, MAX_SHIFT_SECONDS, len(lines))
        cut = (
            windows.window_for(a, recording, heard, b) for a, b in zip(lines, shifts, strict=True)
        )
        views.append([_augmented(window, degrees, mirrored, rng) for window in cut])
    audio = zip(*(encoders.encode_audio(view, cache) for view in views), strict=True)
    vision = zip(*(encoders.encode_vision(view, cache) for view in views), strict=True)
    sooner = [windows.window_for(line, recording, heard, CONTROL_SECONDS) for line in lines]
    columns = (labelled, views[0], audio, vision, encoders.encode_audio(sooner, cache))
    return [
        replace(
            example,
            cut=_cut(window),
            audio=_there(sound),
            vision=_there(sight),
            early_audio=[early],
        )
        for (_, example), window, sound, sight, early in zip(*columns, strict=True)
    ]


def _augmented(window: Window, degrees: float, mirrored: bool, rng: np.random.Generator) -> Window:
    sound, frames = window.sound, {}
    if sound is not None:
        level = float(sound.std()) * 10 ** (rng.uniform(*NOISE_DB) / 20)
        sound = sound + level * rng.standard_normal(len(sound), np.float32)
    for second, frame in window.frames.items():
        turned = Image.fromarray(frame).rotate(degrees, Image.Resampling.BILINEAR)
        frames[second] = np.asarray(ImageOps.mirror(turned) if mirrored else turned)
    return replace(window, sound=sound, frames=frames)


def _there(views: Sequence[Tokens]) -> Sequence[Tokens]:
    return (None,) if views[0] is None else [view for view in views if view is not None]


def _cut(window: Window) -> list[float]:
    if window.sound is None:
        return []
    level = level_db(window.sound, 20)
    return [len(window.sound) / SAMPLE_RATE, float(level[-4:].mean() - level.mean())]


def _save(file: Path, examples: Sequence[Example]) -> None:
    tensors = {
        f"{place}.{sense}": np.stack(views).astype(np.float16)
        for place, example in enumerate(examples)
        for sense in SENSES
        if (views := getattr(example, sense))[0] is not None
    }
    plain = [{k: v for k, v in vars(example).items() if k not in SENSES} for example in examples]
    with whole_file(file) as draft:
        save_file(tensors, draft, {"examples": json.dumps(plain)})


def _load(file: Path) -> list[Example]:
    with safe_open(file, "numpy") as stored:
        plain = json.loads(stored.metadata()["examples"])
        for name in stored.keys():  # noqa: SIM118 (not a dict)
            place, sense = name.split(".")
            plain[int(place)][sense] = list(stored.get_tensor(name))
    return [Example(**fields) for fields in plain]
