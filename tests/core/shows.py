"""Analyses that need no model."""

from funny.core.records import Analysis, Laugh, Moment, Shares


def line(start, end, text, score=0.2, **others):
    return Moment(start, end, text, None, bool(text), end, score, 1, Shares(0, 0, 1), **others)


def show(*lines, pause=0.4, **others):
    """Each line is its text, or (text, laugh seconds), or (text, laugh seconds, score)."""
    moments, laughs, now = [], [], 1.0
    for given in lines:
        text, seconds, score = (*given, 0.2)[:3] if isinstance(given, tuple) else (given, 0, 0.2)
        end = round(now + 0.3 * max(1, len(text.split())), 2)
        moments.append(line(now, end, text, score, heard_laugh_seconds=seconds))
        if seconds:
            laughs.append(Laugh(end + 0.1, end + 0.1 + seconds, 0.9))
        now = round(end + seconds + pause, 2)
    return Analysis("night.mp4", now + 1, laughs=tuple(laughs), moments=tuple(moments), **others)
