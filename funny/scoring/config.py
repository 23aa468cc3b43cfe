"""The shape of a fusion checkpoint."""

from dataclasses import dataclass
from typing import Any, Self

KIND = "funny-fusion"
FORMAT_VERSION = 2
TOKENS = 4  # per modality: equal counts keep any one from winning attention by numbers
HINTS = 2  # of the phrase model, which ride along at the end of each text token
CUES = 4  # at the end of each audio and vision token; the last is 0 if there is nothing to judge
MAX_LAUGH_SECONDS = 3.0


@dataclass(frozen=True)
class FusionConfig:
    text_encoder: str = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
    text_layers: int = 14
    text_width: int = 2048
    # A model of Llama's kind is also read after this earlier layer. Without one, the encoder reads
    # `text_tokens` at a time, as BERT's kind must, and may have adapters.
    text_early_layer: int | None = 11
    text_tokens: int = 80
    adapter_first_layer: int = 14
    adapter_rank: int = 16
    # Without an encoder, a modality has only its cues.
    audio_encoder: str | None = None
    audio_layers: int = 0
    audio_width: int = 0
    vision_encoder: str | None = None
    vision_width: int = 0
    votes: bool = True  # False for the plain network of format 1, which takes no cues
    width: int = 128
    heads: int = 4
    threshold: float = 0.5  # the score with the best balanced accuracy on validation data

    @classmethod
    def stored(cls, version: int, fields: dict[str, Any]) -> Self:
        if version == 1:
            return cls(**fields, text_early_layer=None, votes=False)
        return cls(**fields)

    @property
    def encoder_widths(self) -> tuple[int, int, int]:
        """In the order of MODALITIES, without the hints."""
        cues = CUES if self.votes else 0
        return self.audio_width + cues, self.vision_width + cues, self.text_width
