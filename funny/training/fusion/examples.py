"""A labelled line with its encoder outputs: what fusion trains on and is judged on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from funny.core.progress import track
from funny.corpora.episodes import Episode, Split
from funny.scoring.config import FusionConfig
from funny.scoring.encoders import Encoders, Tokens
from funny.scoring.feature_cache import FeatureCache
from funny.scoring.fusion import Batch
from funny.training.fusion.passages import LabelledPassage

CONTEXT_LINES = 20  # more than the text encoder can take
PER_CALL = 16


@dataclass(frozen=True)
class Example:
    group: str  # its episode
    label: bool
    text: str = ""
    earlier: Sequence[str] = ()
    seconds: float | None = None  # the laugh's length, where it is known
    split: Split = "train"
    source: str = ""  # A named source has a base rate of its own, which the model must not learn.
    cut: Sequence[float] = ()  # the sound's duration and tail energy, for the baseline
    audio: Sequence[Tokens] = (None,)  # as served, and then augmented
    vision: Sequence[Tokens] = (None,)
    words: Tokens = None
    unrelated: bool = False  # its sound and picture are those of other lines


def batch_of(config: FusionConfig, examples: Sequence[Example], view: int = 0) -> Batch:
    audio = [example.audio[view % len(example.audio)] for example in examples]
    vision = [example.vision[view % len(example.vision)] for example in examples]
    return Batch.of(config, audio, vision, [example.words for example in examples])


def from_episodes(episodes: Iterable[Episode]) -> list[Example]:
    examples = []
    for episode in episodes:
        texts = [cue.text for cue in episode.cues]
        for index, cue in enumerate(episode.cues):
            earlier = texts[max(0, index - CONTEXT_LINES) : index]
            examples.append(
                Example(
                    episode.name, cue.laughed, cue.text, earlier, cue.laugh_seconds, episode.split
                )
            )
    return examples


def with_words(
    examples: Sequence[Example], encoders: Encoders, store: FeatureCache
) -> list[Example]:
    """Encode each text as serving does, and drop the examples that have no modality at all."""
    read = []
    for first in track(range(0, len(examples), PER_CALL), "Reading the lines"):
        batch = examples[first : first + PER_CALL]
        passages = [encoders.passages([example.text], example.earlier)[0] for example in batch]
        tokens = encoders.read(passages, store)
        read += [
            replace(example, words=words) for example, words in zip(batch, tokens, strict=True)
        ]
    return [e for e in read if any(part is not None for part in (e.words, e.audio[0], e.vision[0]))]


@torch.no_grad()
def from_passages(passages: Sequence[LabelledPassage], encoders: Encoders) -> list[Example]:
    """Every line of a passage in one pass: six times as fast, with less context for the first."""
    examples = []
    for first in track(range(0, len(passages), PER_CALL), "Reading the passages"):
        batch = passages[first : first + PER_CALL]
        encoded = encoders.text([item.passage for item in batch]).cpu().numpy().astype(np.float16)
        ends = [item.passage[: n + 1] for item in batch for n in range(len(item.passage))]
        tokens = iter(encoders.with_hints(encoded, ends))
        examples += [
            Example(
                item.episode,
                cue.laughed,
                seconds=cue.laugh_seconds,
                words=next(tokens),
            )
            for item in batch
            for cue in item.cues
        ]
    return examples
