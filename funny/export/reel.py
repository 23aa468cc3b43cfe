"""A highlight reel: the top moments in order, each with its set-up, its laugh and captions."""

import threading
from pathlib import Path

from funny.core import intervals, summary
from funny.core.errors import BadInput
from funny.core.intervals import Span
from funny.core.records import Analysis
from funny.media.child import Child

MOMENTS = 5
SET_UP_SECONDS = 4
LONGEST_SECONDS = 20  # of one moment
MAX_CAPTION_CHARACTERS = 300


def spans(analysis: Analysis) -> list[Span]:
    """By the audience's laughter if there is any, and otherwise by score."""
    moments, found = analysis.moments, []
    ranked = summary.biggest_laughs(analysis) or summary.best_predicted(analysis)
    for index in [i for i in ranked if moments[i].start < analysis.duration][:MOMENTS]:
        moment, before = moments[index], moments[max(0, index - 1)]
        start = before.start if moment.start - before.start <= SET_UP_SECONDS else moment.start
        laughs = [x.end for x in analysis.laughs if moment.start < x.start < moment.end + 3]
        end = min(analysis.duration, max([moment.end, *laughs[:1]]) + 0.4)
        found.append((max(0, start - 0.2, end - LONGEST_SECONDS), end))
    return intervals.join(found, 1)


def write(analysis: Analysis, preview: Path, target: Path) -> None:
    if not (chosen := spans(analysis)):
        raise BadInput("The clip has no scored moment to make a reel of.")
    captions = [
        (moment.start, moment.end, moment.text[:MAX_CAPTION_CHARACTERS])
        for moment in analysis.moments
        if moment.speech and intervals.touching(chosen, moment.start, moment.end)
    ]
    files = {"preview": str(preview.resolve()), "target": str(target.resolve())}
    Child("cut", threading.Event(), **files, spans=chosen, captions=captions[:100]).wait()
