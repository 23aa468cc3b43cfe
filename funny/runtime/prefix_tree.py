"""Read many texts that begin alike through a Llama-like model, each shared token only once.

A text is a path of pieces, such as a heading and then one piece a line. All pieces lie in one
sequence, but each attends only to its own path, so it gets exactly what it would get alone.
"""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AttentionInterface, DynamicCache

TOKENS_AT_ONCE = 256  # More are no faster, and take more memory.

Piece = tuple[int, ...]
Path = tuple[Piece, ...]
Summarise = Callable[[list[Tensor]], Tensor]  # from a piece's (tokens, width) at each kept layer


class PrefixTree:
    def __init__(
        self, model: Any, layers: Sequence[int], summarise: Summarise, spare_tokens: int
    ) -> None:
        """`layers` count from 1, and none after the last is run.

        Up to `spare_tokens` that a call does not need stay in memory for the calls after it.
        """
        model.set_attn_implementation("by_piece")
        self.trunk, self.layers, self.summarise = model.model, layers, summarise
        self.spare_tokens = spare_tokens
        self.cache = DynamicCache()
        self.spans: dict[Path, range] = {}  # where each path's last piece lies in the cache
        self.summaries: dict[Path, Tensor] = {}

    @torch.no_grad()
    def read(self, paths: Sequence[Path]) -> list[Tensor]:
        """The summary of each path's last piece."""
        needed = dict.fromkeys(path[:stop] for path in paths for stop in range(1, len(path) + 1))
        spare = [path for path in self.spans if path not in needed]
        if sum(len(path[-1]) for path in spare) > self.spare_tokens:
            self._forget_from(self.spans[spare[0]].start)
        batch: list[Path] = []
        for path in [path for path in needed if path not in self.spans]:
            if batch and sum(len(one[-1]) for one in [*batch, path]) > TOKENS_AT_ONCE:
                self._add(batch)
                batch = []
            batch.append(path)
        if batch:
            self._add(batch)
        return [self.summaries[path] for path in paths]

    def _forget_from(self, position: int) -> None:
        for layer in self.cache.layers:
            if surplus := layer.get_seq_length() - position:
                layer.crop(-surplus)
        self.spans = {path: span for path, span in self.spans.items() if span.start < position}
        self.summaries = {path: self.summaries[path] for path in self.spans}

    def _add(self, paths: Sequence[Path]) -> None:
        first = stop = self.cache.get_seq_length()
        views = []
        for path in paths:
            self.spans[path] = span = range(stop, stop + len(path[-1]))
            places = [p for length in range(len(path)) for p in self.spans[path[: length + 1]]]
            views.append(_View(slice(span.start - first, span.stop - first), places))
            stop = span.stop
        try:
            states = self._run([token for path in paths for token in path[-1]], views)
            for path, view in zip(paths, views, strict=True):
                self.summaries[path] = self.summarise([layer[view.rows] for layer in states])
        except BaseException:
            self._forget_from(first)  # Some layers hold the new tokens, and some do not.
            raise

    def _run(self, tokens: Sequence[int], views: Sequence[_View]) -> list[Tensor]:
        device = self.trunk.embed_tokens.weight.device
        hidden = self.trunk.embed_tokens(torch.tensor([tokens], device=device))
        positions = torch.cat([view.positions for view in views]).to(device)
        rotation = self.trunk.rotary_emb(hidden, position_ids=positions[None])
        kept = []
        for number, layer in enumerate(self.trunk.layers[: max(self.layers)], 1):
            hidden = layer(
                hidden, attention_mask=views, position_embeddings=rotation, cache=self.cache
            )
            if number in self.layers:
                kept.append(hidden[0])
        return kept


class _View:
    """What one piece sees: the `places` in the cache of its whole path. `rows` are its queries."""

    def __init__(self, rows: slice, places: Sequence[int]) -> None:
        self.rows, count = rows, len(places)
        is_unbroken = places[-1] == count - 1
        self.keys = slice(count) if is_unbroken else torch.tensor(places)
        self.positions = torch.arange(count - (rows.stop - rows.start), count)
        self.mask = torch.arange(count) <= self.positions[:, None]


def _attend_by_piece(
    _: nn.Module, query: Tensor, key: Tensor, value: Tensor, views: Sequence[_View], **options: Any
) -> tuple[Tensor, None]:
    """Under one mask for all pieces, rounding would depend on what else is read at the time."""
    outputs = [
        functional.scaled_dot_product_attention(
            query[:, :, view.rows],
            key[:, :, view.keys],
            value[:, :, view.keys],
            view.mask.to(query.device),
            scale=options["scaling"],
            enable_gqa=True,
        )
        for view in views
    ]
    return torch.cat(outputs, dim=2).transpose(1, 2), None


AttentionInterface.register("by_piece", _attend_by_piece)
