"""The paper's analysis: decode each trial's amusement with a random forest, in new participants."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import GroupKFold, RandomizedSearchCV

from funny.amusement.trials import Trials
from funny.core.progress import track

FOLDS = 10  # Each leaves out a tenth of the participants.
INNER_FOLDS = 3
TREES = 30
ALPHA = 0.05
SPACE = {
    "max_depth": [2, 3, 5, 8],
    "min_samples_leaf": [2, 5, 10, 20],
    "max_features": ["sqrt", 1.0],
}


@dataclass(frozen=True)
class Effort:
    permutations: int = 100
    candidates: int = 8  # settings tried in each fold's search
    seed: int = 0


@dataclass(frozen=True)
class Decoded:
    bin: str
    trials: int
    accuracy: float  # balanced, so that chance is one over the number of classes
    threshold: float  # what shuffled labels reach by luck, in the best of all bins
    p: float
    significant: bool
    importances: Mapping[str, float]
    confusion: Sequence[Sequence[int]]  # true classes down, decoded ones across


@dataclass(frozen=True)
class Study:
    participants: int
    classes: Sequence[str]
    bins: Sequence[Decoded]
    carry_over: Sequence[Decoded]  # the class of the trial before, from this trial's face
    notes: Sequence[str]

    @property
    def verdict(self) -> str:
        best = max(self.bins, key=lambda result: result.accuracy)
        figures = (
            f"{best.accuracy:.1%} ({best.bin}), against {1 / len(self.classes):.1%} by chance and "
            f"{best.threshold:.1%} that shuffled labels can reach (p = {best.p:.3f})"
        )
        if best.significant:
            return f"The class can be decoded in new participants: balanced accuracy is {figures}."
        return f"Nothing was found: the best balanced accuracy is {figures}."


def run(trials: Trials, effort: Effort) -> Study:
    notes, carry_over = list(trials.notes), list[Decoded]()
    bins = _decode(trials.bins, trials.names, trials.labels, trials.participants, effort)
    if trials.previous is None or not trials.of_face or not (trials.previous >= 0).any():
        notes.append(
            "Carry-over needs the face, and a column `trial` that numbers the trials in order."
        )
    else:
        rows = trials.previous >= 0
        faces = {name: values[rows][:, trials.of_face] for name, values in trials.bins.items()}
        names, before = (
            [trials.names[n] for n in trials.of_face],
            trials.labels[trials.previous[rows]],
        )
        carry_over = _decode(faces, names, before, trials.participants[rows], effort)
    if len(bins) == 1:
        notes.append("Accuracy over time needs a column `bin` or `reaction`.")
    return Study(len(set(trials.participants)), trials.classes, bins, carry_over, notes)


def _decode(
    bins: Mapping[str, np.ndarray],
    names: Sequence[str],
    labels: np.ndarray,
    groups: np.ndarray,
    effort: Effort,
) -> list[Decoded]:
    rng = np.random.default_rng(effort.seed)
    shuffles = np.tile(labels, (effort.permutations, 1))
    for own in (groups == name for name in sorted(set(groups))):  # within each participant
        shuffles[:, own] = rng.permuted(shuffles[:, own], axis=1)
    splitter = GroupKFold(min(FOLDS, len(set(groups))), shuffle=True, random_state=effort.seed)
    folds = list(splitter.split(labels, groups=groups))
    work = [(part, fold) for part in bins for fold in folds]
    results = Parallel(n_jobs=-1, return_as="generator")(
        delayed(_fold)(bins[part], labels, shuffles, groups, *fold, effort) for part, fold in work
    )
    decoded = {part: np.zeros((1 + len(shuffles), len(labels)), int) for part in bins}
    importances = {part: np.zeros(len(names)) for part in bins}
    for (said, weights), (part, (_, test)) in zip(results, track(work, "Decoding"), strict=True):
        decoded[part][:, test] = said
        importances[part] += weights / len(folds)
    truths = np.vstack([labels, shuffles])
    accuracies = {part: _balanced_accuracy(truths, said) for part, said in decoded.items()}
    luck = np.max([values[1:] for values in accuracies.values()], axis=0)
    return [
        Decoded(
            bin=part,
            trials=len(labels),
            accuracy=round(float(real), 4),
            threshold=round(float(np.quantile(luck, 1 - ALPHA, method="higher")), 4),
            p=round(p := float(1 + (luck >= real).sum()) / (1 + len(luck)), 4),
            significant=p <= ALPHA,
            importances=dict(zip(names, importances[part].round(4).tolist(), strict=True)),
            confusion=confusion_matrix(
                labels, decoded[part][0], labels=range(labels.max() + 1)
            ).tolist(),
        )
        for part, (real, *_) in accuracies.items()
    ]


def _fold(
    features: np.ndarray,
    labels: np.ndarray,
    shuffles: np.ndarray,
    groups: np.ndarray,
    training: np.ndarray,
    test: np.ndarray,
    effort: Effort,
) -> tuple[np.ndarray, np.ndarray]:
    """The test rows' classes, from the true labels and then from each shuffle; and importances."""

    def score(model: Any, inputs: np.ndarray, truth: np.ndarray) -> float:
        return float(_balanced_accuracy(truth[None], model.predict(inputs)[None])[0])

    forest = RandomForestClassifier(TREES, class_weight="balanced", random_state=effort.seed)
    inner = GroupKFold(min(INNER_FOLDS, len(set(groups[training]))))
    search = RandomizedSearchCV(
        forest, SPACE, n_iter=effort.candidates, scoring=score, cv=inner, random_state=effort.seed
    )
    forest = search.fit(
        features[training], labels[training], groups=groups[training]
    ).best_estimator_
    said, importances = [forest.predict(features[test])], forest.feature_importances_
    for shuffled in shuffles:
        said.append(forest.fit(features[training], shuffled[training]).predict(features[test]))
    return np.array(said), importances


def _balanced_accuracy(truths: np.ndarray, said: np.ndarray) -> np.ndarray:
    """Of each row."""
    classes = (truths == label for label in np.unique(truths))
    return np.mean([(own & (said == truths)).sum(1) / own.sum(1) for own in classes], axis=0)
