"""Train the fusion network on Examples, whose encoders stay frozen."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from scipy import optimize, special
from torch import Tensor
from torch.nn import functional

from funny.core.records import MODALITIES
from funny.scoring.config import FusionConfig
from funny.scoring.fusion import Batch, Fusion
from funny.training.fusion.examples import Example, batch_of
from funny.training.fusion.losses import contrastive_loss, length_loss
from funny.training.loop import Best, optimise

BATCH = 32
BACKGROUND_BATCH = 64
UNRELATED_ROWS = 16  # of those rows
ALL_MODALITIES_SHARE = 0.5  # of rows; the others lose a random few
WEIGHT_DECAY = 0.1
CHECKS = 20  # of the validation loss in a run
STANDARDISING_ROWS = 2000


@dataclass(frozen=True)
class Recipe:
    epochs: float
    rate: float
    min_steps: int = 100
    max_steps: int = 3000
    contrastive: bool = True

    def steps(self, rows: int) -> int:
        return min(self.max_steps, max(self.min_steps, math.ceil(self.epochs * rows / BATCH)))


TEXT_FIRST = Recipe(epochs=2, rate=5e-4)
FROM_SCRATCH = Recipe(epochs=5, rate=3e-4)
FINE_TUNE = Recipe(epochs=8, rate=3e-4)


def new_fusion(
    config: FusionConfig, examples: Sequence[Example], seed: int, kind: type[Fusion] = Fusion
) -> Fusion:
    """Untrained, but set to standardise each encoder's outputs as they are in the examples."""
    torch.manual_seed(seed)
    fusion = kind(config)
    columns = zip(*((e.audio[0], e.vision[0], e.words) for e in examples), strict=True)
    for projection, column in zip(fusion.projections, columns, strict=True):
        if there := [tokens for tokens in column if tokens is not None]:
            rows = np.concatenate(there[:: 1 + len(there) // STANDARDISING_ROWS], dtype=np.float32)
            rows = rows[:, : len(projection.get_buffer("mean"))]
            spread = rows.std(0)
            projection.get_buffer("mean").copy_(torch.from_numpy(rows.mean(0)))
            scale = spread + 0.1 * spread.mean() + 1e-3
            projection.get_buffer("scale").copy_(torch.from_numpy(scale))
    return fusion.eval()


def fit(
    fusion: Fusion,
    examples: Sequence[Example],
    recipe: Recipe,
    seed: int,
    *,
    background: Sequence[Example] = (),
    validation: Sequence[Example] = (),
) -> dict[str, float]:
    """Train in place, and return the sources' offsets.

    `background` is text that joins every batch, so that a few clips do not make the model forget
    it. With `validation`, the best weights on it are kept, which may be the starting ones.
    """
    offsets, steps = source_offsets(fusion, examples), recipe.steps(len(examples))
    rng = np.random.default_rng(seed)
    order = np.concatenate(
        [rng.permutation(len(examples)) for _ in range(1 + steps * BATCH // len(examples))]
    )

    def loss_at(step: int) -> Tensor:
        rows = [examples[i] for i in order[step * BATCH : (step + 1) * BATCH]]
        if background:
            rows += _background_batch(background, examples, rng)
        batch = _with_dropout(batch_of(fusion.config, rows, view=step))
        output = fusion(batch)
        logits = output.logit + torch.tensor([offsets.get(row.source, 0) for row in rows])
        laughed = torch.tensor([float(row.label) for row in rows])
        loss = functional.binary_cross_entropy_with_logits(logits, laughed)
        loss = loss + length_loss(output.seconds, [row.seconds for row in rows])
        paired = batch.present & torch.tensor([[not row.unrelated] for row in rows])
        return loss + recipe.contrastive * contrastive_loss(output.embeddings, paired)

    best = (
        Best(fusion, lambda: log_loss(fusion, validation), max(1, steps // CHECKS))
        if validation
        else None
    )
    fusion.train()
    optimise(
        "Fusion",
        list(fusion.parameters()),
        loss_at,
        steps=steps,
        rate=recipe.rate,
        seed=seed,
        decay=WEIGHT_DECAY,
        after_step=best.check if best else lambda _: None,
    )
    if best:
        best.restore()
    fusion.eval()
    return offsets


@torch.no_grad()
def predict(
    fusion: Fusion, examples: Sequence[Example], modalities: Sequence[str] = MODALITIES
) -> tuple[np.ndarray, np.ndarray]:
    """Logits and laugh lengths; NaN for an example that has none of the modalities."""
    results = np.full((2, len(examples)), np.nan)
    allowed = torch.tensor([name in modalities for name in MODALITIES])
    for first in range(0, len(examples), 256):
        batch = batch_of(fusion.config, examples[first : first + 256]).only(allowed)
        if len(rows := batch.present.any(1).nonzero()[:, 0]):
            output = fusion(batch[rows])
            results[:, first + rows.numpy()] = output.logit.numpy(), output.seconds.numpy()
    return results[0], results[1]


def log_loss(fusion: Fusion, examples: Sequence[Example]) -> float:
    signs = np.where([example.label for example in examples], 1, -1)
    return float(-special.log_expit(signs * predict(fusion, examples)[0]).mean())


def source_offsets(fusion: Fusion, examples: Sequence[Example]) -> dict[str, float]:
    """What each named source adds to the text's logit to reach its own base rate.

    Training adds it and serving does not, so having sound or a picture cannot raise a score.
    """
    offsets = {}
    for source in sorted({example.source for example in examples} - {""}):
        rows = [example for example in examples if example.source == source]
        rate = (sum(row.label for row in rows) + 0.5) / (len(rows) + 1)
        offsets[source] = _offset(predict(fusion, rows, ["text"])[0], rate)
    return offsets


def with_offsets(
    logits: np.ndarray, examples: Sequence[Example], offsets: Mapping[str, float]
) -> np.ndarray:
    return logits + np.array([offsets.get(example.source, 0) for example in examples])


def _background_batch(
    background: Sequence[Example], recorded: Sequence[Example], rng: np.random.Generator
) -> list[Example]:
    """Some lines get an unrelated clip's sound and picture, which must not move their score."""
    rows = [background[i] for i in rng.integers(len(background), size=BACKGROUND_BATCH)]
    seen = [example for example in recorded if example.vision[0] is not None] or recorded
    for row in range(UNRELATED_ROWS):
        sound, sight = (pool[int(rng.integers(len(pool)))] for pool in (recorded, seen))
        rows[row] = replace(rows[row], audio=sound.audio, vision=sight.vision, unrelated=True)
    return rows


def _offset(logits: np.ndarray, rate: float) -> float:
    return optimize.brentq(lambda shift: np.nanmean(special.expit(logits + shift)) - rate, -20, 20)


def _with_dropout(batch: Batch) -> Batch:
    kept = batch.present & (torch.rand(batch.present.shape) < 0.5)
    whole = (torch.rand(len(kept)) < ALL_MODALITIES_SHARE) | ~kept.any(1)
    return batch.only(kept | whole[:, None])
