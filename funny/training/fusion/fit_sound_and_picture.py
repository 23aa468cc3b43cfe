"""Second stage: the votes of sound and picture, each only as large as validation supports."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy import optimize, special
from sklearn.model_selection import GroupKFold

from funny.scoring.config import CUES, TOKENS
from funny.scoring.voting import LEAST_DRAW, SenseExpert
from funny.training.fusion import fit
from funny.training.fusion.examples import Example

PENALTIES = (10_000, 3000, 1000, 300, 100, 30)  # from a vote that is nearly nil to a bold one
FOLDS = 4
MIN_ROWS = 100
DRAW_SHARE = 0.1  # of a modality's usual vote, which it draws in attention even without one


def fit_sense(
    expert: SenseExpert, sense: str, examples: Sequence[Example], logits: np.ndarray
) -> np.ndarray:
    """Add to the expert what `logits` miss, and return each example's vote.

    The logits must come from a model that has not seen these examples. The expert stays as it is
    unless unseen episodes gain, and its vote is shrunk as far as they ask.
    """
    views = [getattr(example, sense) for example in examples]
    rows = [row for row, own in enumerate(views) if own[0] is not None and own[0][0, -1]]
    votes = np.zeros(len(examples))
    if not rows:
        return votes
    judged = [examples[row] for row in rows]
    served = np.stack([views[row][0] for row in rows], dtype=np.float32)
    votes[rows] = expert(torch.from_numpy(served)).numpy()
    if len(rows) < MIN_ROWS or len({example.group for example in judged}) < 2:
        return votes
    # The mean of a window and its augmented copies keeps what they agree on.
    inputs = np.stack([np.mean(views[row], axis=0, dtype=float).ravel() for row in rows])
    scale = _scale(inputs)
    problem = _Problem(inputs / scale, (logits + votes)[rows], judged)
    if penalty := problem.best_penalty():
        expert.weight.add_(torch.from_numpy(problem.solve(np.arange(len(rows)), penalty) / scale))
        expert.centre.copy_(torch.from_numpy(served.mean(0).ravel()))
        votes[rows] = expert(torch.from_numpy(served)).numpy()
        expert.draw.fill_(LEAST_DRAW + DRAW_SHARE * np.abs(votes[rows]).mean())
    return votes


def _scale(inputs: np.ndarray) -> np.ndarray:
    """Standardises, but an encoder's many numbers together count only as much as the cues."""
    scale = (inputs.std(0) + 0.01).reshape(TOKENS, -1)
    scale[:, :-CUES] *= np.sqrt(scale.shape[1] / CUES)
    return scale.ravel()


class _Problem:
    """Ridge logistic regression on top of given logits.

    Each source is centred and brought to its own rate of laughs first, so that having sound or a
    picture, or sounding like one source, earns nothing.
    """

    def __init__(self, inputs: np.ndarray, logits: np.ndarray, examples: Sequence[Example]) -> None:
        self.inputs, self.logits, self.examples = inputs.copy(), logits.copy(), examples
        self.labels = np.array([example.label for example in examples], float)
        sources = np.array([example.source for example in examples])
        for own in (sources == source for source in set(sources)):
            self.inputs[own] -= inputs[own].mean(0)
            self.logits[own] += _shift_to_rate(logits[own], self.labels[own])

    def best_penalty(self) -> float | None:
        groups = [example.group for example in self.examples]
        folds = list(GroupKFold(min(FOLDS, len(set(groups)))).split(groups, groups=groups))
        losses: dict[float | None, float] = {None: fit.row_losses(self.logits, self.examples).sum()}
        for penalty in PENALTIES:
            logits = self.logits.copy()
            for inside, outside in folds:
                logits[outside] += self.inputs[outside] @ self.solve(inside, penalty)
            losses[penalty] = fit.row_losses(logits, self.examples).sum()
        return min(losses, key=lambda penalty: losses[penalty])

    def solve(self, rows: np.ndarray, penalty: float) -> np.ndarray:
        inputs, offsets, labels = self.inputs[rows], self.logits[rows], self.labels[rows]

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            logits = offsets + inputs @ weights
            value = np.logaddexp(0, logits).sum() - labels @ logits
            slope = (special.expit(logits) - labels) @ inputs
            return value + penalty * weights @ weights / 2, slope + penalty * weights

        return optimize.minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x


def _shift_to_rate(logits: np.ndarray, labels: np.ndarray) -> float:
    rate = (labels.sum() + 0.5) / (len(labels) + 1)
    return optimize.brentq(lambda shift: special.expit(logits + shift).mean() - rate, -30, 30)
