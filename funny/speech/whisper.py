"""faster-whisper, loaded from an ordinary Whisper repository that is converted once."""

import ctypes
import hashlib
import logging
import re
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from faster_whisper import WhisperModel
from faster_whisper.audio import pad_or_trim
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_ctranslate2_storage, get_suppressed_tokens

from funny.core.errors import ModelUnavailable
from funny.core.records import Word
from funny.core.settings import settings
from funny.files.atomic import made_once
from funny.media.decoded_files import SAMPLE_RATE
from funny.runtime import hub, int8
from funny.runtime.downloads import fetch
from funny.runtime.hardware import device
from funny.runtime.whisper_encoder import SoundEncoder

DECODERS = 2  # side by side, since the steps of one are too small to share among threads
TOKENS_PER_SECOND = 8  # above any real speech, so that a loop ends early
MIN_LOG_PROBABILITY = -1.3
STRICT_LOG_PROBABILITY = -1.0  # for a second try, on sound that may be no speech at all
SURE_OF_LANGUAGE = 0.7  # on less, a short or noisy English clip is too often taken for another
OPENING, CLOSING = (
    "\"'“¿([{-",
    "\"'.。,，!！?？:：”)]}、",
)  # marks that join the next or the last word

log = logging.getLogger(__name__)


class Whisper:
    def __init__(self, name: str) -> None:
        threads, on_gpu = torch.get_num_threads(), _decodes_on_gpu()
        self.model = WhisperModel(
            str(converted(name)),
            device="cuda" if on_gpu else "cpu",
            compute_type="auto" if on_gpu else "int8",
            cpu_threads=max(1, threads // DECODERS),
            num_workers=DECODERS,
        )
        torch.set_num_threads(threads)  # CTranslate2 has set OpenMP's, which PyTorch shares.
        self.decoders = ThreadPoolExecutor(DECODERS, "whisper")
        # Even on an x86 processor, PyTorch encodes up to twice as fast as CTranslate2.
        is_faster = device().type == "cuda" or int8.is_fast()
        self.encoder = SoundEncoder(name) if is_faster and not on_gpu else None

    def words(
        self, sounds: Sequence[np.ndarray], language: str | None, *, strict: bool = False
    ) -> tuple[list[list[Word]], str]:
        """The timed words in each sound of at most 30 s, with their leading spaces; the language.

        A sound gives no words if Whisper is unsure of them, or never comes to an end.
        The library's `transcribe` would run the encoder a second time to find the language.
        """
        features = [self.model.feature_extractor(sound)[..., :-1] for sound in sounds]
        encode_each = map if self.encoder else self.decoders.map  # PyTorch uses every core.
        encoded = list(encode_each(self._encode, features))
        language = language or self._language(encoded[0])
        least = STRICT_LOG_PROBABILITY if strict else MIN_LOG_PROBABILITY
        decode = partial(self._decode, language=language, least_log_probability=least)
        return list(self.decoders.map(decode, encoded, map(len, sounds))), language

    def _decode(
        self, encoded: Any, samples: int, language: str, least_log_probability: float
    ) -> list[Word]:
        model, seconds = self.model, samples / SAMPLE_RATE
        tokenizer = Tokenizer(
            model.hf_tokenizer, model.model.is_multilingual, "transcribe", language
        )
        (result,) = model.model.generate(
            encoded,
            [model.get_prompt(tokenizer, [], without_timestamps=True)],
            beam_size=1,
            max_length=2 * self._most_tokens(seconds),
            return_scores=True,
            suppress_tokens=get_suppressed_tokens(tokenizer, [-1]),
        )
        tokens = [token for token in result.sequences_ids[0] if token < tokenizer.eot]
        is_sure = result.scores[0] >= least_log_probability
        if not is_sure or not 0 < len(tokens) < self._most_tokens(seconds):
            return []
        segment: dict[str, Any] = {"tokens": tokens, "seek": 0, "start": 0, "end": seconds}
        frames = [samples // model.feature_extractor.hop_length]
        model.add_word_timestamps([[segment]], tokenizer, encoded, frames, OPENING, CLOSING, 0)
        return _whole_words(segment["words"])

    def _most_tokens(self, seconds: float) -> int:
        """CTranslate2 writes at most half of the `max_length` that it is given."""
        return min(self.model.max_length // 2, round(16 + TOKENS_PER_SECOND * seconds))

    def _encode(self, features: np.ndarray) -> Any:
        features = pad_or_trim(features)[None]
        if not self.encoder:
            return self.model.encode(features)
        states = self.encoder.layer_states(torch.from_numpy(features))[-1]
        return get_ctranslate2_storage(self.encoder.final_norm(states).float().cpu().numpy())

    def _language(self, encoded: Any) -> str:
        if not self.model.model.is_multilingual:
            return "en"
        ranked = self.model.model.detect_language(encoded)[0]
        token, probability = ranked[0]
        is_sure = probability >= SURE_OF_LANGUAGE or dict(ranked)["<|en|>"] < 0.05
        return token.strip("<|>") if is_sure else "en"


def _decodes_on_gpu() -> bool:
    """CTranslate2 needs the cuBLAS of CUDA 12, and PyTorch brings that of CUDA 13."""
    if device().type != "cuda":
        return False
    try:
        ctypes.CDLL("cublas64_12.dll" if sys.platform == "win32" else "libcublas.so.12")
    except OSError:
        return False
    return True


def _whole_words(pieces: Sequence[dict[str, Any]]) -> list[Word]:
    """Whisper gives "self-esteem" and "1,000" in two pieces."""
    words: list[Word] = []
    for piece in pieces:
        text, end = piece["word"], float(piece["end"])
        if words and not text[:1].isspace() and not text[:1].isalnum():
            words[-1] = Word(words[-1].start, end, words[-1].text + text)
        elif text.strip():
            words.append(Word(float(piece["start"]), end, text))
    return words


def converted(name: str) -> Path:
    """The model in CTranslate2's format. It appears whole or not at all."""
    source = fetch(name)
    parent = settings().cache_dir / "whisper"
    digest = hashlib.sha256(str(source.resolve()).encode()).hexdigest()[:12]
    target = parent / f"{re.sub('[^A-Za-z0-9]+', '-', name)[-40:]}-{digest}"

    def convert(folder: Path) -> None:
        from ctranslate2.converters import TransformersConverter

        log.info("Converting %s, once", name)
        hub.silence_transformers()
        copied = ["tokenizer.json", "preprocessor_config.json"]
        converter = TransformersConverter(str(source), copy_files=copied)
        converter.convert(str(folder), quantization="int8", force=True)

    try:
        return made_once(target, convert)
    except (OSError, ValueError) as error:
        raise ModelUnavailable(
            f"The model {name} could not be converted in {parent} ({error}). "
            "Check that it is a Whisper model and that the folder has free space."
        ) from error
