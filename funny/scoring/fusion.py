"""Cross-Attention Fusion (CAF), after FunnyNet-W, with one softmax over all modalities.

With a softmax per modality, as the paper prints it, each modality's attention sums to one by
construction and could tell nothing. Here they compete, and the mass each wins is its share.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn

from funny.core.records import MODALITIES
from funny.scoring.config import HINTS, MAX_LAUGH_SECONDS, TOKENS, FusionConfig

MIN_LAUGH_SECONDS = 0.4
DROPOUT = 0.4


@dataclass(frozen=True)
class Batch:
    """Per modality, in the order of MODALITIES: (rows, TOKENS, width) and whether it is there."""

    tokens: tuple[Tensor, ...]
    present: Tensor  # (rows, modalities)

    @classmethod
    def of(cls, config: FusionConfig, *columns: Sequence[np.ndarray | None]) -> Self:
        tokens, widths = [], (*config.encoder_widths[:2], config.text_width + HINTS)
        for column, width in zip(columns, widths, strict=True):
            blank = np.zeros((TOKENS, width), np.float32)
            tokens.append(
                torch.from_numpy(
                    np.stack([blank if t is None else t for t in column], dtype=np.float32)
                )
            )
        present = torch.tensor([[item is not None for item in column] for column in columns])
        return cls(tuple(tokens), present.T)

    def __getitem__(self, rows: Tensor) -> Batch:
        return Batch(tuple(tokens[rows] for tokens in self.tokens), self.present[rows])

    @property
    def hints(self) -> Tensor:
        return self.tokens[-1][:, 0, -HINTS:] * self.present[:, -1:]

    def only(self, allowed: Tensor) -> Batch:
        return Batch(self.tokens, self.present & allowed)


class Fused(NamedTuple):
    shares: Tensor  # (rows, modalities)
    embeddings: Tensor  # (rows, modalities, width), for the contrastive loss
    pooled: Tensor  # (rows, width)
    cross_attention: Tensor  # (rows, queries, keys)
    self_attention: Tensor


class Output(NamedTuple):
    logit: Tensor
    seconds: Tensor  # the length of the laugh, if one comes
    shares: Tensor  # This and the rest are those of Fused.
    embeddings: Tensor
    pooled: Tensor
    cross_attention: Tensor
    self_attention: Tensor


def laugh_seconds(length: Tensor) -> Tensor:
    return MIN_LAUGH_SECONDS + (MAX_LAUGH_SECONDS - MIN_LAUGH_SECONDS) * length.sigmoid()


class Projection(nn.Module):
    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.mean, self.scale = nn.Buffer(torch.zeros(inputs)), nn.Buffer(torch.ones(inputs))
        self.layers = nn.Sequential(
            nn.Dropout(DROPOUT),
            nn.Linear(inputs, width),
            nn.GELU(),
            nn.Linear(width, width),
            nn.LayerNorm(width),
        )
        self.place = nn.Parameter(0.1 * torch.randn(TOKENS, width))

    def forward(self, tokens: Tensor) -> Tensor:
        return self.layers((tokens[..., : len(self.mean)] - self.mean) / self.scale) + self.place


class Fusion(nn.Module):
    def __init__(self, config: FusionConfig) -> None:
        super().__init__()
        self.config, width, self.heads = config, config.width, config.heads
        self.projections = nn.ModuleList(Projection(n, width) for n in config.encoder_widths)
        self.query = nn.Linear(width, width)
        self.keys = nn.ModuleList(nn.Linear(width, width) for _ in MODALITIES)
        self.values = nn.ModuleList(nn.Linear(width, width) for _ in MODALITIES)
        self.self_attention = nn.MultiheadAttention(width, self.heads, batch_first=True)
        self.classify = nn.Linear(width, 1)
        self.length = nn.Linear(width, 1)
        self.hint_weights = nn.Buffer(torch.zeros(HINTS))  # Calibration sets them.

    def forward(self, batch: Batch) -> Output:
        """Every row needs at least one modality."""
        fused = self.fuse(batch)
        return Output(*self.answer(fused.pooled, batch), *fused)

    def fuse(self, batch: Batch, bias: Tensor | float = 0) -> Fused:
        """`bias` adds to each key's affinity."""
        features = self.project(batch)
        there = batch.present.repeat_interleave(TOKENS, dim=1)
        query = self._by_head([self.query(part) for part in features])
        key = self._by_head([k(part) for k, part in zip(self.keys, features, strict=True)])
        value = self._by_head([v(part) for v, part in zip(self.values, features, strict=True)])
        affinity = query @ key.mT / query.shape[-1] ** 0.5 + bias
        attention = self.attend(affinity, there[:, None, None])
        unified = (attention @ value).transpose(1, 2).flatten(2)
        refined, own_attention = self.self_attention(
            unified, unified, unified, key_padding_mask=~there
        )
        fused = unified + refined

        average = (there / there.sum(1, keepdim=True))[:, None]
        pooled = (average @ fused)[:, 0]
        return Fused(
            shares=(average @ attention.mean(1)).view(-1, len(MODALITIES), TOKENS).sum(-1),
            embeddings=torch.stack([part.mean(1) for part in features], dim=1),
            pooled=pooled,
            cross_attention=attention.mean(1),
            self_attention=own_attention,
        )

    def project(self, batch: Batch) -> list[Tensor]:
        """Zeros for an absent modality."""
        features = []
        for project, tokens, rows in zip(
            self.projections, batch.tokens, batch.present.T, strict=True
        ):
            features.append(tokens.new_zeros(len(tokens), TOKENS, self.config.width))
            features[-1][rows] = project(tokens[rows])
        return features

    def answer(self, pooled: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        logit, length = (self.heads_of(pooled) + self.hint_weights * batch.hints).T
        return logit, laugh_seconds(length)

    def heads_of(self, pooled: Tensor) -> Tensor:
        return torch.cat([self.classify(pooled), self.length(pooled)], dim=1)

    def attend(self, affinity: Tensor, there: Tensor) -> Tensor:
        return affinity.masked_fill(~there, -torch.inf).softmax(-1)

    def _by_head(self, parts: list[Tensor]) -> Tensor:
        return torch.cat(parts, dim=1).unflatten(-1, (self.heads, -1)).transpose(1, 2)
