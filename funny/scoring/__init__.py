"""Windows, encoders and fusion, giving Moments."""

from functools import cache
from typing import TYPE_CHECKING

from funny.core.settings import settings

if TYPE_CHECKING:
    from funny.scoring.scorer import Scorer


@cache
def load_scorer() -> "Scorer":
    from funny.scoring.scorer import Scorer

    return Scorer.load(settings().checkpoint)
