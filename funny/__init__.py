"""Find the funny moments in a clip, and see why."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from funny.core.errors import BadInput, FunnyError, LimitExceeded, ModelUnavailable
from funny.core.records import PASTED, Analysis, Applause, Laugh, Moment, Request, Shares, Word

if TYPE_CHECKING:
    from funny.core.compare import Comparison
    from funny.pipeline.drafts import Draft

__all__ = [
    "Analysis",
    "Applause",
    "BadInput",
    "FunnyError",
    "Laugh",
    "LimitExceeded",
    "ModelUnavailable",
    "Moment",
    "Shares",
    "Word",
    "analyze",
    "compare",
    "rank_jokes",
    "try_punchlines",
]

# The libraries read these when they are imported, and send telemetry unless told not to.
os.environ.setdefault("GRADIO_ANALYTICS_ENABLED", "False")
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
# By default transformers fetches unpinned code from the Hub for some models' layers.
os.environ.setdefault("USE_HUB_KERNELS", "NO")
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
    language: str | None = None,
    whisper: str | None = None,
    audience: bool = False,
    llm: bool = False,
) -> Analysis:
    """Analyse a video, an audio file, subtitles or a script, or open a saved analysis.

    Give `text` in place of `file`, or `script_text` in place of `script`, to pass the words
    themselves. `language` is that of the speech, such as "de", and `whisper` the size of the model
    that transcribes it, such as "small". `audience` says that there was one, even if it never
    laughs. Models load once per process. Raises a `FunnyError` whose message is fit to show to a
    user.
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
        language=language,
        whisper=whisper,
        audience=audience,
    )
    return analysing.analyze(request, llm=llm)


def compare(*nights: str | os.PathLike[str] | Analysis) -> Comparison:
    """Match the jokes of two or more recordings, saved analyses or results of `analyze`."""
    from funny.pipeline.nights import compare_nights

    return compare_nights([n if isinstance(n, Analysis) else Path(n) for n in nights])


def try_punchlines(set_up: str, punchlines: Sequence[str]) -> list[Draft]:
    """Score each punchline straight after the set-up. The results are in the order given."""
    from funny.pipeline.drafts import score_punchlines

    return score_punchlines(set_up, punchlines)


def rank_jokes(jokes: Sequence[str]) -> list[Draft]:
    """Score each joke on its own. The results are in the order given."""
    from funny.pipeline.drafts import score_jokes

    return score_jokes(jokes)
