"""The detector: a small temporal network over frozen Whisper layers."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from funny.media.levels import at_standard_level
from funny.runtime.whisper_encoder import STATE_RATE, SoundEncoder

KIND = "funny-laughter"
RATE = STATE_RATE // 2  # frames per second
PIECE_SECONDS = 10  # what the network hears at once
OUTPUTS = 3
LAUGHTER, SPEECH, APPLAUSE = range(OUTPUTS)  # the columns of curves and labels


@dataclass(frozen=True)
class LaughterConfig:
    encoder: str = "openai/whisper-base"
    layers: int = 4
    encoder_width: int = 512
    width: int = 128
    threshold: float = 0.5
    side_weight: float = 0  # how far stereo's second hearing may raise the first
    join_seconds: float = 0.1
    min_seconds: float = 0.4
    peak_threshold: float = 0  # what a laugh must reach somewhere, however long it is
    applause_threshold: float | None = None  # None where the network has no output for applause

    @property
    def outputs(self) -> int:
        return APPLAUSE if self.applause_threshold is None else OUTPUTS


def features(encoder: SoundEncoder, pieces: np.ndarray) -> Tensor:
    """The middle and the last layer, side by side, at RATE frames a second."""
    layers = encoder(np.stack([at_standard_level(piece) for piece in pieces]))
    states = [
        functional.layer_norm(s, s.shape[-1:]) for s in (layers[len(layers) // 2 - 1], layers[-1])
    ]
    return torch.cat(states, -1).unflatten(1, (-1, STATE_RATE // RATE)).mean(2)


class Head(nn.Module):
    """Logits for audience laughter, speech and applause in each frame: (batch, time, outputs)."""

    def __init__(self, config: LaughterConfig) -> None:
        super().__init__()
        width = config.width
        self.project = nn.Linear(2 * config.encoder_width, width)
        self.blocks = nn.ModuleList(
            nn.Sequential(
                nn.GELU(),
                nn.Conv1d(width, width, 3, padding=dilation, dilation=dilation),
                nn.GELU(),
                nn.Dropout1d(0.1),
                nn.Conv1d(width, width, 1),
            )
            for dilation in (1, 2, 4, 8, 16)
        )
        self.classify = nn.Linear(width, config.outputs)

    def forward(self, states: Tensor) -> Tensor:
        hidden = self.project(states).transpose(1, 2)
        for block in self.blocks:
            hidden = hidden + block(hidden)
        return self.classify(functional.gelu(hidden).transpose(1, 2))
