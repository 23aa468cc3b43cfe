"""Lines and their windows to the tokens that fusion takes."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from funny.scoring import phrases
from funny.scoring.audio import AudioEncoder
from funny.scoring.config import HINTS, FusionConfig
from funny.scoring.feature_cache import FeatureCache
from funny.scoring.text import Passage, TextEncoder
from funny.scoring.vision import VisionEncoder, vision_tokens
from funny.scoring.windows import Window

Tokens = np.ndarray | None  # (TOKENS, width), or None for an absent modality
PHRASES = "phrases"


class Encoders:
    """Each model loads on first use, so a script never waits for the vision encoder."""

    def __init__(self, config: FusionConfig, adapter: Mapping[str, Tensor]) -> None:
        """`adapter` holds all that was learned of text, and is empty for a new text encoder."""
        self.config, self.adapter = config, adapter
        digest = hashlib.sha256(f"{config.text_encoder}:{config.text_layers}".encode())
        for name in sorted(adapter.keys() - {PHRASES}):
            digest.update(adapter[name].numpy().tobytes())
        self.text_key = digest.hexdigest()
        self.audio_key = f"{config.audio_encoder}:{config.audio_layers}"

    @cached_property
    def text(self) -> TextEncoder:
        encoder = TextEncoder(self.config)
        encoder.load_adapter(self.adapter)
        return encoder

    @cached_property
    def audio(self) -> AudioEncoder:
        return AudioEncoder(self.config)

    @cached_property
    def vision(self) -> VisionEncoder:
        return VisionEncoder(self.config)

    def passages(self, texts: Sequence[str], earlier: Sequence[str]) -> list[Passage | None]:
        """Each text after those before it; None for an empty one."""
        context = [text for text in earlier[-self.config.text_tokens // 2 :] if text]
        lines = self.text.tokenize([*context, *filter(None, texts)])
        found = (self.text.passage_ending_at(lines, i) for i in range(len(context), len(lines)))
        return [next(found) if text else None for text in texts]

    @torch.no_grad()
    def read(self, passages: Sequence[Passage | None], store: FeatureCache) -> list[Tokens]:
        """The tokens of each passage's last line."""
        there = [passage for passage in passages if passage]

        def encode(places: Sequence[int]) -> np.ndarray:
            batch = [there[place] for place in places]
            return self.text(batch)[np.cumsum([len(p) for p in batch]) - 1].cpu().numpy()

        tokens = store.get(self.text_key, [repr(p).encode() for p in there], encode)
        found = iter(self.with_hints(np.array(tokens), there) if there else ())
        return [next(found) if passage else None for passage in passages]

    def with_hints(self, tokens: np.ndarray, passages: Sequence[Passage]) -> np.ndarray:
        hints = np.zeros((*tokens.shape[:2], HINTS), np.float16)
        if PHRASES in self.adapter:
            weights = self.adapter[PHRASES].numpy()
            hints[:] = (phrases.features(passages) @ weights[:-1] + weights[-1])[:, None]
        return np.concatenate([tokens, hints], axis=-1)

    def listen(self, windows: Sequence[Window], store: FeatureCache) -> list[Tokens]:
        sounds = [window.sound for window in windows if window.sound is not None]
        keys = [sound.tobytes() for sound in sounds]
        found = iter(
            store.get(self.audio_key, keys, lambda at: (self.audio(sounds[i]) for i in at))
        )
        return [None if window.sound is None else next(found) for window in windows]

    def watch(self, windows: Sequence[Window], store: FeatureCache) -> list[Tokens]:
        """Windows overlap, but a model of pictures encodes each frame once."""
        clips = [list(window.frames.values()) for window in windows if window.frames]
        name = self.config.vision_encoder
        if clips and self.vision.clip_length:
            keys = [np.stack(clip).tobytes() for clip in clips]
            found = iter(store.get(name, keys, lambda at: (self.vision.clip(clips[i]) for i in at)))
        else:
            frames = [frame for clip in clips for frame in clip]
            keys = [frame.tobytes() for frame in frames]
            vectors = iter(
                store.get(name, keys, lambda at: self.vision.frames([frames[i] for i in at]))
            )
            found = (vision_tokens([next(vectors) for _ in clip]) for clip in clips)
        return [next(found) if window.frames else None for window in windows]
