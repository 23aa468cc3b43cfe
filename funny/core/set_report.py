"""How a set went, in the figures that a comedian keeps."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from funny.core import intervals

if TYPE_CHECKING:
    from funny.core.records import Analysis


@dataclass(frozen=True)
class Summary:
    """Without an audience, every figure is None."""

    laughs_per_minute: float | None = None
    laugh_seconds_per_minute: float | None = None
    first_laugh: float | None = None  # when it starts
    longest_gap: float | None = None  # seconds without a laugh, also before the first or the end


def summary_of(analysis: "Analysis") -> Summary:
    if not analysis.has_audience or not analysis.duration:
        return Summary()
    laughs = intervals.join((laugh.start, laugh.end) for laugh in analysis.laughs)
    gaps = intervals.outside(laughs, 0, analysis.duration)
    minutes = analysis.duration / 60
    return Summary(
        laughs_per_minute=round(len(analysis.laughs) / minutes, 2),
        laugh_seconds_per_minute=round(intervals.total(laughs) / minutes, 2),
        first_laugh=laughs[0][0] if laughs else None,
        longest_gap=round(max((end - start for start, end in gaps), default=0), 2),
    )
