"""Train the laughter detector on mixtures, and set its thresholds on held-out ones."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from funny.core import intervals
from funny.core.figures import Cell, Table
from funny.core.progress import track
from funny.laughter.detector import Detector, combined, laugh_spans, without_centre
from funny.laughter.network import RATE, Head, LaughterConfig, features
from funny.training import metrics
from funny.training.laughter.mixtures import FRAMES, Mixer
from funny.training.laughter.sounds import read_sounds
from funny.training.loop import optimise

TRAINING_SCENES = 7000
VALIDATION_SCENES = 400
EPOCHS = 4
BATCH = 16
FEATURE_DROPOUT = 0.3
THRESHOLDS = [step / 20 for step in range(2, 19)]
SIDE_WEIGHTS = (0, 0.5, 0.75, 1)

Scenes = tuple[Tensor, Tensor]  # features, and labels for laughter and speech


def train_detector(data: Path, music: Path, seed: int) -> tuple[Detector, Table]:
    torch.manual_seed(seed)
    detector = Detector(LaughterConfig())
    training, validation = read_sounds(data, music)
    scenes = encode_scenes(detector, Mixer(training, seed))
    fit_head(detector.head, scenes, EPOCHS, 2e-3, seed)
    return detector, tune(detector, Mixer(validation, seed))


def encode_scenes(detector: Detector, mixer: Mixer) -> Scenes:
    width = 2 * detector.config.encoder_width
    states = torch.empty(TRAINING_SCENES, FRAMES, width, dtype=torch.bfloat16)
    labels = torch.empty(TRAINING_SCENES, FRAMES, 2)
    for number in track(range(TRAINING_SCENES), "Mixing scenes"):
        samples, label = mixer.scene()
        states[number] = features(detector.encoder, samples[None])[0]
        labels[number] = torch.tensor(label)
    return states, labels


def fit_head(
    head: Head,
    scenes: Scenes,
    epochs: int,
    rate: float,
    seed: int,
    after_step: Callable[[int], None] = lambda _: None,
) -> None:
    states, labels = scenes
    order = torch.Generator().manual_seed(seed)
    batches = [
        b for _ in range(epochs) for b in torch.randperm(len(states), generator=order).split(BATCH)
    ]
    device = head.classify.weight.device

    def loss_at(step: int) -> Tensor:
        rows = batches[step]
        kept = functional.dropout(torch.ones(len(rows), 1, states.shape[-1]), FEATURE_DROPOUT)
        logits = head((states[rows] * kept).to(device))
        return functional.binary_cross_entropy_with_logits(logits, labels[rows].to(device))

    weights = list(head.train().parameters())
    optimise(
        "Detector",
        weights,
        loss_at,
        steps=len(batches),
        rate=rate,
        seed=seed,
        decay=0.1,
        after_step=after_step,
    )
    head.eval()


@torch.no_grad()
def tune(detector: Detector, mixer: Mixer) -> Table:
    """The threshold is chosen on the middle alone, and then the weight of the side."""
    curves, truths = [], []
    for _ in track(range(VALIDATION_SCENES), "Validating"):
        middle, side, labels = mixer.stereo_scene()
        states = features(detector.encoder, np.stack([middle, without_centre(middle, side)]))
        curves.append(detector.head(states.float())[..., 0].sigmoid().cpu().numpy())
        truths.append(intervals.from_mask(labels[:, 0], RATE))

    def f1(
        config: LaughterConfig, counts: Callable[..., metrics.Counts] = metrics.time_counts
    ) -> float:
        found = (laugh_spans(combined(middle, wide, config), config) for middle, wide in curves)
        return metrics.f1(np.sum(list(map(counts, found, truths)), axis=0))

    mono = max((replace(detector.config, threshold=t, side_weight=0) for t in THRESHOLDS), key=f1)
    detector.config = max((replace(mono, side_weight=weight) for weight in SIDE_WEIGHTS), key=f1)
    rows: Sequence[dict[str, Cell]] = [
        {"sound": name, "time_f1": f1(config), "event_f1": f1(config, metrics.event_counts)}
        for name, config in (("mono", mono), ("stereo", detector.config))
    ]
    return Table(f"{VALIDATION_SCENES} mixtures of held-out sounds, on which it was tuned", rows)
