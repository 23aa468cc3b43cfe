"""Windows, encoders and fusion, giving Moments."""

import json
from functools import cache
from typing import TYPE_CHECKING

from funny.core.errors import ModelUnavailable
from funny.core.settings import settings
from funny.runtime.downloads import CONFIG, fetch, is_cached

if TYPE_CHECKING:
    from funny.scoring.scorer import Scorer


@cache
def load_scorer() -> Scorer:
    from funny.scoring.scorer import Scorer

    return Scorer.load(settings().checkpoint)


def text_model_is_here() -> bool:
    return is_cached(_text_model())


def download_text_model() -> None:
    """It can take many minutes, so never call this on the models' thread."""
    fetch(_text_model())


def _text_model() -> str:
    checkpoint = settings().checkpoint
    try:
        return json.loads((fetch(checkpoint) / CONFIG).read_bytes())["text_encoder"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelUnavailable(f"{checkpoint} is not a fusion checkpoint.") from error
