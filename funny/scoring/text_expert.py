"""The vote of the words: small networks over a line's tokens, mixed by what kind of talk it is.

One network for everything is worse at each thing: what gets a laugh in a sitcom does not in a set,
and learning that nonsense is not funny would teach it to distrust odd lines, which often are.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from funny.scoring.config import HINTS, TOKENS

GENRES = ("sitcom", "stand-up", "talk")
SPECIALISED = GENRES[:2]  # Talks have too few laughs for a network of their own.
SPECIALIST_SHARE = 0.6  # of the logit, where the genre is certain
HIDDEN, ROUTER_HIDDEN = 96, 32
DROPOUT = 0.3
SHARPNESS = 2  # of the logit that a line makes sense, so that a mere doubt costs little
MOST_DOUBT = 5  # that nonsense takes off the logit


class Opinions(NamedTuple):
    general: Tensor  # (rows, 2): a logit, and a length before it is turned into seconds
    specialists: Tensor  # (rows, SPECIALISED, 2)
    genre: Tensor  # (rows, GENRES), as logits
    sense: Tensor  # (rows,), the logit that the line is not nonsense


class Network(nn.Module):
    """A linear model plus one hidden layer."""

    def __init__(self, inputs: int, hidden: int, outputs: int) -> None:
        super().__init__()
        self.linear, self.widen = nn.Linear(inputs, outputs), nn.Linear(inputs, hidden)
        self.from_hints = nn.Linear(HINTS, hidden, bias=False)
        self.narrow = nn.Sequential(nn.GELU(), nn.Dropout(DROPOUT), nn.Linear(hidden, outputs))
        for weights in (*self.linear.parameters(), *self.narrow.parameters()):
            nn.init.zeros_(weights)

    def forward(self, states: Tensor, hints: Tensor) -> Tensor:
        return self.linear(states) + self.narrow(self.widen(states) + self.from_hints(hints))


class TextExpert(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        inputs = TOKENS * width
        self.mean, self.scale = nn.Buffer(torch.zeros(inputs)), nn.Buffer(torch.ones(inputs))
        self.dropout = nn.Dropout(DROPOUT)
        self.general = Network(inputs, HIDDEN, 2)
        self.specialists = nn.ModuleList(Network(inputs, HIDDEN, 2) for _ in SPECIALISED)
        self.router = Network(inputs, ROUTER_HIDDEN, len(GENRES) + 1)
        self.router.linear.bias.data[-1] = 2  # Most lines make sense.
        self.hint_weights = nn.Parameter(torch.full((HINTS,), 0.4))
        self.slope, self.shift = nn.Buffer(torch.ones(2)), nn.Buffer(torch.zeros(2))  # calibration

    def forward(self, tokens: Tensor) -> Tensor:
        """(rows, 2): the logit of a laugh, and its length before it is turned into seconds."""
        return self.combined(self.opinions(tokens))

    def opinions(self, tokens: Tensor) -> Opinions:
        states = self.dropout((tokens[..., :-HINTS].flatten(1) - self.mean) / self.scale)
        hints = tokens[:, 0, -HINTS:]
        general, *specialists = (
            network(states, hints) + self.hint_weights * hints
            for network in (self.general, *self.specialists)
        )
        routed = self.router(states, hints)
        return Opinions(general, torch.stack(specialists, 1), routed[:, :-1], routed[:, -1])

    def combined(self, opinions: Opinions) -> Tensor:
        shares = SPECIALIST_SHARE * opinions.genre.softmax(1)[:, : len(SPECIALISED), None]
        mixed = (1 - shares.sum(1)) * opinions.general + (shares * opinions.specialists).sum(1)
        logit, length = (self.slope * mixed + self.shift).T
        # The odds of a laugh shrink with the chance that the line makes sense.
        doubt = functional.logsigmoid(SHARPNESS * opinions.sense).clamp(min=-MOST_DOUBT)
        return torch.stack([logit + doubt, length], 1)
