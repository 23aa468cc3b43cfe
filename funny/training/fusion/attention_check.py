"""Whether the pie means something: attention against effect, on video that was not trained on."""

from collections.abc import Sequence
from dataclasses import astuple
from functools import partial
from pathlib import Path

import numpy as np
from scipy import stats

from funny.core.figures import Cell, Table
from funny.core.records import MODALITIES, MomentTokens, Request
from funny.files.folders import recordings_in
from funny.media.decoded_files import FRAME_SIDE
from funny.scoring.feature_cache import FeatureCache
from funny.scoring.scorer import Scorer
from funny.scoring.windows import WINDOW_SECONDS, Window
from funny.training import metrics
from funny.training.fusion import labelling
from funny.training.fusion.examples import encoded
from funny.training.fusion.extraction import extract

SITCOM_CLIPS = 20
BLANKS = {"black": 0, "grey": 128, "white": 255}


def measure(data: Path, scorer: Scorer) -> list[Table]:
    clips = recordings_in(data / "mustard" / "utterances_final")[:SITCOM_CLIPS]
    examples = [
        example
        for file in (*recordings_in(data / "talks"), *clips)
        for example in extract(Request(file), labelling.by_laughter, "laughter", scorer.encoders)
    ]
    rows = [(e.audio[0], e.vision[0], e.words) for e in encoded(examples, scorer.encoders)]
    rows = [tokens for tokens in rows if all(part is not None for part in tokens)]
    return [_against_effect(scorer, rows), _on_blanks(scorer, rows)]


def _against_effect(scorer: Scorer, rows: Sequence[MomentTokens]) -> Table:
    predictions, lines = scorer.predict(rows), list(map(str, range(len(rows))))
    attention = np.array([astuple(fields["shares"]) for fields in predictions])
    effects = np.abs([astuple(fields["contributions"]) for fields in predictions])
    effects /= np.maximum(effects.sum(1, keepdims=True), 1e-9)
    figures: list[dict[str, Cell]] = []
    for name, paid, had in zip(MODALITIES, attention.T, effects.T, strict=True):
        correlation = partial(_rank_correlation, paid, had)
        figures.append(
            {
                "modality": name,
                "attention": float(paid.mean()),
                "share_of_effect": float(had.mean()),
                "mean_gap": float(np.abs(paid - had).mean()),
                "gap_interval": metrics.mean_interval(np.abs(paid - had), lines),
                "rank_correlation": correlation(np.arange(len(rows))) if np.ptp(had) else None,
                "correlation_interval": metrics.bootstrap(correlation, lines),
            }
        )
    note = f"{len(rows)} lines of TED talks and sitcoms. Intervals are 95%, by bootstrap."
    return Table("Attention against effect", figures, [note], "attention")


def _on_blanks(scorer: Scorer, rows: Sequence[MomentTokens]) -> Table:
    figures: list[dict[str, Cell]] = []
    for name, level in BLANKS.items():
        frame = np.full((FRAME_SIDE, FRAME_SIDE, 3), level, np.uint8)
        window = Window(WINDOW_SECONDS, frames=dict.fromkeys(range(WINDOW_SECONDS), frame))
        (blank,) = scorer.encoders.encode_vision([window], FeatureCache())
        predictions = scorer.predict([(audio, blank, words) for audio, _, words in rows])
        shares = [fields["shares"].vision for fields in predictions]
        interval = metrics.mean_interval(shares, list(map(str, range(len(rows)))))
        figures.append({"picture": name, "attention": float(np.mean(shares)), "interval": interval})
    return Table("Attention on a blank picture", figures, key="blank")


def _rank_correlation(one: np.ndarray, other: np.ndarray, rows: np.ndarray) -> float:
    if not np.ptp(one[rows]) or not np.ptp(other[rows]):
        return np.nan
    return float(stats.spearmanr(one[rows], other[rows]).statistic)
