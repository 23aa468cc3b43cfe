"""Train a plain fusion network from end to end, and predict with any. Encoders stay frozen."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy import special
from torch import Tensor, nn
from torch.nn import functional

from funny.core.records import MODALITIES
from funny.scoring.config import FusionConfig
from funny.scoring.fusion import Batch, Fusion
from funny.training.fusion.examples import Example, batch_of
from funny.training.fusion.losses import contrastive_loss, length_loss
from funny.training.loop import Best, optimise

ALL_MODALITIES_SHARE = 0.5  # of rows; the others lose a random few
CHECKS = 10  # of the validation loss in a run
STANDARDISING_ROWS = 2000


@dataclass(frozen=True)
class Recipe:
    epochs: float
    rate: float
    min_steps: int = 100
    max_steps: int = 3000
    batch: int = 32
    decay: float = 0.1

    def steps(self, rows: int) -> int:
        return min(self.max_steps, max(self.min_steps, math.ceil(self.epochs * rows / self.batch)))


END_TO_END = Recipe(epochs=3, rate=3e-4, max_steps=1000)


def new_fusion[F: Fusion](
    kind: type[F], config: FusionConfig, examples: Sequence[Example], seed: int
) -> F:
    """Untrained, but set to standardise each encoder's outputs as they are in the examples."""
    torch.manual_seed(seed)
    fusion = kind(config)
    columns = zip(*((e.audio[0], e.vision[0], e.words) for e in examples), strict=True)
    for projection, column in zip(fusion.projections, columns, strict=True):
        if there := [tokens for tokens in column if tokens is not None]:
            rows = np.concatenate(some_of(there), dtype=np.float32)
            standardise(projection, rows[:, : len(projection.get_buffer("mean"))])
    return fusion.eval()


def some_of(tokens: Sequence[np.ndarray]) -> Sequence[np.ndarray]:
    return tokens[:: 1 + len(tokens) // STANDARDISING_ROWS]


def standardise(module: nn.Module, rows: np.ndarray) -> None:
    """Set the module's `mean` and `scale` to those of the rows."""
    spread = rows.std(0)
    module.get_buffer("mean").copy_(torch.from_numpy(rows.mean(0)))
    module.get_buffer("scale").copy_(torch.from_numpy(spread + 0.1 * spread.mean() + 1e-3))


def fit_plain(
    fusion: Fusion,
    examples: Sequence[Example],
    recipe: Recipe,
    seed: int,
    validation: Sequence[Example] = (),
) -> None:
    """Train in place. With `validation`, the best weights on it are kept."""

    def loss_of(rows: Sequence[Example], step: int) -> Tensor:
        batch = with_dropout(batch_of(fusion.config, rows, view=step))
        output = fusion(batch)
        loss = label_loss(output.logit, output.seconds, rows)
        return loss + contrastive_loss(output.embeddings, batch.present)

    held_out = (lambda: log_loss(fusion, validation)) if validation else None
    descend(fusion, list(fusion.parameters()), examples, loss_of, recipe, seed, held_out)


def descend(
    module: nn.Module,
    weights: Sequence[Tensor],
    examples: Sequence[Example],
    loss_of: Callable[[Sequence[Example], int], Tensor],
    recipe: Recipe,
    seed: int,
    held_out_loss: Callable[[], float] | None = None,
) -> None:
    """Over shuffled batches. The weights with the lowest held-out loss may be the starting ones."""
    steps, rng = recipe.steps(len(examples)), np.random.default_rng(seed)
    passes = 1 + steps * recipe.batch // len(examples)
    order = np.concatenate([rng.permutation(len(examples)) for _ in range(passes)])

    def loss_at(step: int) -> Tensor:
        rows = order[step * recipe.batch : (step + 1) * recipe.batch]
        return loss_of([examples[row] for row in rows.tolist()], step)

    best = Best(module, held_out_loss, max(1, steps // CHECKS)) if held_out_loss else None
    module.train()
    optimise(
        "Fusion",
        weights,
        loss_at,
        steps=steps,
        rate=recipe.rate,
        seed=seed,
        decay=recipe.decay,
        after_step=best.check if best else lambda _: None,
    )
    if best:
        best.restore()
    module.eval()


def label_loss(logits: Tensor, seconds: Tensor, rows: Sequence[Example]) -> Tensor:
    laughed = torch.tensor([float(row.label) for row in rows])
    loss = functional.binary_cross_entropy_with_logits(logits, laughed)
    return loss + length_loss(seconds, [row.seconds for row in rows])


def with_dropout(batch: Batch) -> Batch:
    kept = batch.present & (torch.rand(batch.present.shape) < 0.5)
    whole = (torch.rand(len(kept)) < ALL_MODALITIES_SHARE) | ~kept.any(1)
    return batch.only(kept | whole[:, None])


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
    return float(row_losses(predict(fusion, examples)[0], examples).mean())


def row_losses(logits: np.ndarray, examples: Sequence[Example]) -> np.ndarray:
    return -special.log_expit(np.where([example.label for example in examples], logits, -logits))
