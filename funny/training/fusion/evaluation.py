"""How well a checkpoint predicts, beside baselines that know almost nothing."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations

import numpy as np
from scipy import special, stats

from funny.core.figures import Cell, Table
from funny.core.records import MODALITIES
from funny.scoring.config import MAX_LAUGH_SECONDS
from funny.scoring.scorer import Scorer
from funny.training import metrics
from funny.training.fusion.examples import Example
from funny.training.fusion.fit import predict

MIN_LENGTHS = 20
MIN_GROUPS_FOR_INTERVAL = 5

Measure = Callable[[np.ndarray], float]  # of these rows


@dataclass(frozen=True)
class Prediction:
    example: Example
    score: float
    seconds: float


@dataclass(frozen=True)
class Findings:
    tables: Sequence[Table]
    predictions: Sequence[Prediction] = field(default=())

    def __add__(self, other: Findings) -> Findings:
        return Findings([*self.tables, *other.tables], [*self.predictions, *other.predictions])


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

    def measures(self, scores: np.ndarray, threshold: float) -> dict[str, Measure]:
        """Each leaves out the rows that have no score."""
        labels, said = self.labels, scores > threshold
        of_known: dict[str, Measure] = {
            "accuracy": lambda rows: float(np.mean(said[rows] == labels[rows])),
            "balanced_accuracy": lambda rows: metrics.balanced_accuracy(labels[rows], said[rows]),
            "f1": lambda rows: metrics.f1(metrics.label_counts(labels[rows], said[rows])),
            "auc": lambda rows: metrics.auc(labels[rows], scores[rows], self.sources[rows]),
            "calibration_error": lambda rows: metrics.calibration_error(labels[rows], scores[rows]),
        }
        return {name: partial(_where_known, scores, one) for name, one in of_known.items()}

    def row(self, name: str, scores: np.ndarray, threshold: float) -> dict[str, Cell]:
        row: dict[str, Cell] = {"model": name, "lines": int((~np.isnan(scores)).sum())}
        for figure, measure in self.measures(scores, threshold).items():
            row[figure] = self.value(measure)
            if figure in ("auc", "calibration_error"):
                row[f"{figure.removesuffix('_error')}_interval"] = self.interval(measure)
        return row

    def gain(self, name: str, scores: np.ndarray, rival: np.ndarray) -> dict[str, Cell]:
        """Paired: on the lines that both score."""
        both = ~np.isnan(scores + rival)
        ours, theirs = (self.measures(np.where(both, s, np.nan), 0)["auc"] for s in (scores, rival))
        difference = partial(_difference, ours, theirs)
        return {
            "comparison": name,
            "lines": int(both.sum()),
            "auc_gain": self.value(difference),
            "interval": self.interval(difference),
        }

    def trivial_rows(self) -> list[dict[str, Cell]]:
        ones = np.ones(len(self.labels))
        return [self.row("never funny", 0 * ones, 0.5), self.row("always funny", ones, 0.5)]

    def value(self, measure: Measure) -> float | None:
        found = measure(np.arange(len(self.labels)))
        return None if np.isnan(found) else found

    def interval(self, measure: Measure) -> tuple[float, float] | None:
        return metrics.bootstrap(measure, self.groups)


def subsets(examples: Sequence[Example]) -> list[tuple[str, ...]]:
    """Every choice among the modalities that the examples have, the whole set last."""
    columns = zip(*((e.audio[0], e.vision[0], e.words) for e in examples), strict=True)
    there = [m for m, c in zip(MODALITIES, columns, strict=True) if any(t is not None for t in c)]
    return [part for size in range(len(there)) for part in combinations(there, size + 1)]


def evaluate(title: str, scorer: Scorer, examples: Sequence[Example], key: str = "") -> Findings:
    judge, threshold = Judge(examples), scorer.config.threshold
    rows = judge.trivial_rows()
    for subset in subsets(examples):
        logits, seconds = predict(scorer.fusion, examples, subset)
        rows.append(judge.row(" + ".join(subset), special.expit(logits), threshold))
    notes = [f"{judge.scope} A score above {threshold:.2f} counts as funny."]
    tables = [Table(title, rows, notes, key), *lengths(title, examples, seconds)]
    return Findings(tables, predictions_of(examples, logits, seconds))


def predictions_of(
    examples: Sequence[Example], logits: np.ndarray, seconds: np.ndarray
) -> list[Prediction]:
    return list(
        map(Prediction, examples, special.expit(logits).tolist(), seconds.tolist(), strict=True)
    )


def compare(
    title: str, scorers: Mapping[str, Scorer], examples: Mapping[str, Sequence[Example]]
) -> list[Table]:
    """Two checkpoints, the newer last, each on its own encoding of the same lines."""
    lines = next(iter(examples.values()))
    judge, rows, measures = Judge(lines), [], []
    for name, scorer in scorers.items():
        logits, seconds = predict(scorer.fusion, examples[name])
        scores, threshold = special.expit(logits), scorer.config.threshold
        rows.append(judge.row(name, scores, threshold))
        measures.append(judge.measures(scores, threshold))
        if any(example.seconds for example in lines):
            errors = np.abs(seconds - _capped_seconds(lines))
            measures[-1]["length_error"] = partial(_where_known, errors, partial(_mean, errors))
    old, new = measures
    changes: list[dict[str, Cell]] = [
        {"figure": name.replace("_", " ").replace("auc", "AUC").replace("f1", "F1")}
        | dict(zip(scorers, (judge.value(old[name]), judge.value(new[name])), strict=True))
        | {"change": judge.value(change := partial(_difference, new[name], old[name]))}
        | {"interval": judge.interval(change)}
        for name in new
    ]
    return [Table(title, judge.trivial_rows() + rows, [judge.scope]), Table("Change", changes)]


def lengths(title: str, examples: Sequence[Example], predicted: np.ndarray) -> list[Table]:
    laughed = [row for row, example in enumerate(examples) if example.seconds]
    if len(laughed) < MIN_LENGTHS:
        return []
    judge = Judge([examples[row] for row in laughed])
    true, predicted = _capped_seconds(examples)[laughed], predicted[laughed]
    errors, plain = np.abs(predicted - true), np.abs(np.median(true) - true)

    def correlation(rows: np.ndarray) -> float:
        """Within each source, weighted by its laughs."""
        parts = [rows[judge.sources[rows] == source] for source in np.unique(judge.sources[rows])]
        each = [stats.spearmanr(predicted[part], true[part]).statistic for part in parts]
        return float(np.average(each, weights=list(map(len, parts))))

    figures: dict[str, Cell] = {
        "laughs": len(laughed),
        "mean_error": float(errors.mean()),
        "error_of_the_median": float(plain.mean()),
        "gain": float((plain - errors).mean()),
        "interval": metrics.mean_interval(plain - errors, judge.groups),
        "rank_correlation": judge.value(correlation),
        "correlation_interval": judge.interval(correlation),
    }
    note = f"Seconds, capped at {MAX_LAUGH_SECONDS:g}. The median is that of these same laughs."
    return [Table(f"{title}: length of the laugh", [figures], [note])]


def _capped_seconds(examples: Sequence[Example]) -> np.ndarray:
    return np.minimum([example.seconds or np.nan for example in examples], MAX_LAUGH_SECONDS)


def _where_known(values: np.ndarray, measure: Measure, rows: np.ndarray) -> float:
    known = rows[~np.isnan(values[rows])]
    return measure(known) if len(known) else np.nan


def _difference(one: Measure, other: Measure, rows: np.ndarray) -> float:
    return one(rows) - other(rows)


def _mean(values: np.ndarray, rows: np.ndarray) -> float:
    return float(values[rows].mean())
