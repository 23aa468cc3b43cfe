"""Arithmetic on sorted, disjoint (start, end) spans."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

import numpy as np

Span = tuple[float, float]


def from_mask(mask: np.ndarray, rate: float) -> list[Span]:
    """The runs of true values in a mask that has `rate` values a second."""
    edges = np.flatnonzero(np.diff(mask.astype(np.int8), prepend=0, append=0)) / rate
    return [(float(start), float(end)) for start, end in edges.reshape(-1, 2)]


def to_mask(spans: Iterable[Span], rate: float, length: int) -> np.ndarray:
    mask = np.zeros(length, bool)
    for start, end in spans:
        mask[max(0, round(start * rate)) : max(0, round(end * rate))] = True
    return mask


def join(spans: Iterable[Span], gap: float = 0.0) -> list[Span]:
    """Sort any spans, and merge those that overlap or lie at most `gap` apart."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start - joined[-1][1] <= gap + 1e-9:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def touching(spans: Sequence[Span], start: float, end: float) -> Sequence[Span]:
    """The whole spans that overlap the range."""
    first = bisect_right(spans, start, key=lambda span: span[1])
    return spans[first : bisect_left(spans, end, key=lambda span: span[0])]


def within(spans: Sequence[Span], start: float, end: float) -> list[Span]:
    """The parts of the spans that lie in the range."""
    parts = ((max(a, start), min(b, end)) for a, b in touching(spans, start, end))
    return [(a, b) for a, b in parts if b > a]


def outside(spans: Sequence[Span], start: float, end: float) -> list[Span]:
    """The parts of the range that no span covers."""
    edges = [start, *(edge for span in within(spans, start, end) for edge in span), end]
    return [(a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if b > a]


def total(spans: Iterable[Span]) -> float:
    return sum(end - start for start, end in spans)
