"""The detector's findings, which can be imported without PyTorch."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from funny.core.intervals import Span
from funny.core.records import Laugh

Read = Callable[[float, float], np.ndarray]  # the samples from one time to another


@dataclass(frozen=True)
class Heard:
    """What the detector found in a recording."""

    laughs: tuple[Laugh, ...] = ()
    laughter: tuple[Span, ...] = ()
    speech: tuple[Span, ...] = ()
    curve: tuple[float, ...] = ()  # probability of laughter, CURVE_RATE times a second
    applause: tuple[Span, ...] = ()
    speech_curve: tuple[float, ...] = ()  # probability of speech, CURVE_RATE times a second
