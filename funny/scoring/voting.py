"""Cross-Attention Fusion in which attention has to be earned.

Each modality first casts a vote: how far it alone would move the logit from that of a usual line.
Its keys then draw attention in proportion to the size of that vote, and the score is the votes'
directions weighted by the attention that they won. So a modality that knows little gets a thin
slice, and the pie is what really decides the score.
"""

from typing import NamedTuple

import torch
from scipy import special
from torch import Tensor, nn

from funny.scoring.config import TOKENS, FusionConfig
from funny.scoring.fusion import Batch, Fusion, Output, laugh_seconds
from funny.scoring.text_expert import TextExpert

# The attention that a modality draws although its vote is nil, before it has earned any more.
LEAST_DRAW = 0.0005
TEXT_DRAW = 0.03
BLANK_SHARE = 0.02  # of a picture's draw, for a blank one


class Votes(NamedTuple):
    logits: Tensor  # (rows, modalities); 0 for an absent one
    length: Tensor  # (rows,), from the words, before it is turned into seconds


class SenseExpert(nn.Module):
    """A linear vote from sound or picture, which is nil where there is nothing to judge."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.weight = nn.Buffer(torch.zeros(TOKENS * width))
        self.centre = nn.Buffer(torch.zeros(TOKENS * width))  # of the lines that it learned from
        self.draw = nn.Buffer(torch.tensor(LEAST_DRAW))

    def forward(self, tokens: Tensor) -> Tensor:
        return (tokens.flatten(1) - self.centre) @ self.weight * tokens[:, 0, -1]


class VotingFusion(Fusion):
    def __init__(self, config: FusionConfig) -> None:
        super().__init__(config)
        audio, vision, text = config.encoder_widths
        self.audio, self.vision = SenseExpert(audio), SenseExpert(vision)
        self.text = TextExpert(text)
        del self.classify, self.hint_weights
        # Untrained, attention follows the votes exactly, and the length is that of the words.
        for weights in (*self.query.parameters(), *self.length.parameters()):
            nn.init.zeros_(weights)

    def forward(self, batch: Batch) -> Output:
        votes = self.votes(batch)
        draws = torch.stack([self.audio.draw, self.vision.draw, torch.tensor(TEXT_DRAW)])
        sizes = votes.logits.abs() + draws
        sizes[:, 1] *= torch.where(batch.tokens[1][:, 0, -1] > 0, 1, BLANK_SHARE)
        fused = self.fuse(batch, sizes.log().repeat_interleave(TOKENS, dim=1)[:, None, None])
        direction = (fused.shares * votes.logits / sizes).sum(1)
        logit = self.usual_logit + (sizes * batch.present).sum(1) * direction
        is_recorded = batch.present[:, :-1].any(1)
        length = votes.length + self.length(fused.pooled)[:, 0] * is_recorded
        return Output(logit, laugh_seconds(length), *fused)

    def votes(self, batch: Batch) -> Votes:
        audio, vision, text = batch.tokens
        logit, length = self.text(text).T
        logits = torch.stack([self.audio(audio), self.vision(vision), logit - self.usual_logit], 1)
        return Votes(logits * batch.present, length * batch.present[:, -1])

    @property
    def usual_logit(self) -> float:
        return float(special.logit(self.config.threshold))
