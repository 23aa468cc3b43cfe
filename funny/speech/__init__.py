"""Speech to timed words. Imports are late, since the command line needs `choices` at its start."""

from functools import cache
from typing import TYPE_CHECKING

from funny.speech.choices import GPU_SIZE, WHISPER_SIZES

if TYPE_CHECKING:
    from funny.speech.align import Aligner
    from funny.speech.whisper import Whisper


MAX_LOADED = 2

_loaded: dict[str, Whisper] = {}  # by name, the last used last


def whisper_name(size: str | None = None) -> str:
    """The model of that size, or else FUNNY_WHISPER_MODEL, or else one that suits the device."""
    if size:
        return WHISPER_SIZES[size]
    from funny.core.settings import settings
    from funny.runtime.hardware import device

    if "whisper_model" not in settings().model_fields_set and device().type == "cuda":
        return WHISPER_SIZES[GPU_SIZE]
    return settings().whisper_model


def load_whisper(size: str | None = None) -> Whisper:
    """The one that was used longest ago is dropped before another is loaded."""
    from funny.speech.whisper import Whisper

    name = whisper_name(size)
    if name not in _loaded and len(_loaded) == MAX_LOADED:
        del _loaded[next(iter(_loaded))]
    _loaded[name] = _loaded.pop(name) if name in _loaded else Whisper(name)
    return _loaded[name]


@cache
def load_aligner() -> Aligner:
    from funny.core.settings import settings
    from funny.speech.align import Aligner

    return Aligner(settings().align_model)
