"""Check that a recording is the one that a saved analysis was made from."""

from pathlib import Path

from funny.core.errors import BadInput
from funny.core.records import Analysis, Request
from funny.core.summary import clock
from funny.files.checks import check_file
from funny.files.identity import content_key
from funny.media.recording import Recording, temporary_workspace

LENGTH_TOLERANCE_SECONDS = 0.25  # Decoders differ by a frame or two.
SILENCE = 1e-4  # the level of a laugh that cannot have been heard
LAUGHS_CHECKED = 20


def check(analysis: Analysis, file: Path) -> None:
    check_file(file)
    if reason := _difference(analysis, file):
        name = Path(analysis.file).name
        raise BadInput(f"{file.name} is not the recording that was analysed ({name}): {reason}.")


def _difference(analysis: Analysis, file: Path) -> str | None:
    if analysis.recording:
        return None if content_key(file) == analysis.recording else "its content differs"
    with temporary_workspace() as workspace:
        return _visible_difference(analysis, Recording(Request(file, subtitle_track=0), workspace))


def _visible_difference(analysis: Analysis, recording: Recording) -> str | None:
    """For an analysis that has no digest: an old one, or one of subtitles alone."""
    saw_picture = any(moment.frame_times for moment in analysis.moments)
    if not (saw_picture or analysis.laughter_curve or analysis.laughs):
        last = max((moment.start for moment in analysis.moments), default=0)
        return f"it ends before the line at {clock(last)}" if last >= recording.duration else None
    if abs(recording.duration - analysis.duration) > LENGTH_TOLERANCE_SECONDS:
        return f"it is {recording.duration:.1f} s long, not {analysis.duration:.1f} s"
    if saw_picture and not recording.has_video:
        return "it has no picture"
    if analysis.laughter_curve and not recording.has_audio:
        return "it has no sound"
    for laugh in analysis.laughs[:LAUGHS_CHECKED]:
        if abs(recording.audio(laugh.start, laugh.end)).max(initial=0) < SILENCE:
            return f"it is silent during the laugh at {clock(laugh.start)}"
    return None
