"""How well a checkpoint predicts, beside baselines that know almost nothing."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
from scipy import special, stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from funny.core.figures import Cell, Table
from funny.core.records import MODALITIES
from funny.scoring.config import MAX_LAUGH_SECONDS
from funny.scoring.scorer import Scorer
from funny.training import metrics
from funny.training.fusion.examples import Example
from funny.training.fusion.fit import predict

MIN_LENGTHS = 20
MIN_GROUPS_FOR_INTERVAL = 5


class Judge:
    """Measures scores against these examples' labels. AUC compares lines of one source only."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.labels = np.array([example.label for example in examples])
        self.sources = np.unique([e.source for e in examples], return_inverse=True)[1]
        self.groups = [example.group for example in examples]
        self.episodes = len(set(self.groups))
        if self.episodes < MIN_GROUPS_FOR_INTERVAL:
            self.groups = [str(row) for row in range(len(examples))]

    @property
    def scope(self) -> str:
        unit = "lines" if self.episodes < MIN_GROUPS_FOR_INTERVAL else "episodes"
        return (
            f"{len(self.labels):,} lines of {self.episodes:,} episodes, {self.labels.mean():.0%} "
            f"of them positive. Intervals are 95%, by bootstrap over {unit}."
        )

    def auc(self, scores: np.ndarray, rows: np.ndarray) -> float:
        rows = rows[~np.isnan(scores[rows])]
        return metrics.auc(self.labels[rows], scores[rows], self.sources[rows])

    def row(self, name: str, scores: np.ndarray, threshold: float | np.ndarray) -> dict[str, Cell]:
        known = np.flatnonzero(~np.isnan(scores))
        labels, said = self.labels[known], (scores > threshold)[known]
        recalls = [np.mean(said[labels == value] == value) for value in np.unique(labels)]
        auc = self.auc(scores, known)
        return {
            "model": name,
            "lines": len(known),
            "accuracy": float(np.mean(said == labels)),
            "balanced_accuracy": float(np.mean(recalls)),
            "f1": float(f1_score(labels, said, zero_division=0)),
            "auc": None if np.isnan(auc) else auc,
            "auc_interval": metrics.bootstrap(lambda rows: self.auc(scores, rows), self.groups),
            "calibration_error": metrics.calibration_error(labels, scores[known]),
        }

    def gain(self, name: str, scores: np.ndarray, rival: np.ndarray) -> dict[str, Cell]:
        """Paired: on the lines that both score."""
        both = ~np.isnan(scores + rival)

        def difference(rows: np.ndarray) -> float:
            return self.auc(scores, rows[both[rows]]) - self.auc(rival, rows[both[rows]])

        gain = difference(np.arange(len(scores)))
        return {
            "comparison": name,
            "lines": int(both.sum()),
            "auc_gain": None if np.isnan(gain) else gain,
            "interval": metrics.bootstrap(difference, self.groups),
        }

    def trivial_rows(self) -> list[dict[str, Cell]]:
        rate = np.full(len(self.labels), self.labels.mean())
        return [self.row("never funny", rate, 1), self.row("always funny", rate, -1)]


def subsets(examples: Sequence[Example]) -> list[tuple[str, ...]]:
    """Every choice among the modalities that the examples have, the whole set last."""
    columns = zip(*((e.audio[0], e.vision[0], e.words) for e in examples), strict=True)
    there = [m for m, c in zip(MODALITIES, columns, strict=True) if any(t is not None for t in c)]
    return [part for size in range(len(there)) for part in combinations(there, size + 1)]


def evaluate(title: str, scorer: Scorer, examples: Sequence[Example]) -> list[Table]:
    judge, threshold = Judge(examples), scorer.config.threshold
    rows = judge.trivial_rows()
    for subset in subsets(examples):
        logits, seconds = predict(scorer.fusion, examples, subset)
        rows.append(judge.row(" + ".join(subset), special.expit(logits), threshold))
    notes = [f"{judge.scope} A score above {threshold:.2f} counts as funny."]
    return [Table(title, rows, notes), *_lengths(title, examples, seconds)]


def compare(
    title: str, scorers: Mapping[str, Scorer], examples: Mapping[str, Sequence[Example]]
) -> list[Table]:
    """Two checkpoints, the newer last, each on its own encoding of the same lines."""
    judge = Judge(next(iter(examples.values())))
    scores = {n: special.expit(predict(s.fusion, examples[n])[0]) for n, s in scorers.items()}
    rows = [
        judge.row(name, scores[name], scorer.config.threshold) for name, scorer in scorers.items()
    ]
    old, new = scorers
    gain = judge.gain(f"{new} over {old}", scores[new], scores[old])
    return [Table(title, judge.trivial_rows() + rows, [judge.scope]), Table("Change", [gain])]


def cut_baseline(training: Sequence[Example], held_out: Sequence[Example]) -> np.ndarray:
    """Scores from a window's duration and tail energy. Above chance, the cut gives labels away."""
    known, scores = [e for e in training if e.cut], np.full(len(held_out), np.nan)
    rows = [row for row, example in enumerate(held_out) if example.cut]
    if rows and len({example.label for example in known}) == 2:
        model = make_pipeline(StandardScaler(), LogisticRegression())
        model.fit([e.cut for e in known], [e.label for e in known])
        scores[rows] = model.predict_proba([held_out[row].cut for row in rows])[:, 1]
    return scores


def _lengths(title: str, examples: Sequence[Example], predicted: np.ndarray) -> list[Table]:
    rows = [row for row, example in enumerate(examples) if example.seconds]
    if len(rows) < MIN_LENGTHS:
        return []
    laughed = [examples[row] for row in rows]
    true = np.minimum([example.seconds or 0 for example in laughed], MAX_LAUGH_SECONDS)
    errors, plain = np.abs(predicted[rows] - true), np.abs(np.median(true) - true)
    figures: dict[str, Cell] = {
        "laughs": len(rows),
        "mean_error": float(errors.mean()),
        "error_of_the_median": float(plain.mean()),
        "gain": float((plain - errors).mean()),
        "interval": metrics.mean_interval(plain - errors, Judge(laughed).groups),
        "rank_correlation": float(stats.spearmanr(predicted[rows], true).statistic),
    }
    note = f"Seconds, capped at {MAX_LAUGH_SECONDS:g}. The median is that of these same laughs."
    return [Table(f"{title}: length of the laugh", [figures], [note])]
