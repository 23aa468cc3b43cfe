"""A viewer's smiles, and the study of amusement that uses them."""

from functools import cache
from typing import TYPE_CHECKING

from funny.core.settings import settings

if TYPE_CHECKING:
    from funny.amusement.smile import SmileDetector


@cache
def load_smile_detector() -> SmileDetector:
    from funny.amusement.smile import SmileDetector

    return SmileDetector.load(settings().smile_checkpoint)
