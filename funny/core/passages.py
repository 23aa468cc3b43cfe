"""A script is read in passages of up to 40 lines, each opening with the end of the one before."""

from collections.abc import Sequence

PASSAGE_LINES = 40
SHARED_LINES = 4  # so that no passage starts cold
STRIDE = PASSAGE_LINES - SHARED_LINES


def passage_start(index: int) -> int:
    """The first line of the passage in which the line at `index` is scored."""
    return max(0, index - SHARED_LINES) // STRIDE * STRIDE


def context_of(texts: Sequence[str], index: int) -> Sequence[str]:
    """The lines before one that any encoder may need, cut so that its passage starts as it did."""
    return texts[max(0, passage_start(index) - STRIDE) : index]
