"""Lines and their windows to the tokens that fusion takes."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from funny.scoring import phrases
from funny.scoring.audio import AudioEncoder
from funny.scoring.causal_text import CausalEncoder
from funny.scoring.config import HINTS, FusionConfig
from funny.scoring.cues import audio_cues, vision_cues
from funny.scoring.feature_cache import FeatureCache
from funny.scoring.passage_text import Passage, PassageEncoder
from funny.scoring.vision import VisionEncoder, vision_tokens
from funny.scoring.windows import Window

Tokens = np.ndarray | None  # (TOKENS, width), or None for an absent modality
PHRASES = "phrases"


class Encoders:
    """Each model loads on first use, so a script never waits for a vision encoder."""

    def __init__(self, config: FusionConfig, adapter: Mapping[str, Tensor]) -> None:
        """`adapter` holds all that was learned of text, and is empty for a new text encoder."""
        self.config, self.adapter = config, adapter
        shape = (config.text_encoder, config.text_layers, config.text_early_layer)
        digest = hashlib.sha256(repr(shape).encode())
        for name in sorted(adapter.keys() - {PHRASES}):
            digest.update(adapter[name].numpy().tobytes())
        self.text_key = digest.hexdigest()
        self.audio_key = f"{config.audio_encoder}:{config.audio_layers}"

    @cached_property
    def text(self) -> CausalEncoder | PassageEncoder:
        config = self.config
        if config.text_early_layer is None:
            return PassageEncoder(config, self.adapter)
        return CausalEncoder(config.text_encoder, (config.text_early_layer, config.text_layers))

    @cached_property
    def audio(self) -> AudioEncoder | None:
        name = self.config.audio_encoder
        return AudioEncoder(name, self.config.audio_layers) if name else None

    @cached_property
    def vision(self) -> VisionEncoder | None:
        return VisionEncoder(self.config) if self.config.vision_encoder else None

    def passages(self, texts: Sequence[str], earlier: Sequence[str]) -> list[Passage | None]:
        """What is read to score each text, after those before it; None for an empty one."""
        script, passages = [text for text in earlier if text], list[Passage | None]()
        for text in texts:
            if text:
                script.append(text)
            passages.append(self.text.passage(script) if text else None)
        return passages

    @torch.no_grad()
    def encode_text(self, passages: Sequence[Passage | None], cache: FeatureCache) -> list[Tokens]:
        """The tokens of each passage's last line."""
        there = [passage for passage in passages if passage]
        keys = [repr(passage).encode() for passage in there]
        tokens = cache.get(self.text_key, keys, lambda at: self.text.encode([there[i] for i in at]))
        found = iter(self._with_hints(np.array(tokens, np.float16), there) if there else ())
        return [next(found) if passage else None for passage in passages]

    def encode_audio(self, windows: Sequence[Window], cache: FeatureCache) -> list[Tokens]:
        sounds = [window.sound for window in windows if window.sound is not None]
        deep: Sequence[np.ndarray] = ()
        if sounds and (encoder := self.audio):
            keys = [sound.tobytes() for sound in sounds]
            deep = cache.get(self.audio_key, keys, lambda at: (encoder(sounds[i]) for i in at))
        there = [window if window.sound is not None else None for window in windows]
        return self._with_cues(there, deep, audio_cues)

    def encode_vision(self, windows: Sequence[Window], cache: FeatureCache) -> list[Tokens]:
        clips = [list(window.frames.values()) for window in windows if window.frames]
        deep = self._pictures(self.vision, clips, cache) if clips and self.vision else ()
        there = [window if window.frames else None for window in windows]
        return self._with_cues(there, deep, lambda window: vision_cues(window.frames))

    def _with_hints(self, tokens: np.ndarray, passages: Sequence[Passage]) -> np.ndarray:
        hints = np.zeros((*tokens.shape[:2], HINTS), np.float16)
        if PHRASES in self.adapter:
            hints[:] = phrases.hints(phrases.features(passages), self.adapter[PHRASES])[:, None]
        return np.concatenate([tokens, hints], axis=-1)

    def _with_cues(
        self,
        windows: Sequence[Window | None],
        deep: Sequence[np.ndarray],
        cues: Callable[[Window], np.ndarray],
    ) -> list[Tokens]:
        """`deep` has an encoder's tokens for each window that is there, or none at all."""
        encoded = iter(deep)

        def tokens(window: Window) -> np.ndarray:
            parts = [next(encoded)] if deep else []
            if self.config.votes:
                parts.append(cues(window).astype(np.float16))  # as a stored clip keeps them
            return np.hstack(parts)

        return [tokens(window) if window else None for window in windows]

    def _pictures(
        self, encoder: VisionEncoder, clips: Sequence[list[np.ndarray]], cache: FeatureCache
    ) -> list[np.ndarray]:
        """Windows overlap, but a model of pictures encodes each frame once."""
        key = f"{self.config.vision_encoder}:{self.config.votes}"
        if encoder.clip_length:
            contents = [np.stack(clip).tobytes() for clip in clips]
            return cache.get(key, contents, lambda at: (encoder.clip(clips[i]) for i in at))
        frames = [frame for clip in clips for frame in clip]
        contents = [frame.tobytes() for frame in frames]
        vectors = iter(cache.get(key, contents, lambda at: encoder.frames([frames[i] for i in at])))
        return [vision_tokens([next(vectors) for _ in clip]) for clip in clips]
