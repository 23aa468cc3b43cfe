"""The mark of an analysis that was stopped part-way. It is a note, so a saved copy keeps it."""

from dataclasses import replace

from funny.core.records import Analysis

MARK = "Unfinished analysis: "
CANCELLED = "it was cancelled, so later lines and laughs may be missing."


def marked(analysis: Analysis, reason: str = CANCELLED) -> Analysis:
    if note_of(analysis):
        return analysis
    return replace(analysis, notes=(MARK + reason, *analysis.notes))


def note_of(analysis: Analysis) -> str | None:
    """None for an analysis that ran to its end."""
    return next((note for note in analysis.notes if note.startswith(MARK)), None)
