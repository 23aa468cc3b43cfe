"""The text encoder: the lower layers of a frozen model of Llama's kind.

It reads each token of a passage once, and a line sees only what came before it.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from funny.core.passages import PASSAGE_LINES, passage_start
from funny.runtime.language_model import load_language_model
from funny.runtime.prefix_tree import Path, Piece, PrefixTree
from funny.scoring.spelling import standard_spelling

HEADING = "A transcript, one line at a time.\n\n"
# A text that starts with this is read with a dash, as a new speaker's turn. Training varies its
# passages so; an analysis does not, since the marks gained nothing on validation episodes.
TURN = "\t"
LINE_TOKENS = 64  # of a longer line, the last are read
OPEN_PASSAGES = 3  # kept in memory, so that jobs that take turns need not read theirs again
SPARE_TOKENS = 600


class CausalEncoder:
    def __init__(self, name: str, layers: Sequence[int]) -> None:
        loaded = load_language_model(name)
        self.model, self.tokenizer, self.layers = loaded.model, loaded.tokenizer, layers
        self.heading = tuple(self.tokenizer.encode(HEADING))
        self.newline = tuple(self._ids("\n"))
        self._piece = lru_cache(4 * PASSAGE_LINES)(self._tokenised)
        self._tree = lru_cache(OPEN_PASSAGES)(self._new_tree)

    def passage(self, texts: Sequence[str]) -> Path:
        """What is read of a script to score its last line."""
        return (self.heading, *map(self._piece, texts[passage_start(len(texts) - 1) :]))

    def encode(self, passages: Sequence[Path]) -> np.ndarray:
        """The tokens of each passage's last line: (passages, tokens, width)."""
        by_first_line = groupby(passages, lambda passage: passage[1])
        found = [row for first, group in by_first_line for row in self._tree(first).read([*group])]
        return torch.stack(found).cpu().numpy()

    def _new_tree(self, first_line: Piece) -> PrefixTree:
        return PrefixTree(self.model, self.layers, _end_and_mean, SPARE_TOKENS)

    def _tokenised(self, text: str) -> Piece:
        dash = "- " if text.startswith(TURN) else ""
        return (*self._ids(dash + standard_spelling(text))[-LINE_TOKENS:], *self.newline)

    def _ids(self, text: str) -> list[int]:
        """A typed "<|im_end|>" stays plain text."""
        return self.tokenizer(text, add_special_tokens=False, split_special_tokens=True).input_ids


def _end_and_mean(layers: list[Tensor]) -> Tensor:
    """For each layer, the state at the line's closing newline, and the mean of its words."""
    states = [functional.rms_norm(layer.float(), layer.shape[-1:]) for layer in layers]
    return torch.stack([token for state in states for token in (state[-1], state[:-1].mean(0))])
