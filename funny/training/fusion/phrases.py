"""Fit the weights of the phrase model."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy import sparse
from sklearn.linear_model import LogisticRegression, Ridge
from torch import Tensor

from funny.corpora.episodes import Cue, Episode
from funny.scoring.config import MAX_LAUGH_SECONDS
from funny.scoring.phrases import features
from funny.scoring.text import TextEncoder
from funny.training.fusion.passages import as_transcribed


def fit_phrases(
    sitcoms: Sequence[Episode], standup: Sequence[Episode], text: TextEncoder
) -> Tensor:
    """(buckets + 1, hints). The last row centres each hint, so that no text means no hint."""
    written = [episode.cues for episode in (*sitcoms, *standup[::4])]
    inputs, cues = _lines([*written, *(as_transcribed(e.cues) for e in sitcoms[::5])], text)
    classifier = LogisticRegression(C=0.5, solver="liblinear", dual=True, random_state=0)
    laughs = classifier.fit(inputs, [cue.laughed for cue in cues]).coef_[0]
    columns = [np.append(laughs, -(inputs @ laughs).mean())]

    inputs, cues = _lines([episode.cues for episode in standup], text)
    seconds = np.minimum([cue.laugh_seconds or 0 for cue in cues], MAX_LAUGH_SECONDS)
    lengths = Ridge(30).fit(inputs[seconds > 0], seconds[seconds > 0]).coef_
    columns.append(np.append(lengths, -(inputs @ lengths).mean()))
    return torch.tensor(np.stack(columns, axis=1)).half().float()


def _lines(
    scripts: Sequence[Sequence[Cue]], text: TextEncoder
) -> tuple[sparse.csr_matrix, list[Cue]]:
    tokenised = (text.tokenize([cue.text for cue in cues]) for cues in scripts)
    ends = (text.passage_ending_at(lines, n) for lines in tokenised for n in range(len(lines)))
    return features(ends), [cue for cues in scripts for cue in cues]
