"""How a set went, in the figures that a comedian keeps."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from funny.core import intervals
from funny.core.intervals import Span
from funny.core.records import Analysis

GAPS_LISTED = 3
MAX_SECONDS = 7 * 24 * 3600  # Only a damaged file claims more, and its minutes would fill memory.


@dataclass(frozen=True)
class Minute:
    """The last one of a set is usually shorter."""

    start: float
    end: float
    laughs: int  # those that start in it
    laugh_seconds: float  # those that fall in it


@dataclass(frozen=True)
class Gap:
    """A stretch without a laugh, which may come before the first or after the last."""

    start: float
    end: float
    seconds: float


@dataclass(frozen=True)
class Summary:
    """Without an audience, every figure is None and every list is empty."""

    laughs_per_minute: float | None = None
    laugh_seconds_per_minute: float | None = None
    first_laugh: float | None = None  # when it starts
    longest_gap: float | None = None  # in seconds
    laughs: int | None = None
    laugh_seconds: float | None = None
    applause_breaks: int | None = None
    applause_seconds: float | None = None
    gaps: tuple[Gap, ...] = ()  # the longest few, longest first
    minutes: tuple[Minute, ...] = ()


def summary_of(analysis: Analysis) -> Summary:
    if not analysis.has_audience or not 0 < analysis.duration <= MAX_SECONDS:
        return Summary()
    starts = sorted(laugh.start for laugh in analysis.laughs)
    laughter = intervals.join((laugh.start, laugh.end) for laugh in analysis.laughs)
    applause = intervals.join((burst.start, burst.end) for burst in analysis.applause)
    gaps = [
        Gap(start, end, round(end - start, 2))
        for start, end in intervals.outside(laughter, 0, analysis.duration)
    ]
    gaps.sort(key=lambda gap: -gap.seconds)
    seconds = intervals.total(laughter)
    return Summary(
        laughs_per_minute=round(60 * len(starts) / analysis.duration, 2),
        laugh_seconds_per_minute=round(60 * seconds / analysis.duration, 2),
        first_laugh=starts[0] if starts else None,
        longest_gap=gaps[0].seconds if gaps else 0.0,
        laughs=len(starts),
        laugh_seconds=round(seconds, 2),
        applause_breaks=len(applause),
        applause_seconds=round(intervals.total(applause), 2),
        gaps=tuple(gaps[:GAPS_LISTED]),
        minutes=_minutes(starts, laughter, analysis.duration),
    )


def _minutes(
    starts: Sequence[float], laughter: Sequence[Span], duration: float
) -> tuple[Minute, ...]:
    minutes = []
    for start in range(0, math.ceil(duration), 60):
        end = min(start + 60, duration)
        count = bisect_left(starts, start + 60) - bisect_left(starts, start)
        seconds = intervals.total(intervals.within(laughter, start, end))
        minutes.append(Minute(start, end, count, round(seconds, 2)))
    return tuple(minutes)
