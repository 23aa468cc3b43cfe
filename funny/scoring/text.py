"""The text encoder: the lower layers of a Hub model, with low-rank adapters.

A line attends to itself and to earlier lines, never to later ones. So training can score every
line of a passage in one pass, and no line's tokens depend on what follows it.
"""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from funny.runtime import hub
from funny.runtime.downloads import fetch
from funny.scoring.config import FusionConfig

Passage = Sequence[Sequence[int]]  # consecutive lines, as token ids

_TYPOGRAPHY = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "…": "...", "—": "--"})


class Adapted(nn.Module):
    """A frozen linear layer plus a trained low-rank update."""

    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Parameter(torch.randn(rank, base.in_features) / base.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(base.out_features, rank))

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2)
        low = rows @ self.down.to(rows.dtype).T
        outputs = self.base(rows).addmm_(low, self.up.to(rows.dtype).T)
        return outputs.unflatten(0, inputs.shape[:-1])


class TextEncoder(nn.Module):
    def __init__(self, config: FusionConfig) -> None:
        super().__init__()
        self.limit = config.text_tokens
        self.tokenizer = AutoTokenizer.from_pretrained(fetch(config.text_encoder))
        self.backbone = hub.load_backbone(
            AutoModel, config.text_encoder, num_hidden_layers=config.text_layers
        )
        self.is_causal = not hasattr(self.backbone, "encoder")  # Llama's kind, not BERT's
        if self.is_causal:
            layers, marks = self.backbone.layers, ("bos", "eos")
        else:
            layers, marks, self.backbone.pooler = self.backbone.encoder.layer, ("cls", "sep"), None
        opening, self.separator = (getattr(self.tokenizer, f"{mark}_token_id") for mark in marks)
        self.opening = self.separator if opening is None else opening
        self.padding = self.tokenizer.pad_token_id or 0
        for layer in layers[config.adapter_first_layer :]:
            for name, module in list(layer.named_modules()):
                if isinstance(module, nn.Linear):
                    layer.set_submodule(name, Adapted(module, config.adapter_rank))
        self.to(self.backbone.device)

    def adapter_weights(self) -> dict[str, Tensor]:
        return {name: value for name, value in self.named_parameters() if value.requires_grad}

    @torch.no_grad()
    def load_adapter(self, weights: Mapping[str, Tensor]) -> None:
        """Without weights, the adapters stay at zero and the backbone is unchanged."""
        for name, value in self.adapter_weights().items() if weights else ():
            value.copy_(weights[name])

    def tokenize(self, texts: Sequence[str]) -> list[list[int]]:
        """Each line's last tokens, then a separator. Typed "</s>" stays plain text."""
        if not texts:
            return []
        plain = [text.translate(_TYPOGRAPHY) for text in texts]
        cased = [text.capitalize() if text.isupper() else text for text in plain]
        ids = self.tokenizer(cased, add_special_tokens=False, split_special_tokens=True).input_ids
        return [[*line[2 - self.limit :], self.separator] for line in ids]

    def passage_ending_at(self, lines: Passage, index: int) -> Passage:
        """The line at `index`, after as many whole earlier lines as fit."""
        first, room = index, self.limit - 1 - len(lines[index])
        while first > 0 and len(lines[first - 1]) <= room:
            first -= 1
            room -= len(lines[first])
        return lines[first : index + 1]

    def forward(self, passages: Sequence[Passage]) -> Tensor:
        """Fusion tokens for every line of every passage, in order: (lines, TOKENS, width)."""
        # One length for all keeps a line's result independent of its neighbours in the batch.
        ids = torch.full((len(passages), self.limit), self.padding)
        order = torch.full_like(ids, self.limit)
        ids[:, 0], order[:, 0] = self.opening, 0
        spans = []
        for row, passage in enumerate(passages):
            start = 1
            for number, line in enumerate(passage):
                end = start + len(line)
                ids[row, start:end], order[row, start:end] = torch.tensor(line), number
                spans.append((row * self.limit + start, row * self.limit + end))
                start = end
        if self.is_causal:
            order = torch.arange(self.limit).expand_as(ids)
        hidden = order[:, None, None, :] > order[:, None, :, None]
        mask = torch.zeros(hidden.shape, dtype=self.backbone.dtype).masked_fill(hidden, -1e4)
        device = self.backbone.device
        states = self.backbone(ids.to(device), attention_mask=mask.to(device)).last_hidden_state
        return _pooling(spans, ids.numel()).to(device) @ states.flatten(0, 1).float()


def _pooling(spans: Sequence[tuple[int, int]], positions: int) -> Tensor:
    """Weights that average a line's first half, second half, last words and separator."""
    bounds = torch.tensor(
        [
            [
                (start, max(start + 1, (start + end) // 2)),
                ((start + end - 1) // 2, end),
                (max(start, end - 4), end),
                (end - 1, end),
            ]
            for start, end in spans
        ]
    )
    position = torch.arange(positions)
    inside = ((position >= bounds[..., :1]) & (position < bounds[..., 1:])).float()
    return inside / inside.sum(-1, keepdim=True)
