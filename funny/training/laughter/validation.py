"""Choose the detector's thresholds on held-out sound, and report how it does there."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import torch

from funny.core import intervals
from funny.core.figures import Cell, Table
from funny.core.intervals import Span
from funny.core.progress import track
from funny.laughter.detector import (
    Detector,
    applause_spans,
    combined,
    laugh_spans,
    speech_spans,
    without_centre,
)
from funny.laughter.network import APPLAUSE, LAUGHTER, RATE, SPEECH, LaughterConfig, features
from funny.training import metrics
from funny.training.laughter.mixtures import Mixer

THRESHOLDS = [step / 20 for step in range(2, 19)]
PEAK_THRESHOLDS = (0, 0.6, 0.7, 0.8, 0.9)
JOIN_SECONDS = (0.1, 0.3, 0.5)
SIDE_WEIGHTS = (0, 0.25, 0.5, 0.75, 1)
MAX_MARKED = 0.01  # of the held-out dialogue without an audience
ALONE = {
    "dialogue": "comedy without an audience",
    "solo": "one person's laugh",
    "crowd": "boos, gasps and stings",
    "applause": "recorded applause",
    "environment": "weather, animals and machines",
    "music": "music",
}

Finder = Callable[[np.ndarray, np.ndarray], list[Span]]  # from the curves of the middle and wide


@dataclass(frozen=True)
class Trial:
    """The network's curves for held-out sound, before any threshold."""

    mixtures: Sequence[np.ndarray]  # each is (2, frames, outputs): the middle, and the wide
    labels: Sequence[np.ndarray]
    alone: dict[str, list[np.ndarray]]  # of unmixed sounds, by role

    def f1(self, output: int, finder: Finder) -> tuple[float, float]:
        """Time F1 and event F1 on the mixtures."""
        found = [finder(middle, wide) for middle, wide in self.mixtures]
        true = [intervals.from_mask(labels[:, output], RATE) for labels in self.labels]
        time, events = (
            metrics.f1(np.sum(list(map(counts, found, true, strict=True)), axis=0))
            for counts in (metrics.time_counts, metrics.event_counts)
        )
        return time, events

    def marked(self, role: str, finder: Finder) -> float:
        """The share of a role's sound, which is mono, that the finder marks."""
        seconds = sum(intervals.total(finder(curves, curves)) for curves in self.alone[role])
        return seconds * RATE / sum(map(len, self.alone[role]))


@torch.no_grad()
def run_trial(detector: Detector, mixer: Mixer, count: int) -> Trial:
    mixtures, truths = [], []
    for _ in track(range(count), "Validating"):
        middle, side, labels = mixer.stereo_mixture()
        middle = mixer.recorded(middle)
        states = features(detector.encoder, np.stack([middle, without_centre(middle, side)]))
        mixtures.append(detector.head(states.float()).sigmoid().cpu().numpy())
        truths.append(labels)
    alone = {role: [detector.curves_of(x.samples) for x in mixer.pool[role]] for role in ALONE}
    return Trial(mixtures, truths, alone)


def tuned(config: LaughterConfig, trial: Trial) -> LaughterConfig:
    """The best sum of time and event F1 that leaves dialogue alone; in mono first, then stereo."""

    def merit(config: LaughterConfig) -> tuple[float, float]:
        excess = max(0, trial.marked("dialogue", _laughs(config)) - MAX_MARKED)
        return -excess, 0 if excess else sum(trial.f1(LAUGHTER, _laughs(config)))

    choices = [
        replace(config, threshold=low, peak_threshold=peak, join_seconds=join, side_weight=0)
        for low, peak, join in product(THRESHOLDS, PEAK_THRESHOLDS, JOIN_SECONDS)
    ]
    config = max(track(choices, "Tuning"), key=merit)
    config = max((replace(config, side_weight=weight) for weight in SIDE_WEIGHTS), key=merit)
    choices = [replace(config, applause_threshold=threshold) for threshold in THRESHOLDS]
    return max(choices, key=lambda choice: sum(trial.f1(APPLAUSE, _applause(choice))))


def figures(config: LaughterConfig, trial: Trial) -> list[Table]:
    scores = {
        "laughter, in mono": trial.f1(LAUGHTER, _laughs(replace(config, side_weight=0))),
        "laughter, in stereo": trial.f1(LAUGHTER, _laughs(config)),
        "applause": trial.f1(APPLAUSE, _applause(config)),
        "speech and song": trial.f1(SPEECH, lambda middle, _: speech_spans(middle[:, SPEECH])),
    }
    mixed: list[dict[str, Cell]] = [
        {"sound": name, "time_f1": time, "event_f1": events}
        for name, (time, events) in scores.items()
    ]
    alone: list[dict[str, Cell]] = [
        {
            "sound": name,
            "seconds": round(sum(map(len, trial.alone[role])) / RATE),
            "as_laughter": trial.marked(role, _laughs(config)),
            "as_applause": trial.marked(role, _applause(config)),
        }
        for role, name in ALONE.items()
    ]
    return [
        Table(f"{len(trial.mixtures)} mixtures of held-out sounds, on which it was tuned", mixed),
        Table("The share that is marked of those sounds, each heard alone", alone),
    ]


def _laughs(config: LaughterConfig) -> Finder:
    return lambda middle, wide: laugh_spans(combined(middle, wide, config)[:, LAUGHTER], config)


def _applause(config: LaughterConfig) -> Finder:
    return lambda middle, _: applause_spans(middle, config)
