"""Which line a laugh belongs to."""

from collections.abc import Sequence
from dataclasses import replace

from funny.core.intervals import Span
from funny.core.records import Laugh, Moment

MAX_DISTANCE_SECONDS = 3


def owners(lines: Sequence[Span], laughs: Sequence[Laugh]) -> list[int | None]:
    """For each laugh, the line whose end is nearest its start, or None if none is within 3 s.

    A line that starts after the laugh cannot have caused it.
    """
    by_second: dict[int, list[int]] = {}
    for index, (_, end) in enumerate(lines):
        by_second.setdefault(int(end), []).append(index)
    found = []
    for laugh in laughs:
        second = int(laugh.start)
        nearby = [
            (abs(lines[index][1] - laugh.start), index)
            for key in range(second - MAX_DISTANCE_SECONDS, second + MAX_DISTANCE_SECONDS + 1)
            for index in by_second.get(key, ())
            if lines[index][0] < laugh.start
        ]
        found.append(min(nearby)[1] if nearby and min(nearby)[0] <= MAX_DISTANCE_SECONDS else None)
    return found


def credited_seconds(
    lines: Sequence[Span], laughs: Sequence[Laugh], spoken: Sequence[bool] | None = None
) -> list[float]:
    """A stretch that is not `spoken` gets only the laughs that no spoken line claims."""
    seconds = [0.0] * len(lines)
    for wanted in (True, False):
        places = [i for i in range(len(lines)) if (spoken[i] if spoken else True) == wanted]
        found = list(zip(laughs, owners([lines[i] for i in places], laughs), strict=True))
        for laugh, owner in found:
            if owner is not None:
                seconds[places[owner]] += laugh.end - laugh.start
        laughs = [laugh for laugh, owner in found if owner is None]
    return [round(total, 2) for total in seconds]


def credit_laughs(moments: Sequence[Moment], laughs: Sequence[Laugh]) -> tuple[Moment, ...]:
    """With no laughs at all there is no audience to compare with, and nothing changes."""
    if not laughs:
        return tuple(moments)
    spans = [(moment.start, moment.window_end) for moment in moments]
    seconds = credited_seconds(spans, laughs, [moment.speech for moment in moments])
    return tuple(
        replace(moment, heard_laugh_seconds=heard)
        for moment, heard in zip(moments, seconds, strict=True)
    )
