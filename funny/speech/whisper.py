"""faster-whisper, loaded from an ordinary Whisper repository that is converted once."""

import hashlib
import logging
import re
from collections.abc import Sequence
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
from funny.runtime import int8
from funny.runtime.downloads import fetch
from funny.runtime.hardware import device, in_batches
from funny.runtime.whisper_encoder import SoundEncoder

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
        self.model = WhisperModel(
            str(converted(name)),
            device=device().type,
            compute_type="auto" if device().type == "cuda" else "int8",
            cpu_threads=torch.get_num_threads(),
        )
        # On an x86 processor, PyTorch encodes up to twice as fast as CTranslate2.
        self.encoder = SoundEncoder(name) if device().type == "cpu" and int8.is_fast() else None

    def words(
        self, sounds: Sequence[np.ndarray], language: str | None, *, strict: bool = False
    ) -> tuple[list[list[Word]], str]:
        """The timed words in each sound of at most 30 s, with their leading spaces; the language.

        A sound gives no words if Whisper is unsure of them, or never comes to an end.
        """

        def hear(batch: Sequence[np.ndarray]) -> list[list[Word]]:
            nonlocal language
            found, language = self._words(batch, language, strict)
            return found

        return list(in_batches(sounds, hear)), language or "en"

    def _words(
        self, sounds: Sequence[np.ndarray], language: str | None, strict: bool
    ) -> tuple[list[list[Word]], str]:
        """The library's `transcribe` would run the encoder a second time to find the language."""
        model, lengths = self.model, [len(sound) / SAMPLE_RATE for sound in sounds]
        features = [model.feature_extractor(sound)[..., :-1] for sound in sounds]
        encoded = self._encode(np.stack([pad_or_trim(one) for one in features]))
        language = language or self._language(encoded)
        tokenizer = Tokenizer(
            model.hf_tokenizer, model.model.is_multilingual, "transcribe", language
        )
        results = model.model.generate(
            encoded,
            [model.get_prompt(tokenizer, [], without_timestamps=True)] * len(sounds),
            beam_size=1,
            max_length=2 * self._most_tokens(max(lengths)),
            return_scores=True,
            suppress_tokens=get_suppressed_tokens(tokenizer, [-1]),
        )
        texts = []
        for result, seconds in zip(results, lengths, strict=True):
            tokens = [token for token in result.sequences_ids[0] if token < tokenizer.eot]
            is_sure = result.scores[0] >= (
                STRICT_LOG_PROBABILITY if strict else MIN_LOG_PROBABILITY
            )
            texts.append(tokens if is_sure and len(tokens) < self._most_tokens(seconds) else [])
        # Alignment takes no empty text, so a full stop stands in for it.
        segments: list[list[dict[str, Any]]] = [
            [{"tokens": tokens or tokenizer.encode("."), "seek": 0, "start": 0, "end": seconds}]
            for tokens, seconds in zip(texts, lengths, strict=True)
        ]
        frames = [one.shape[-1] for one in features]
        model.add_word_timestamps(segments, tokenizer, encoded, frames, OPENING, CLOSING, 0)
        return [
            _whole_words(segment["words"]) if tokens else []
            for (segment,), tokens in zip(segments, texts, strict=True)
        ], language

    def _most_tokens(self, seconds: float) -> int:
        """CTranslate2 writes at most half of the `max_length` that it is given."""
        return min(self.model.max_length // 2, round(16 + TOKENS_PER_SECOND * seconds))

    def _encode(self, features: np.ndarray) -> Any:
        if not self.encoder:
            return self.model.encode(features)
        states = self.encoder.layer_states(torch.from_numpy(features))[-1]
        return get_ctranslate2_storage(self.encoder.final_norm(states).float().numpy())

    def _language(self, encoded: Any) -> str:
        if not self.model.model.is_multilingual:
            return "en"
        ranked = self.model.model.detect_language(encoded)[0]
        token, probability = ranked[0]
        is_sure = probability >= SURE_OF_LANGUAGE or dict(ranked)["<|en|>"] < 0.05
        return token.strip("<|>") if is_sure else "en"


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
