"""Make "70%" mean 70% on validation data, and choose where a score counts as "funny"."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from scipy import optimize, special
from sklearn.linear_model import LogisticRegression

from funny.scoring.config import MAX_LAUGH_SECONDS
from funny.scoring.fusion import laugh_seconds
from funny.scoring.text_expert import TextExpert
from funny.scoring.voting import VotingFusion
from funny.training import metrics
from funny.training.fusion import fit_words
from funny.training.fusion.examples import Example

MIN_OF_EACH_CLASS = 100  # with fewer, the fit would mostly follow noise
LAUGH, LENGTH = 0, 1


def calibrate(
    fusion: VotingFusion, validation: Sequence[Example], training: Sequence[Example]
) -> None:
    """With too few validation lines, the threshold is the training lines' rate of laughs.

    It is chosen on the commonest source, since talks and comedy have thresholds far apart.
    """
    spoken, threshold = fit_words.with_words(validation), rate_of_laughs(training)
    if _has_enough(spoken):
        _scale_scores(fusion.text, spoken)
        sources = [example.source for example in spoken]
        commonest = max(sorted(set(sources)), key=sources.count)
        if _has_enough(rows := [example for example in spoken if example.source == commonest]):
            scores = special.expit(fit_words.outputs(fusion.text, rows)[:, LAUGH])
            threshold = metrics.best_threshold(_labels(rows), scores)
    if len(laughed := [example for example in spoken if example.seconds]) >= MIN_OF_EACH_CLASS:
        _scale_lengths(fusion.text, laughed)
    fusion.config = replace(fusion.config, threshold=round(threshold, 3))


def rate_of_laughs(examples: Sequence[Example]) -> float:
    return float(np.clip(_labels(examples).mean(), 0.01, 0.99))


def _scale_scores(expert: TextExpert, examples: Sequence[Example]) -> None:
    """Platt's scaling."""
    logits = fit_words.outputs(expert, examples)[:, [LAUGH]]
    line = LogisticRegression().fit(logits, _labels(examples))
    if line.coef_[0, 0] > 0:
        _fold_in(expert, LAUGH, line.coef_[0, 0], line.intercept_[0])


def _scale_lengths(expert: TextExpert, laughed: Sequence[Example]) -> None:
    """By the mean absolute error."""
    lengths = torch.from_numpy(fit_words.outputs(expert, laughed)[:, LENGTH])
    true = np.minimum([example.seconds or 0 for example in laughed], MAX_LAUGH_SECONDS)

    def error(line: np.ndarray) -> float:
        return np.abs(laugh_seconds(line[0] * lengths + line[1]).numpy() - true).mean()

    _fold_in(expert, LENGTH, *optimize.minimize(error, [0.8, 0.1], method="Nelder-Mead").x)


def _fold_in(expert: TextExpert, output: int, slope: float, shift: float) -> None:
    expert.slope[output] *= slope
    expert.shift[output] = slope * expert.shift[output] + shift


def _has_enough(examples: Sequence[Example]) -> bool:
    laughs = sum(example.label for example in examples)
    return min(laughs, len(examples) - laughs) >= MIN_OF_EACH_CLASS


def _labels(examples: Sequence[Example]) -> np.ndarray:
    return np.array([example.label for example in examples])
