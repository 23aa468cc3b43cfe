"""Train the detector's network on encoded pieces of sound."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from funny.core.progress import track
from funny.laughter.detector import Detector
from funny.laughter.network import Head, features
from funny.runtime.hardware import has_cpu_bfloat16
from funny.training.laughter.mixtures import Mixer
from funny.training.loop import optimise

BATCH = 16
FEATURE_DROPOUT = 0.3

Example = tuple[Tensor, Tensor]  # one piece's features, and its labels, with NaN where unknown


def encode_mixtures(detector: Detector, mixer: Mixer, count: int) -> list[Example]:
    examples = []
    for _ in track(range(count), "Mixing"):
        samples, labels = mixer.mixture()
        states = features(detector.encoder, samples[None])[0]
        examples.append((states.cpu().bfloat16(), torch.from_numpy(labels)))
    return examples


def loss(head: Head, examples: Sequence[Example], dropout: float = 0) -> Tensor:
    device, half = head.classify.weight.device, has_cpu_bfloat16()
    states, labels = (torch.stack(part).to(device) for part in zip(*examples, strict=True))
    states = states if half else states.float()
    kept = functional.dropout(torch.ones_like(states[:, :1]), dropout)
    with torch.autocast("cpu", enabled=half):
        logits = head(states * kept)
    return functional.binary_cross_entropy_with_logits(
        logits.float(), labels.nan_to_num(), weight=labels.isfinite().float()
    )


def fit_head(
    head: Head,
    examples: Sequence[Example],
    epochs: int,
    rate: float,
    seed: int,
    after_step: Callable[[int], None] = lambda _: None,
) -> None:
    order = torch.Generator().manual_seed(seed)
    shuffles = (torch.randperm(len(examples), generator=order) for _ in range(epochs))
    batches = [batch.tolist() for shuffle in shuffles for batch in shuffle.split(BATCH)]
    optimise(
        "Detector",
        list(head.train().parameters()),
        lambda step: loss(head, [examples[row] for row in batches[step]], FEATURE_DROPOUT),
        steps=len(batches),
        rate=rate,
        seed=seed,
        decay=0.1,
        after_step=after_step,
    )
    head.eval()
