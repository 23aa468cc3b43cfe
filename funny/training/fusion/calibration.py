"""Make "70%" mean 70% on validation data, and choose where a score counts as "funny"."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy import optimize
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_curve
from torch import nn

from funny.scoring.config import MAX_LAUGH_SECONDS
from funny.scoring.fusion import Fusion, laugh_seconds
from funny.training.fusion.examples import Example, batch_of

MIN_OF_EACH_CLASS = 100  # with fewer, the fit would mostly follow noise
LAUGH, LENGTH = 0, 1


def calibrate(fusion: Fusion, validation: Sequence[Example]) -> float | None:
    """Platt's scaling of the network and the hint. Returns the best threshold on the new scores."""
    labels = np.array([example.label for example in validation])
    if min(labels.sum(), (~labels).sum()) < MIN_OF_EACH_CLASS:
        return None
    inputs = _network_and_hint(fusion, validation, LAUGH)
    line = LogisticRegression().fit(inputs, labels)
    if line.coef_[0, 0] <= 0:
        return None
    _fold_in(fusion, LAUGH, fusion.classify, *line.coef_[0], line.intercept_[0])
    false, true, thresholds = roc_curve(labels, line.predict_proba(inputs)[:, 1])
    return round(float(thresholds[(true - false).argmax()]), 3)


def calibrate_lengths(fusion: Fusion, validation: Sequence[Example]) -> None:
    """The same for the length of a laugh, by its mean absolute error."""
    if len(laughed := [example for example in validation if example.seconds]) < MIN_OF_EACH_CLASS:
        return
    inputs = _network_and_hint(fusion, laughed, LENGTH)
    true = np.minimum([example.seconds or 0 for example in laughed], MAX_LAUGH_SECONDS)

    def error(line: np.ndarray) -> float:
        return np.abs(
            laugh_seconds(torch.tensor(inputs @ line[:2] + line[2])).numpy() - true
        ).mean()

    best = optimize.minimize(error, [0.5, 0.5, 0.5], method="Nelder-Mead").x
    _fold_in(fusion, LENGTH, fusion.length, *best)


@torch.no_grad()
def _network_and_hint(fusion: Fusion, examples: Sequence[Example], output: int) -> np.ndarray:
    batches = (batch_of(fusion.config, examples[n : n + 256]) for n in range(0, len(examples), 256))
    pairs = [torch.stack([fusion.heads_of(fusion(b).pooled), b.hints], -1) for b in batches]
    return torch.cat(pairs)[:, output].double().numpy()


@torch.no_grad()
def _fold_in(fusion: Fusion, output: int, head: nn.Linear, *line: float) -> None:
    slope, fusion.trust[output], shift = map(float, line)
    head.weight.mul_(slope)
    head.bias.mul_(slope).add_(shift)
