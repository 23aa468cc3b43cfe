"""A linear model over hashed words and pairs of words, whose errors differ from the encoder's.

It gives two hints for a line: one for the chance of a laugh and one for its length.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import mmh3
import numpy as np
from scipy import sparse
from torch import Tensor

BUCKETS = 2**18
LINES_BEFORE = 2

Lines = Sequence[Sequence[int]]  # as token ids, each closed by a separator


def features(passages: Iterable[Lines]) -> sparse.csr_matrix:
    """Of each passage's last line. scikit-learn's hasher gives the same, but is slow to import."""
    named = [_named(passage) for passage in passages]
    rows = np.repeat(np.arange(len(named)), [len(one) for one in named])
    buckets = [abs(mmh3.hash(name)) % BUCKETS for one in named for name in one]
    values = [value for one in named for value in one.values()]
    return sparse.csr_matrix((values, (rows, buckets)), shape=(len(named), BUCKETS))


def hints(inputs: sparse.csr_matrix, weights: Tensor) -> np.ndarray:
    """The last row of the weights is their intercept."""
    return inputs @ weights[:-1].numpy() + weights[-1].numpy()


def _named(passage: Lines) -> dict[str, float]:
    line = list(passage[-1])
    own = {*(f"word {t}" for t in line), *(f"pair {pair}" for pair in pairwise([0, *line]))}
    named = dict.fromkeys(own, len(own) ** -0.5)
    named |= {f"end {line[-2:]}": 0.5, f"end {line[-3:]}": 0.4, f"size {min(len(line), 25)}": 0.5}
    for back, before in enumerate(list(passage[-2::-1])[:LINES_BEFORE], 1):
        words = set(before)
        named |= {f"{back} word {token}": 0.5 / back / len(words) ** 0.5 for token in words}
        named[f"{back} ends {list(before[-2:]), line[-2:]}"] = 0.4
        named[f"{back} size {min(len(before) // 2, 10)}"] = 0.4
        named[f"{back} echoed {min(len(words.intersection(line)), 6)}"] = 0.4
    return named
