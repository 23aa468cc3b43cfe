"""Run the detector over a recording, and turn its curves into laughs and spans of speech."""

import math
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch

from funny.core import intervals
from funny.core.errors import ModelUnavailable
from funny.core.intervals import Span
from funny.core.records import CURVE_RATE, Laugh
from funny.laughter.network import KIND, PIECE_SECONDS, RATE, Head, LaughterConfig, features
from funny.media.decoded_files import SAMPLE_RATE
from funny.media.levels import level_db
from funny.media.recording import Recording
from funny.runtime import hub
from funny.runtime.whisper_encoder import SoundEncoder

MARGIN_SECONDS = 1  # heard on each side of a step, for context
STEP_SECONDS = PIECE_SECONDS - 2 * MARGIN_SECONDS
CHUNK_SECONDS = 8 * STEP_SECONDS  # per turn on the models
SILENCE_DB = -75
CENTRE_GAIN = 0.1  # Some is kept, since the difference alone is mostly codec noise between laughs.
SPEECH_THRESHOLD = 0.5
SPEECH_JOIN_SECONDS = 0.2
SPEECH_MIN_SECONDS = 0.1

Read = Callable[[float, float], np.ndarray]  # the samples from one time to another


@dataclass(frozen=True)
class Heard:
    """What the detector found in a recording."""

    laughs: tuple[Laugh, ...] = ()
    laughter: tuple[Span, ...] = ()
    speech: tuple[Span, ...] = ()
    curve: tuple[float, ...] = ()  # probability of laughter, CURVE_RATE times a second
    applause: tuple[Span, ...] = ()
    speech_curve: tuple[float, ...] = ()  # probability of speech, CURVE_RATE times a second


class Detector:
    def __init__(self, config: LaughterConfig) -> None:
        self.config = config
        self.encoder = SoundEncoder(config.encoder, config.layers)
        self.head = Head(config).to(self.encoder.device).eval()

    @classmethod
    def load(cls, checkpoint: str) -> Self:
        options, weights = hub.read_checkpoint(checkpoint, KIND)
        try:
            detector = cls(LaughterConfig(**options))
            detector.head.load_state_dict(weights)
        except (TypeError, RuntimeError) as error:
            raise ModelUnavailable(f"The weights of {checkpoint} do not fit its config.") from error
        return detector

    def save(self, folder: Path) -> None:
        hub.write_checkpoint(folder, KIND, asdict(self.config), self.head.state_dict())

    def hear(self, recording: Recording) -> Iterator[np.ndarray]:
        """The curves of a whole recording, a chunk at a time; each is computed when asked for."""
        side = recording.side if recording.is_stereo else None
        for start in np.arange(0, recording.duration, CHUNK_SECONDS):
            end = min(start + CHUNK_SECONDS, recording.duration)
            yield self.curves(recording.audio, start, end, side)

    def curves(self, read: Read, start: float, end: float, side: Read | None = None) -> np.ndarray:
        """Probabilities of laughter and of speech from `start` to `end`: (frames, 2).

        Stereo is heard again with the centre turned down, which uncovers laughs under speech.
        """
        curves = self._curves(read, start, end)
        if side and self.config.side_weight:
            wide = self._curves(lambda a, b: without_centre(read(a, b), side(a, b)), start, end)
            curves[:, 0] = combined(curves[:, 0], wide[:, 0], self.config)
        return curves

    @torch.no_grad()
    def _curves(self, read: Read, start: float, end: float) -> np.ndarray:
        pieces = cut_pieces(read, start, end)
        curves = self.head(features(self.encoder, pieces).float()).sigmoid().cpu().numpy()
        curves[np.stack([level_db(piece, RATE) for piece in pieces]) < SILENCE_DB] = 0
        inner = curves[:, MARGIN_SECONDS * RATE : -MARGIN_SECONDS * RATE]
        return inner.reshape(-1, 2)[: math.floor((end - start) * RATE)]

    def summarise(self, curves: np.ndarray) -> Heard:
        laughter, speech = curves.T
        spans = laugh_spans(laughter, self.config)
        laughs = (
            Laugh(a, b, round(float(laughter[round(a * RATE) : round(b * RATE)].mean()), 3))
            for a, b in spans
        )
        points = np.arange(0, len(laughter), RATE / CURVE_RATE).astype(int)
        return Heard(
            laughs=tuple(laughs),
            laughter=tuple(spans),
            speech=tuple(
                _spans(speech > SPEECH_THRESHOLD, SPEECH_JOIN_SECONDS, SPEECH_MIN_SECONDS)
            ),
            curve=tuple(laughter[points].astype(float).round(2).tolist()),
            speech_curve=tuple(speech[points].astype(float).round(2).tolist()),
        )


def cut_pieces(read: Read, start: float, end: float) -> np.ndarray:
    """What the network hears at once, overlapping by the margins: (pieces, samples)."""
    steps = np.arange(start, end, STEP_SECONDS)
    pieces = np.zeros((len(steps), PIECE_SECONDS * SAMPLE_RATE), np.float32)
    for piece, step in zip(pieces, steps, strict=True):
        samples = read(step - MARGIN_SECONDS, step + STEP_SECONDS + MARGIN_SECONDS)
        offset = round(max(0, MARGIN_SECONDS - step) * SAMPLE_RATE)
        piece[offset : offset + len(samples)] = samples[: len(piece) - offset]
    return pieces


def without_centre(middle: np.ndarray, side: np.ndarray) -> np.ndarray:
    return (side + CENTRE_GAIN * middle).astype(np.float32)


def combined(middle: np.ndarray, wide: np.ndarray, config: LaughterConfig) -> np.ndarray:
    """Only upwards, since some mixes have their audience in the centre."""
    return middle + config.side_weight * np.maximum(0, wide - middle)


def laugh_spans(curve: np.ndarray, config: LaughterConfig) -> list[Span]:
    return _spans(curve > config.threshold, config.join_seconds, config.min_seconds)


def _spans(mask: np.ndarray, join: float, shortest: float) -> list[Span]:
    joined = intervals.join(intervals.from_mask(mask, RATE), join)
    return [(start, end) for start, end in joined if end - start >= shortest - 1e-9]
