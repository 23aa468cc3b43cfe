"""Hears audience laughter, and speech, in a recording."""

import json
from functools import cache
from typing import TYPE_CHECKING

from funny.core.errors import ModelUnavailable
from funny.core.settings import settings
from funny.runtime.downloads import CONFIG, fetch

if TYPE_CHECKING:
    from funny.laughter.detector import Detector


@cache
def load_detector() -> Detector:
    from funny.laughter.detector import Detector

    return Detector.load(settings().laughter_checkpoint)


def download_detector() -> None:
    """Its checkpoint and its encoder. This can be slow, so keep it off the models' thread."""
    checkpoint = settings().laughter_checkpoint
    try:
        encoder = json.loads((fetch(checkpoint) / CONFIG).read_bytes())["encoder"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelUnavailable(f"{checkpoint} is not a laughter checkpoint.") from error
    fetch(encoder)
