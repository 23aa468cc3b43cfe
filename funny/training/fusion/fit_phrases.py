"""Fit the weights of the phrase model."""

import zlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from scipy import sparse
from sklearn.linear_model import LogisticRegression, Ridge
from torch import Tensor

from funny.core.progress import track
from funny.scoring import phrases
from funny.scoring.config import HINTS, MAX_LAUGH_SECONDS
from funny.scoring.encoders import Encoders
from funny.training.fusion.examples import Example

FOLDS = 5


class PhraseFitter:
    """It needs no encoding, and so can learn from every line of the corpora."""

    def __init__(self, lines: Sequence[Example], encoders: Encoders) -> None:
        self.encoders = encoders
        self.inputs, self.folds = self._features(lines), _folds(lines)
        self.labels = np.array([line.label for line in lines])
        self.seconds = np.minimum([line.seconds or 0 for line in lines], MAX_LAUGH_SECONDS)

    def weights(self, without_fold: int | None = None) -> Tensor:
        """(buckets + 1, hints). The last row centres each hint."""
        rows = self.folds != without_fold
        laughs = LogisticRegression(C=0.5, solver="liblinear", dual=True, random_state=0)
        laughs.fit(self.inputs[rows], self.labels[rows])
        timed = rows & (self.seconds > 0)
        lengths = Ridge(30).fit(self.inputs[timed], self.seconds[timed])
        columns = np.column_stack([laughs.coef_[0], lengths.coef_])
        centre = -(self.inputs @ columns).mean(0)
        return torch.tensor(np.vstack([columns, centre])).half().float()

    def with_fair_hints(self, examples: Sequence[Example]) -> list[Example]:
        """From models that never saw each one's episode, or the network trusts them too far."""
        inputs, folds = self._features(examples), _folds(examples)
        hints = np.zeros((len(examples), HINTS), np.float16)
        for fold in track(range(FOLDS), "Phrases"):
            hints[folds == fold] = phrases.hints(inputs[folds == fold], self.weights(fold))
        return [_with_hints(*pair) for pair in zip(examples, hints, strict=True)]

    def _features(self, examples: Sequence[Example]) -> sparse.csr_matrix:
        scripts = ([*one.earlier[-phrases.LINES_BEFORE :], one.text] for one in examples)
        return phrases.features(map(self.encoders.text.passage, scripts))


def _folds(examples: Sequence[Example]) -> np.ndarray:
    # Not `split_by_name`'s remainder, by which some of these episodes were chosen.
    return np.array([zlib.adler32(example.group.encode()) % FOLDS for example in examples])


def _with_hints(example: Example, hints: np.ndarray) -> Example:
    if example.words is None:
        return example
    words = example.words.copy()
    words[:, -HINTS:] = hints
    return replace(example, words=words)
