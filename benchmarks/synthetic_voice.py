"""FunnyNet-W's experiment: the same lines, re-voiced by text-to-speech.

A synthetic voice keeps the words and their length but none of the delivery, so what sound loses
here is what it knew of delivery. It needs `pip install -r tools/sample/requirements.txt`.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
from huggingface_hub import hf_hub_download
from piper import PiperVoice
from scipy import signal, special

from benchmarks.common import data_folder
from funny.core.figures import Table
from funny.laughter.detector import Heard
from funny.media.decoded_files import SAMPLE_RATE
from funny.scoring import load_scorer
from funny.scoring.feature_cache import FeatureCache
from funny.scoring.windows import WINDOW_SECONDS, Window, cut_sound
from funny.training.fusion.default_data import DefaultData
from funny.training.fusion.evaluation import Judge
from funny.training.fusion.examples import Example
from funny.training.fusion.fit import predict

VOICES, VOICE = "rhasspy/piper-voices", "en/en_US/john/medium/en_US-john-medium.onnx"
GAP = np.zeros(SAMPLE_RATE // 2, np.float32)


def windows(lines: Sequence[Example], voice: PiperVoice) -> list[Window]:
    """One recording's lines, said one after the other."""
    said, found = np.zeros(0, np.float32), []
    for line in lines:
        wave = np.concatenate([part.audio_float_array for part in voice.synthesize(line.text)])
        wave = signal.resample_poly(wave, SAMPLE_RATE, voice.config.sample_rate)
        audible = np.flatnonzero(np.abs(wave) > 0.02 * np.abs(wave).max())
        wave = wave[audible[0] : audible[-1] + 1]
        said = np.concatenate([said, GAP, wave])[-WINDOW_SECONDS * SAMPLE_RATE :]
        seconds = len(wave) / SAMPLE_RATE
        found.append(Window(0, _cut(said), {}, len(line.text.split()), seconds))
    return found


def _cut(said: np.ndarray) -> np.ndarray | None:
    def read(start: float, end: float) -> np.ndarray:
        return said[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)]

    return cut_sound(read, Heard(), len(said) / SAMPLE_RATE)


if __name__ == "__main__":
    scorer = load_scorer()
    real = DefaultData(data_folder(), scorer.encoders).labelled_recordings
    files = [hf_hub_download(VOICES, name) for name in (VOICE, f"{VOICE}.json")]
    voice, recordings = PiperVoice.load(*files), groupby(real, lambda line: line.group)
    voiced = [window for _, lines in recordings for window in windows(list(lines), voice)]
    tokens = scorer.encoders.encode_audio(voiced, FeatureCache())
    synthetic = [replace(line, audio=[audio]) for line, audio in zip(real, tokens, strict=True)]
    judge, threshold = Judge(real), scorer.config.threshold
    rows = [
        judge.row(name, special.expit(predict(scorer.fusion, lines, parts)[0]), threshold)
        for name, lines, parts in (
            ("words", real, ["text"]),
            ("the real voice", real, ["audio"]),
            ("a synthetic voice", synthetic, ["audio"]),
            ("words and the real voice", real, ["audio", "text"]),
            ("words and a synthetic voice", synthetic, ["audio", "text"]),
        )
    ]
    print(Table("The labelled recordings, re-voiced", rows, [judge.scope]).markdown())
