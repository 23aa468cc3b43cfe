"""How much each modality moves a score: exact Shapley values over the subsets of modalities."""

from itertools import product
from math import comb

import torch
from torch import Tensor

from funny.core.records import MODALITIES
from funny.scoring.fusion import Batch, Fusion


def shapley_values(fusion: Fusion, batch: Batch, baseline: float) -> Tensor:
    """(rows, modalities), summing to the score minus `baseline`, which stands for "no input"."""
    count, scores = len(MODALITIES), {}
    for subset in product((False, True), repeat=count):
        part = batch.only(torch.tensor(subset))
        rows = part.present.any(1)
        scores[subset] = torch.full(rows.shape, baseline)
        if rows.any():
            scores[subset][rows] = fusion(part[rows]).logit.sigmoid()
    values = torch.zeros(batch.present.shape)
    for subset, place in product(scores, range(count)):
        if not subset[place]:
            joined = (*subset[:place], True, *subset[place + 1 :])
            values[:, place] += (scores[joined] - scores[subset]) / comb(count - 1, sum(subset))
    return values / count * batch.present + 0.0  # never -0.0
