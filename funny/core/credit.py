"""Which line a laugh belongs to."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import replace

from funny.core.intervals import Span
from funny.core.records import Analysis, Applause, Laugh, Line, Moment

MAX_DISTANCE_SECONDS = 3
LATE_SECONDS = 1  # a laugh that starts this soon in a line may still answer the line before
TAIL_SECONDS = 0.5  # a laugh that starts this near a line's end has not interrupted it
FILLER_GAP_SECONDS = 1.5  # after a longer wait, even "Okay." is a line in its own right

_FILLER = re.compile(
    r"(?:(?:(?:do )?you know(?: what i(?: mean|'m saying))?|i mean|right|all ?right|ok(?:ay)?"
    r"|yeah|u[hm]|er|so|and|but|like|anyway)(?: |$)){1,3}"
)

Response = Laugh | Applause


def owners(lines: Sequence[Span], laughs: Sequence[Response]) -> list[int | None]:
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
    lines: Sequence[Span],
    laughs: Sequence[Response],
    spoken: Sequence[bool] | None = None,
    *,
    ends_only: bool = False,
    passed_on: Mapping[int, int] | None = None,
) -> list[float]:
    """A stretch that is not `spoken` gets only the laughs that no spoken line claims.

    A laugh in mid-sentence goes to the line that it interrupts, or with `ends_only` to nobody.
    `passed_on` names, for a line, another that gets its laughs.
    """
    seconds = [0.0] * len(lines)
    for wanted in (True, False):
        places = [i for i in range(len(lines)) if (spoken[i] if spoken else True) == wanted]
        places.sort(key=lambda place: lines[place])
        spans, unclaimed = [lines[place] for place in places], []
        for laugh, nearest in zip(laughs, owners(spans, laughs), strict=True):
            interrupted = _interrupted(spans, laugh, nearest)
            owner = nearest if interrupted is None else interrupted
            if owner is None:
                unclaimed.append(laugh)
            elif interrupted is None or not ends_only:
                place = places[owner]
                seconds[(passed_on or {}).get(place, place)] += laugh.end - laugh.start
        laughs = unclaimed
    return [round(total, 2) for total in seconds]


def credit_lines(
    lines: Sequence[Line | Moment],
    ends: Sequence[float],
    laughs: Sequence[Response],
    *,
    ends_only: bool = False,
) -> list[float]:
    """The same for lines in order, whose last words end at `ends`.

    A filler after a punchline, such as "You know?", leaves the laugh to the punchline.
    """
    passed_on: dict[int, int] = {}
    for index in range(1, len(lines)):
        if _trails(lines[index], lines[index - 1], ends[index - 1]):
            passed_on[index] = passed_on.get(index - 1, index - 1)
    spans = [(line.start, end) for line, end in zip(lines, ends, strict=True)]
    spoken = [bool(line.text) or line.unclear for line in lines]
    return credited_seconds(spans, laughs, spoken, ends_only=ends_only, passed_on=passed_on)


def credit_audience(analysis: Analysis) -> Analysis:
    """Without an audience there is nothing to compare with, and nothing changes."""
    if not analysis.has_audience:
        return analysis
    moments, ends = analysis.moments, [moment.window_end for moment in analysis.moments]
    laughter = credit_lines(moments, ends, analysis.laughs)
    applause = credit_lines(moments, ends, analysis.applause)
    credited = (
        replace(moment, heard_laugh_seconds=laughed, heard_applause_seconds=clapped)
        for moment, laughed, clapped in zip(moments, laughter, applause, strict=True)
    )
    return replace(analysis, moments=tuple(credited))


def _interrupted(lines: Sequence[Span], laugh: Response, nearest: int | None) -> int | None:
    """The line that goes on after the laugh. `lines` are sorted, and `nearest` is its owner."""
    index = bisect_left(lines, laugh.start, key=lambda line: line[0]) - 1
    if index < 0 or laugh.start >= lines[index][1] - TAIL_SECONDS:
        return None
    if nearest is None:
        return index
    start, end = lines[index]
    answers_earlier_line = nearest != index and laugh.start - start < LATE_SECONDS
    return index if laugh.end <= end and not answers_earlier_line else None


def _trails(line: Line | Moment, before: Line | Moment, end_before: float) -> bool:
    """Whether the line is a filler that only trails off from the one before, and no answer."""
    if not before.text or before.text.endswith("?") or line.speaker != before.speaker:
        return False
    words = " ".join(re.findall(r"[\w']+", line.text.lower().replace("’", "'")))
    return line.start - end_before <= FILLER_GAP_SECONDS and bool(_FILLER.fullmatch(words))
