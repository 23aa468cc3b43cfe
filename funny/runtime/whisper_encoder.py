"""Whisper's encoder, cut to its early layers and to the length of the sound it is given.

It is built from the weights themselves: transformers would take longer to load it than it takes
to hear a minute, and could not run it in int8.
"""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor, nn
from torch.nn import functional
from torchaudio.functional import melscale_fbanks

from funny.core.errors import ModelUnavailable
from funny.media.decoded_files import SAMPLE_RATE
from funny.runtime import int8
from funny.runtime.downloads import CONFIG, fetch
from funny.runtime.hardware import device, encoder_dtype, has_cpu_bfloat16

HOP = 160
FFT = 400
STATE_RATE = SAMPLE_RATE // HOP // 2  # hidden states per second

Step = Callable[[Tensor], Tensor]


class SoundEncoder(nn.Module):
    def __init__(self, name: str, layers: int | None = None) -> None:
        super().__init__()
        self.device, self.dtype, folder = device(), encoder_dtype(), fetch(name)
        try:
            config, weights = json.loads((folder / CONFIG).read_bytes()), _Weights(folder)
            self.convolutions = [weights.pair("conv1"), weights.pair("conv2")]
            self.positions = weights["embed_positions.weight"]
            self.layers = [
                _Layer(weights, f"layers.{number}", config["encoder_attention_heads"])
                for number in range(layers or config["encoder_layers"])
            ]
            self.final_norm = weights.norm("layer_norm")
            bands = config["num_mel_bins"]
        except (OSError, ValueError, KeyError, SafetensorError) as error:
            raise ModelUnavailable(
                f"{name} could not be loaded as a Whisper model. "
                f"If it is one, delete {folder} and try again."
            ) from error
        filters = melscale_fbanks(FFT // 2 + 1, 0, 8000, bands, SAMPLE_RATE, "slaney", "slaney")
        self.filters = filters.T.to(self.device)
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
        """A processor takes one sound at a time, whose states then stay in its cache."""
        parts = mel.to(self.device, self.dtype).split(1 if self.device.type == "cpu" else len(mel))
        return [torch.cat(states) for states in zip(*map(self._states, parts), strict=True)]

    def _states(self, states: Tensor) -> list[Tensor]:
        for stride, (weight, bias) in enumerate(self.convolutions, 1):
            states = functional.gelu(functional.conv1d(states, weight, bias, stride, padding=1))
        states = states.transpose(1, 2).contiguous() + self.positions[: states.shape[2]]
        outputs = []
        for layer in self.layers:
            states = layer(states)
            outputs.append(states)
        return outputs


class _Weights:
    """The encoder's tensors, each read when it is asked for."""

    def __init__(self, folder: Path) -> None:
        files = [safe_open(file, "pt") for file in sorted(folder.glob("model*.safetensors"))]
        self.places = {key.removeprefix("model."): (f, key) for f in files for key in f.keys()}  # noqa: SIM118 (no dict)

    def __getitem__(self, name: str) -> Tensor:
        file, key = self.places[f"encoder.{name}"]
        return file.get_tensor(key).to(device(), encoder_dtype(), copy=True)

    def pair(self, name: str) -> tuple[Tensor, Tensor]:
        return self[f"{name}.weight"], self[f"{name}.bias"]

    def norm(self, name: str) -> Step:
        weight, bias = self.pair(name)
        return partial(functional.layer_norm, normalized_shape=bias.shape, weight=weight, bias=bias)


class _Layer:
    def __init__(self, weights: _Weights, name: str, heads: int) -> None:
        query, value = (weights.pair(f"{name}.self_attn.{part}_proj") for part in "qv")
        key = weights[f"{name}.self_attn.k_proj.weight"], torch.zeros_like(query[1])
        self.project = _linear(*(torch.cat(three) for three in zip(query, key, value, strict=True)))
        self.merge = _exact(*weights.pair(f"{name}.self_attn.out_proj"))  # small, but sensitive
        self.widen, self.narrow = (_linear(*weights.pair(f"{name}.fc{n}")) for n in (1, 2))
        self.attention_norm = weights.norm(f"{name}.self_attn_layer_norm")
        self.last_norm = weights.norm(f"{name}.final_layer_norm")
        self.heads = heads

    def __call__(self, states: Tensor) -> Tensor:
        projected = self.project(self.attention_norm(states)).unflatten(2, (3, self.heads, -1))
        attended = _attend(*projected.permute(2, 0, 3, 1, 4)).transpose(1, 2).flatten(2)
        states = states + self.merge(attended)
        return states + self.narrow(functional.gelu(self.widen(self.last_norm(states))))


def _exact(weight: Tensor, bias: Tensor) -> Step:
    return partial(functional.linear, weight=weight, bias=bias)


def _linear(weight: Tensor, bias: Tensor) -> Step:
    """In int8 on a processor that has no bfloat16."""
    if encoder_dtype() != torch.float32 or not int8.is_fast() or weight.shape[1] % int8.BLOCK:
        return _exact(weight, bias)
    product, halved = int8.Int8Linear(*int8.quantised(weight)), weight.half()

    def step(inputs: Tensor) -> Tensor:
        # Rounding what all the states share would push them all the same way.
        mean = inputs.mean(1, keepdim=True)
        return product(inputs - mean).add_(functional.linear(mean, halved.float(), bias))

    return step


def _attend(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    """One head's scores fit in the CPU's cache; in bfloat16 that is twice as fast as SDPA."""
    if not has_cpu_bfloat16():
        return functional.scaled_dot_product_attention(query, key, value)
    scaled = query * query.shape[-1] ** -0.5
    heads = zip(*(part.flatten(0, 1) for part in (scaled, key, value)), strict=True)
    return torch.stack([(q @ k.T).softmax(-1) @ v for q, k, v in heads]).view(query.shape)
