"""Find the funny moments in a clip, and see why."""

import os
from pathlib import Path

from funny.core.errors import BadInput, FunnyError, LimitExceeded, ModelUnavailable
from funny.core.records import PASTED, Analysis, Laugh, Moment, Request, Shares

__all__ = [
    "Analysis",
    "BadInput",
    "FunnyError",
    "Laugh",
    "LimitExceeded",
    "ModelUnavailable",
    "Moment",
    "Shares",
    "analyze",
]

# The libraries read these when they are imported, and send telemetry unless told not to.
os.environ.setdefault("GRADIO_ANALYTICS_ENABLED", "False")
os.environ.setdefault("PYANNOTE_METRICS_ENABLED", "0")
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
# By default an idle OpenMP thread spins for so long that it takes a core from the decoder.
os.environ.setdefault("GOMP_SPINCOUNT", "3000")


def analyze(
    file: str | os.PathLike[str] | None = None,
    subtitles: str | os.PathLike[str] | None = None,
    script: str | os.PathLike[str] | None = None,
    *,
    text: str | None = None,
    script_text: str | None = None,
    precise: bool = False,
    audio_track: int | None = None,
    subtitle_track: int | None = None,
    llm: bool = False,
) -> Analysis:
    """Analyse a video, an audio file, subtitles or a script, or open a saved analysis.

    Give `text` in place of `file`, or `script_text` in place of `script`, to pass the words
    themselves. Models load once per process. Raises a `FunnyError` whose message is fit to show
    to a user.
    """
    if (file is None) == (text is None):
        raise BadInput("Give either a file or text to analyse.")
    from funny.pipeline import analysing

    request = Request(
        file=Path(PASTED if file is None else file),
        subtitles=Path(subtitles) if subtitles else None,
        script=Path(script) if script else None,
        precise=precise,
        audio_track=audio_track,
        subtitle_track=subtitle_track,
        text=text,
        script_text=script_text,
    )
    return analysing.analyze(request, llm=llm)
