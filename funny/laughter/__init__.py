"""Hears audience laughter, and speech, in a recording."""

from functools import cache
from typing import TYPE_CHECKING

from funny.core.settings import settings

if TYPE_CHECKING:
    from funny.laughter.detector import Detector


@cache
def load_detector() -> "Detector":
    from funny.laughter.detector import Detector

    return Detector.load(settings().laughter_checkpoint)
