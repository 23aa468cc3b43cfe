"""First stage: the vote of the words."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from funny.scoring.config import HINTS
from funny.scoring.fusion import laugh_seconds
from funny.scoring.text_expert import GENRES, SPECIALISED, Opinions, TextExpert
from funny.training.fusion import fit
from funny.training.fusion.examples import NONSENSE, Example

FROM_SCRATCH = fit.Recipe(epochs=3, rate=2e-4, batch=192, decay=3)
FINE_TUNE = fit.Recipe(epochs=3, rate=2e-5, min_steps=30, batch=64, decay=0)


def prepare(expert: TextExpert, examples: Sequence[Example]) -> None:
    """For a new expert: standardise its inputs, and start it at the rate of laughs."""
    if not (examples := with_words(examples)):
        return
    rows = np.stack(fit.some_of(_tokens_of(examples)), dtype=np.float32)
    fit.standardise(expert, rows[..., :-HINTS].reshape(len(rows), -1))
    rate = torch.tensor(np.mean([example.label for example in examples]))
    for network in (expert.general, *expert.specialists):
        network.get_parameter("linear.bias").data[0] = rate.logit(0.01)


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
        opinions = expert.opinions(_stacked(rows))
        if all(row.genre for row in rows):
            return _loss_by_genre(opinions, rows)
        return _label_loss(expert.combined(opinions), rows, range(len(rows)))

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


def _loss_by_genre(opinions: Opinions, rows: Sequence[Example]) -> Tensor:
    """Each network learns its own part alone, and none of those that score ever sees nonsense."""
    real = [place for place, row in enumerate(rows) if row.genre != NONSENSE]
    makes_sense = torch.tensor([float(row.genre != NONSENSE) for row in rows])
    genres = torch.tensor([GENRES.index(rows[place].genre) for place in real])
    loss = functional.binary_cross_entropy_with_logits(opinions.sense, makes_sense)
    loss = loss + functional.cross_entropy(opinions.genre[real], genres)
    loss = loss + _label_loss(opinions.general, rows, real)
    for number, genre in enumerate(SPECIALISED):
        if own := [place for place in real if rows[place].genre == genre]:
            loss = loss + _label_loss(opinions.specialists[:, number], rows, own)
    return loss


def _label_loss(outputs: Tensor, rows: Sequence[Example], places: Sequence[int]) -> Tensor:
    logits, lengths = outputs[list(places)].T
    return fit.label_loss(logits, laugh_seconds(lengths), [rows[place] for place in places])


def _tokens_of(examples: Sequence[Example]) -> list[np.ndarray]:
    return [example.words for example in examples if example.words is not None]


def _stacked(examples: Sequence[Example]) -> Tensor:
    return torch.from_numpy(np.stack(_tokens_of(examples))).float()
