"""Run the detector over a recording, and turn its curves into laughs and spans of speech."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch

from funny.core import intervals
from funny.core.intervals import Span
from funny.core.records import CURVE_RATE, Laugh
from funny.laughter.heard import Heard, Read
from funny.laughter.network import (
    APPLAUSE,
    KIND,
    LAUGHTER,
    PIECE_SECONDS,
    RATE,
    SPEECH,
    Head,
    LaughterConfig,
    features,
)
from funny.media.decoded_files import SAMPLE_RATE
from funny.media.levels import level_db
from funny.media.recording import Recording
from funny.runtime import hub
from funny.runtime.hardware import in_batches
from funny.runtime.whisper_encoder import SoundEncoder

FORMAT_VERSION = 2  # 1 had no applause and no peak threshold, which the config's defaults give
MARGIN_SECONDS = 1  # heard on each side of a step, for context
STEP_SECONDS = PIECE_SECONDS - 2 * MARGIN_SECONDS
CHUNK_SECONDS = 8 * STEP_SECONDS  # per turn on the models
SILENCE_DB = -75
CENTRE_GAIN = 0.1  # Some is kept, since the difference alone is mostly codec noise between laughs.
SPEECH_THRESHOLD = 0.5
SPEECH_JOIN_SECONDS = 0.2
SPEECH_MIN_SECONDS = 0.1
APPLAUSE_JOIN_SECONDS = 0.5
APPLAUSE_MIN_SECONDS = 1.0


class Detector:
    def __init__(self, config: LaughterConfig) -> None:
        self.config = config
        self.encoder = SoundEncoder(config.encoder, config.layers)
        self.head = Head(config).to(self.encoder.device).eval()

    @classmethod
    def load(cls, checkpoint: str) -> Detector:
        def build(stored: hub.Checkpoint) -> Detector:
            detector = cls(LaughterConfig(**stored.config))
            detector.head.load_state_dict(stored.weights)
            return detector

        return hub.load_checkpoint(checkpoint, KIND, build, newest=FORMAT_VERSION)

    def save(self, folder: Path) -> None:
        config, weights = asdict(self.config), self.head.state_dict()
        hub.write_checkpoint(folder, KIND, config, weights, version=FORMAT_VERSION)

    def hear(self, recording: Recording) -> Iterator[np.ndarray]:
        """The curves of a whole recording, a chunk at a time; each is computed when asked for."""
        side = recording.side if recording.is_stereo else None
        for start, end in _chunks(recording.duration):
            yield self.curves(recording.audio, start, end, side)

    def curves(self, read: Read, start: float, end: float, side: Read | None = None) -> np.ndarray:
        """Probabilities of laughter, speech and applause from `start` to `end`: (frames, outputs).

        Stereo is heard again with the centre turned down, which uncovers laughs under speech.
        """
        curves = self._curves(read, start, end)
        if side and self.config.side_weight:
            wide = self._curves(lambda a, b: without_centre(read(a, b), side(a, b)), start, end)
            curves[:, LAUGHTER] = combined(curves[:, LAUGHTER], wide[:, LAUGHTER], self.config)
        return curves

    def curves_of(self, samples: np.ndarray) -> np.ndarray:
        """The same for the whole of a mono sound that is in memory."""

        def read(start: float, end: float) -> np.ndarray:
            return samples[max(0, round(start * SAMPLE_RATE)) : round(end * SAMPLE_RATE)]

        chunks = _chunks(len(samples) / SAMPLE_RATE)
        return np.concatenate([self._curves(read, start, end) for start, end in chunks])

    @torch.no_grad()
    def _curves(self, read: Read, start: float, end: float) -> np.ndarray:
        def hear(batch: Sequence[np.ndarray]) -> np.ndarray:
            return (
                self.head(features(self.encoder, np.stack(batch)).float()).sigmoid().cpu().numpy()
            )

        pieces = cut_pieces(read, start, end)
        curves = np.stack(list(in_batches(list(pieces), hear)))
        curves[np.stack([level_db(piece, RATE) for piece in pieces]) < SILENCE_DB] = 0
        inner = curves[:, MARGIN_SECONDS * RATE : -MARGIN_SECONDS * RATE]
        return inner.reshape(-1, self.config.outputs)[: math.floor((end - start) * RATE)]

    def summarise(self, curves: np.ndarray) -> Heard:
        laughter, speech = curves[:, LAUGHTER], curves[:, SPEECH]
        spans = laugh_spans(laughter, self.config)
        laughs = (Laugh(*span, round(float(during(laughter, span).mean()), 3)) for span in spans)
        points = np.arange(0, len(laughter), RATE / CURVE_RATE).astype(int)
        return Heard(
            laughs=tuple(laughs),
            laughter=tuple(spans),
            speech=tuple(speech_spans(speech)),
            applause=tuple(applause_spans(curves, self.config)),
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
    spans = _spans(curve > config.threshold, config.join_seconds, config.min_seconds)
    return [span for span in spans if during(curve, span).max() >= config.peak_threshold]


def speech_spans(curve: np.ndarray) -> list[Span]:
    return _spans(curve > SPEECH_THRESHOLD, SPEECH_JOIN_SECONDS, SPEECH_MIN_SECONDS)


def applause_spans(curves: np.ndarray, config: LaughterConfig) -> list[Span]:
    """From all the curves, since a network may have none for applause."""
    if config.applause_threshold is None:
        return []
    clapping = curves[:, APPLAUSE] > config.applause_threshold
    return _spans(clapping, APPLAUSE_JOIN_SECONDS, APPLAUSE_MIN_SECONDS)


def during(curve: np.ndarray, span: Span) -> np.ndarray:
    return curve[round(span[0] * RATE) : round(span[1] * RATE)]


def _chunks(duration: float) -> list[Span]:
    starts = range(0, math.ceil(duration), CHUNK_SECONDS)
    return [(start, min(start + CHUNK_SECONDS, duration)) for start in starts]


def _spans(mask: np.ndarray, join: float, shortest: float) -> list[Span]:
    joined = intervals.join(intervals.from_mask(mask, RATE), join)
    return [(start, end) for start, end in joined if end - start >= shortest - 1e-9]
