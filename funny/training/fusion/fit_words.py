"""First stage: the vote of the words."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from funny.scoring.config import HINTS
from funny.scoring.fusion import laugh_seconds
from funny.scoring.voting import TextExpert
from funny.training.fusion import fit
from funny.training.fusion.examples import Example

FROM_SCRATCH = fit.Recipe(epochs=3, rate=2e-4, batch=128, decay=3)
FINE_TUNE = fit.Recipe(epochs=3, rate=2e-5, min_steps=30, batch=64, decay=0)


def prepare(expert: TextExpert, examples: Sequence[Example]) -> None:
    """For a new expert: standardise its inputs, and start it at the rate of laughs."""
    if not (examples := with_words(examples)):
        return
    rows = np.stack(fit.some_of(_tokens_of(examples)), dtype=np.float32)
    fit.standardise(expert, rows[..., :-HINTS].reshape(len(rows), -1))
    rate = torch.tensor(np.mean([example.label for example in examples]))
    expert.linear.bias.data[0] = rate.logit(0.01)


def fit_words(
    expert: TextExpert,
    examples: Sequence[Example],
    recipe: fit.Recipe,
    seed: int,
    validation: Sequence[Example] = (),
) -> None:
    examples, validation = with_words(examples), with_words(validation)
    if not examples:
        return

    def loss_of(rows: Sequence[Example], _: int) -> Tensor:
        logits, lengths = expert(_stacked(rows)).T
        return fit.label_loss(logits, laugh_seconds(lengths), rows)

    def held_out_loss() -> float:
        return float(fit.row_losses(outputs(expert, validation)[:, 0], validation).mean())

    weights, watched = list(expert.parameters()), held_out_loss if validation else None
    fit.descend(expert, weights, examples, loss_of, recipe, seed, watched)


@torch.no_grad()
def outputs(expert: TextExpert, examples: Sequence[Example]) -> np.ndarray:
    """(examples, 2): the logit, and the length before it is turned into seconds."""
    batches = (_stacked(examples[n : n + 256]) for n in range(0, len(examples), 256))
    return torch.cat([expert(batch) for batch in batches]).double().numpy()


def with_words(examples: Sequence[Example]) -> list[Example]:
    return [example for example in examples if example.words is not None]


def _tokens_of(examples: Sequence[Example]) -> list[np.ndarray]:
    return [example.words for example in examples if example.words is not None]


def _stacked(examples: Sequence[Example]) -> Tensor:
    return torch.from_numpy(np.stack(_tokens_of(examples))).float()
