"""First stage of the default checkpoint: adapt the text encoder to "does a laugh follow?"."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from funny.runtime.hardware import device
from funny.scoring.config import TOKENS, FusionConfig
from funny.scoring.text import TextEncoder
from funny.training.fusion.losses import length_loss
from funny.training.fusion.passages import LabelledPassage
from funny.training.loop import optimise

BATCH = 10  # passages, about 60 lines
LEARNING_RATE = 4e-4
USUAL_LAUGH_SECONDS = 1.5


def train_adapter(
    encoder: TextEncoder,
    config: FusionConfig,
    passages: Sequence[LabelledPassage],
    seed: int,
    state: Path,
) -> None:
    """One pass, through a linear head with an output for each source, which is then dropped."""
    sources = sorted({passage.source for passage in passages})
    labels = [[c.laughed for p in passages if p.source == s for c in p.cues] for s in sources]
    base_rates = torch.tensor([sum(laughed) / len(laughed) for laughed in labels])
    head = nn.Linear(TOKENS * config.text_width, len(sources) + 1).to(device())
    nn.init.zeros_(head.weight)
    head.bias.data.copy_(torch.cat([base_rates.logit(0.01), torch.tensor([USUAL_LAUGH_SECONDS])]))

    def loss_at(step: int) -> Tensor:
        batch = passages[step * BATCH : (step + 1) * BATCH]
        cues = [cue for item in batch for cue in item.cues]
        columns = [sources.index(item.source) for item in batch for _ in item.cues]
        outputs = head(encoder([item.passage for item in batch]).flatten(1) / TOKENS)
        logits = outputs[range(len(cues)), columns]
        laughed = logits.new_tensor([cue.laughed for cue in cues])
        lengths = length_loss(outputs[:, -1], [cue.laugh_seconds for cue in cues])
        return functional.binary_cross_entropy_with_logits(logits, laughed) + lengths

    weights = [*encoder.adapter_weights().values(), *head.parameters()]
    steps = len(passages) // BATCH
    optimise(
        "Text adapter", weights, loss_at, steps=steps, rate=LEARNING_RATE, seed=seed, state=state
    )
