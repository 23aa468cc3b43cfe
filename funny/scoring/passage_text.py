"""A text encoder that reads a few lines at a time, for models of BERT's kind and for format 1.

It is the lower layers of a Hub model, with any low-rank adapters that the checkpoint has. A line
attends to itself and to earlier lines, never to later ones.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from funny.runtime import hub
from funny.runtime.downloads import fetch
from funny.scoring.config import FusionConfig
from funny.scoring.spelling import without_captions

Passage = tuple[tuple[int, ...], ...]  # consecutive lines, as token ids

_TYPOGRAPHY = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "…": "...", "—": "--"})


class Adapted(nn.Module):
    """A frozen linear layer plus a trained low-rank update."""

    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Parameter(torch.zeros(rank, base.in_features))
        self.up = nn.Parameter(torch.zeros(base.out_features, rank))

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2)
        low = rows @ self.down.to(rows.dtype).T
        outputs = self.base(rows).addmm_(low, self.up.to(rows.dtype).T)
        return outputs.unflatten(0, inputs.shape[:-1])


class PassageEncoder(nn.Module):
    def __init__(self, config: FusionConfig, adapter: Mapping[str, Tensor]) -> None:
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
        self.load_state_dict(adapter, strict=False)  # It has none of the backbone's own weights.
        self.to(self.backbone.device)

    def passage(self, texts: Sequence[str]) -> Passage:
        """The last line, after as many whole earlier lines as fit."""
        lines = [self._tokenised(texts[-1])]
        for text in reversed(texts[:-1]):
            line = self._tokenised(text)
            if len(line) + sum(map(len, lines)) >= self.limit:
                break
            lines.insert(0, line)
        return tuple(lines)

    def encode(self, passages: Sequence[Passage]) -> np.ndarray:
        """The tokens of each passage's last line: (passages, tokens, width)."""
        last_lines = np.cumsum([len(passage) for passage in passages]) - 1
        return self(passages)[last_lines].cpu().numpy()

    def _tokenised(self, text: str) -> tuple[int, ...]:
        """The line's last tokens, then a separator. A typed "</s>" stays plain text."""
        plain = without_captions(text).translate(_TYPOGRAPHY)
        cased = plain.capitalize() if plain.isupper() else plain
        ids = self.tokenizer(cased, add_special_tokens=False, split_special_tokens=True).input_ids
        return (*ids[2 - self.limit :], self.separator)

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
