"""Speech to timed words."""

from functools import cache
from typing import TYPE_CHECKING

from funny.core.settings import settings

if TYPE_CHECKING:
    from funny.speech.align import Aligner
    from funny.speech.whisper import Whisper


@cache
def load_whisper() -> "Whisper":
    from funny.speech.whisper import Whisper

    return Whisper(settings().whisper_model)


@cache
def load_aligner() -> "Aligner":
    from funny.speech.align import Aligner

    return Aligner(settings().align_model)
