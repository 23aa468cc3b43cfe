"""The vision encoder: TOKENS vectors for the frames of a window."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from transformers import AutoModel

from funny.runtime import hub
from funny.runtime.pixels import normalised_pixels
from funny.scoring.config import TOKENS, FusionConfig
from funny.scoring.windows import WINDOW_SECONDS

# Each token averages the last so many seconds of the window.
VISION_REACH = (2, 3, 5, WINDOW_SECONDS + 1)


class VisionEncoder:
    """A model of pictures such as DINOv2, or of clips such as VideoMAE."""

    def __init__(self, config: FusionConfig) -> None:
        self.model = hub.load_backbone(AutoModel, config.vision_encoder or "")
        self.has_own_statistics = config.votes  # Format 1 gave every model ImageNet's.
        self.clip_length: int | None = getattr(self.model.config, "num_frames", None)

    @torch.no_grad()
    def frames(self, frames: Sequence[np.ndarray]) -> np.ndarray:
        """One vector a frame."""
        return self.model(self._pixels(frames)).last_hidden_state[:, 0].float().cpu().numpy()

    @torch.no_grad()
    def clip(self, frames: Sequence[np.ndarray]) -> np.ndarray:
        """A window's tokens: the mean of each quarter of its patches, which are in time order."""
        places = np.linspace(0, len(frames) - 1, self.clip_length or 1).round().astype(int).tolist()
        states = self.model(self._pixels(frames)[places][None]).last_hidden_state[0]
        return functional.adaptive_avg_pool1d(states.float().T, TOKENS).T.cpu().numpy()

    def _pixels(self, frames: Sequence[np.ndarray]) -> Tensor:
        pixels = normalised_pixels(frames, self.model if self.has_own_statistics else None)
        if self.model.config.model_type != "dinov2":  # which takes any size
            pixels = functional.interpolate(pixels, self.model.config.image_size, mode="bilinear")
        return pixels.to(self.model.device, self.model.dtype)


def vision_tokens(vectors: Sequence[np.ndarray]) -> np.ndarray:
    """A window's tokens from its frames' vectors, oldest first."""
    return np.stack([np.mean(vectors[-reach:], axis=0) for reach in VISION_REACH])
