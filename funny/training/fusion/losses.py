"""The losses beside cross-entropy, each with its weight."""

from collections.abc import Sequence
from itertools import combinations

import torch
from torch import Tensor
from torch.nn import functional

from funny.scoring.config import MAX_LAUGH_SECONDS

LENGTH_WEIGHT = 0.3
CONTRASTIVE_WEIGHT = 0.03  # and the temperature, as in the code of FunnyNet-W's authors
TEMPERATURE = 0.5


def length_loss(predicted: Tensor, seconds: Sequence[float | None]) -> Tensor:
    """Over the rows whose laugh has a known length."""
    true = predicted.new_tensor([length or 0 for length in seconds]).clamp(max=MAX_LAUGH_SECONDS)
    errors = functional.smooth_l1_loss(predicted, true, reduction="none", beta=0.3)
    return LENGTH_WEIGHT * (errors * (true > 0)).mean()


def contrastive_loss(embeddings: Tensor, present: Tensor) -> Tensor:
    """A symmetric NT-Xent term for each pair of modalities, over the rows that have both."""
    total = embeddings.new_zeros(())
    for first, second in combinations(range(present.shape[1]), 2):
        rows = functional.normalize(embeddings[present[:, first] & present[:, second]], dim=-1)
        if (count := len(rows)) > 1:
            both = torch.cat([rows[:, first], rows[:, second]])
            similarity = (both @ both.T / TEMPERATURE).fill_diagonal_(-torch.inf)
            total = total + functional.cross_entropy(
                similarity, torch.arange(2 * count).roll(count)
            )
    return CONTRASTIVE_WEIGHT * total
