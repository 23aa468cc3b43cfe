"""How detections and predictions are scored against labels."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from scipy import stats
from sklearn.metrics import roc_curve

from funny.core import intervals
from funny.core.intervals import Span

TIME_RATE = 100  # time F1 counts frames of 10 ms
MIN_OVERLAP = 0.3  # intersection over union for two laughs to be the same event

Counts = np.ndarray  # matched, found, true


def time_counts(found: Sequence[Span], true: Sequence[Span]) -> Counts:
    length = round(max((end for _, end in [*found, *true]), default=0) * TIME_RATE)
    ours, theirs = (intervals.to_mask(spans, TIME_RATE, length) for spans in (found, true))
    return np.array([(ours & theirs).sum(), ours.sum(), theirs.sum()])


def event_counts(found: Sequence[Span], true: Sequence[Span]) -> Counts:
    """Laughs matched one to one, best overlap first."""
    pairs = [
        ((min(b, d) - max(a, c)) / (max(b, d) - min(a, c)), i, j)
        for i, (a, b) in enumerate(found)
        for j, (c, d) in enumerate(true)
    ]
    matched: dict[int, int] = {}
    for overlap, i, j in sorted(pairs, reverse=True):
        if overlap >= MIN_OVERLAP and i not in matched and j not in matched.values():
            matched[i] = j
    return np.array([len(matched), len(found), len(true)])


def f1(counts: Counts) -> float:
    matched, found, true = counts
    return float(2 * matched / max(1, found + true))


def calibration_error(laughed: np.ndarray, scores: np.ndarray) -> float:
    """The mean gap between score and laugh rate, over ten equal bins of score."""
    bins = np.minimum(scores * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, scores - laughed)).sum() / len(scores))


def auc(labels: np.ndarray, scores: np.ndarray, strata: np.ndarray) -> float:
    """How often a positive outscores a negative of its own stratum; NaN without such a pair."""
    wins = pairs = 0.0
    for stratum in np.unique(strata):
        positive = labels[strata == stratum]
        count = positive.sum()
        wins += stats.rankdata(scores[strata == stratum])[positive].sum() - count * (count + 1) / 2
        pairs += count * (len(positive) - count)
    return float(wins / pairs) if pairs else math.nan


def bootstrap(
    measure: Callable[[np.ndarray], float], groups: Sequence[str], rounds: int = 500
) -> tuple[float, float] | None:
    """A 95% interval for `measure(rows)`, drawing whole groups (episodes) with replacement."""
    codes = np.unique(groups, return_inverse=True)[1]
    members = np.split(np.argsort(codes), np.cumsum(np.bincount(codes))[:-1])
    draws = np.random.default_rng(0).integers(len(members), size=(rounds, len(members)))
    values = np.array([measure(np.concatenate([members[i] for i in draw])) for draw in draws])
    if np.isnan(values).all():
        return None
    low, high = np.nanpercentile(values, [2.5, 97.5])
    return float(low), float(high)


def mean_interval(
    values: Sequence[float] | np.ndarray, groups: Sequence[str]
) -> tuple[float, float] | None:
    array = np.asarray(values, float)
    return bootstrap(lambda rows: array[rows].mean(), groups)


def label_counts(labels: np.ndarray, said: np.ndarray) -> Counts:
    return np.array([(labels & said).sum(), said.sum(), labels.sum()])


def balanced_accuracy(labels: np.ndarray, said: np.ndarray) -> float:
    return float(np.mean([np.mean(said[labels == value] == value) for value in np.unique(labels)]))


def best_threshold(labels: np.ndarray, scores: np.ndarray) -> float:
    """The score above which calling a line funny gives the best balanced accuracy."""
    false, true, thresholds = roc_curve(labels, scores)
    return float(thresholds[1:][(true - false)[1:].argmax()])


def share_interval(hits: int, count: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays honest near 0 and 1."""
    low, high = stats.binomtest(hits, count).proportion_ci(method="wilson")
    return float(low), float(high)
