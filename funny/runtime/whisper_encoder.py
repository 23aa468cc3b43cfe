"""Whisper's encoder, cut to its early layers and to the length of the sound it is given."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AttentionInterface, WhisperFeatureExtractor, WhisperModel

from funny.media.decoded_files import SAMPLE_RATE
from funny.runtime import hub
from funny.runtime.hardware import has_cpu_bfloat16

HOP = 160
FFT = 400
STATE_RATE = SAMPLE_RATE // HOP // 2  # hidden states per second


def _attend_by_head(
    _: nn.Module, query: Tensor, key: Tensor, value: Tensor, *__: object, **options: Any
) -> tuple[Tensor, None]:
    """One head's scores fit in the CPU's cache; in bfloat16 that is twice as fast as SDPA."""
    heads = zip(
        *(part.flatten(0, 1) for part in (query * options["scaling"], key, value)), strict=True
    )
    outputs = torch.stack([(q @ k.T).softmax(-1) @ v for q, k, v in heads])
    return outputs.view(query.shape).transpose(1, 2), None


AttentionInterface.register("by_head", _attend_by_head)


class SoundEncoder(nn.Module):
    def __init__(self, name: str, layers: int | None = None) -> None:
        super().__init__()
        options: dict[str, Any] = {"encoder_layers": layers} if layers else {}
        options["attn_implementation"] = "by_head" if has_cpu_bfloat16() else "sdpa"
        whisper = hub.load_backbone(WhisperModel, name, decoder_layers=0, **options)
        self.encoder = whisper.encoder
        self.device, self.dtype = whisper.device, whisper.dtype
        filters = WhisperFeatureExtractor(whisper.config.num_mel_bins).mel_filters
        self.filters = torch.tensor(filters.T, dtype=torch.float32, device=self.device)
        self.window = torch.hann_window(FFT, device=self.device)

    @torch.no_grad()
    def forward(self, samples: np.ndarray) -> list[Tensor]:
        """Each layer's states, (batch, time, width), for (batch, samples) of at most 30 s."""
        sound = torch.from_numpy(samples).to(self.device)
        spectrum = torch.stft(sound, FFT, HOP, window=self.window, return_complex=True)[..., :-1]
        mel = (self.filters @ (spectrum.real**2 + spectrum.imag**2)).clamp(min=1e-10).log10()
        mel = torch.maximum(mel, mel.amax((1, 2), keepdim=True) - 8)  # Whisper's 80 dB range
        return self.layer_states((mel + 4) / 4)

    @torch.no_grad()
    def layer_states(self, mel: Tensor) -> list[Tensor]:
        states = functional.gelu(self.encoder.conv1(mel.to(self.dtype)))
        states = functional.gelu(self.encoder.conv2(states)).transpose(1, 2)
        states = states + self.encoder.embed_positions.weight[: states.shape[1]]
        outputs = []
        for layer in self.encoder.layers:
            states = layer(states, None)
            outputs.append(states)
        return outputs
