"""Third stage: train the attention to follow each modality's effect. The votes stay as they are."""

from collections.abc import Sequence

import torch
from torch import Tensor

from funny.scoring.shapley import shapley_values
from funny.scoring.voting import VotingFusion
from funny.training.fusion import fit
from funny.training.fusion.examples import Example, batch_of
from funny.training.fusion.losses import contrastive_loss, length_loss

RECIPE = fit.Recipe(epochs=2, rate=1e-4, min_steps=20, max_steps=150)


def fit_attention(
    fusion: VotingFusion, recorded: Sequence[Example], seed: int, *, contrastive: bool = True
) -> None:
    """The labels are left out: the words' expert knows these lines, and would win unfairly."""

    def loss_of(rows: Sequence[Example], step: int) -> Tensor:
        batch = batch_of(fusion.config, rows, view=step)
        with torch.no_grad():
            effects = shapley_values(fusion.eval(), batch, fusion.config.threshold).abs()
        fusion.projections.train()
        output = fusion(batch)
        wanted = effects / effects.sum(1, keepdim=True).clamp(min=1e-6)
        loss = (output.shares - wanted).square().sum(1).mean()
        loss = loss + length_loss(output.seconds, [row.seconds for row in rows])
        if contrastive:
            loss = loss + contrastive_loss(output.embeddings, batch.present)
        return loss

    weights = [w for name, w in fusion.named_parameters() if not name.startswith("text.")]
    fusion.text.requires_grad_(False)
    fit.descend(fusion, weights, recorded, loss_of, RECIPE, seed)
    fusion.text.requires_grad_(True)
