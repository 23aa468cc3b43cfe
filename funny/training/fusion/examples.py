"""A labelled line with its encoder outputs: what fusion trains on and is judged on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from funny.core.progress import track
from funny.core.settings import settings
from funny.corpora.episodes import Split
from funny.scoring.config import FusionConfig
from funny.scoring.encoders import Encoders, Tokens
from funny.scoring.feature_cache import FeatureCache
from funny.scoring.fusion import Batch

PER_CALL = 64
NONSENSE = "nonsense"


@dataclass(frozen=True)
class Example:
    group: str  # its episode, or its comedian
    label: bool
    text: str = ""
    earlier: Sequence[str] = ()
    seconds: float | None = None  # the laugh's length, where it is known
    split: Split = "train"
    source: str = ""  # Sources have base rates of their own, so AUC compares within each.
    cut: Sequence[float] = ()  # the sound's duration and tail energy, for the baseline
    audio: Sequence[Tokens] = (None,)  # as served, and then augmented
    vision: Sequence[Tokens] = (None,)
    early_audio: Sequence[Tokens] = (None,)  # of a window that ends sooner, as a control
    words: Tokens = None
    genre: str = ""  # one of GENRES, or NONSENSE; a user's own data has none

    @property
    def is_recorded(self) -> bool:
        return self.audio[0] is not None or self.vision[0] is not None


def batch_of(config: FusionConfig, examples: Sequence[Example], view: int = 0) -> Batch:
    audio = [example.audio[view % len(example.audio)] for example in examples]
    vision = [example.vision[view % len(example.vision)] for example in examples]
    return Batch.of(config, audio, vision, [example.words for example in examples])


def encoded(examples: Sequence[Example], encoders: Encoders) -> list[Example]:
    """With each text read as an analysis reads it, and without those that have no modality.

    Every line is cached, so a killed run carries on where it was.
    """
    cache, read = FeatureCache(settings().cache_dir / "features"), list[Example]()
    for first in track(range(0, len(examples), PER_CALL), "Reading the lines"):
        batch = examples[first : first + PER_CALL]
        passages = [encoders.passages([example.text], example.earlier)[0] for example in batch]
        tokens = encoders.encode_text(passages, cache)
        read += [replace(one, words=words) for one, words in zip(batch, tokens, strict=True)]
    return [example for example in read if example.words is not None or example.is_recorded]
