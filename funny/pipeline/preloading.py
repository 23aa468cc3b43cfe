"""The models that an ordinary analysis needs, in the order in which it needs them."""

from collections.abc import Callable

from funny.laughter import load_detector
from funny.scoring import load_scorer
from funny.speech import load_whisper

LOADERS: dict[str, Callable[[], object]] = {
    "the laughter detector": load_detector,
    "speech recognition": load_whisper,
    "the text model": lambda: load_scorer().encoders.text,
    "the rest of the model": lambda: (load_scorer().encoders.audio, load_scorer().encoders.vision),
}
