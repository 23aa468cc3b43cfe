"""Pack labelled cues into passages that fill the text encoder's window."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from funny.corpora.episodes import Cue, Episode
from funny.scoring.text import Passage, TextEncoder
from funny.text.sentences import ends_sentence, split_sentences

BLOCK = 60  # cues that share one writing style
TRANSCRIPT_SHARE = 0.2


@dataclass(frozen=True)
class LabelledPassage:
    passage: Passage
    cues: Sequence[Cue]
    episode: str
    source: str


def as_transcribed(cues: Iterable[Cue]) -> list[Cue]:
    """Re-split subtitles as a transcriber would: at sentence ends, and where a laugh interrupts."""
    joined: list[Cue] = []
    for cue in cues:
        last = joined[-1] if joined else None
        if last and not last.laughed and not ends_sentence(last.text.split()[-1], cue.text):
            joined[-1] = replace(cue, text=f"{last.text} {cue.text}".replace("... ...", " "))
        else:
            joined.append(cue)
    lines = []
    for cue in joined:
        *earlier, final = split_sentences(re.sub(r"^\.\.\.", "", cue.text))
        lines += [*(Cue(text, laughed=False) for text in earlier), replace(cue, text=final)]
    return lines


def training_passages(
    episodes: Iterable[Episode], source: str, share: float, encoder: TextEncoder, rng: random.Random
) -> list[LabelledPassage]:
    """A random share of the cues, some of them written as transcripts."""
    passages: list[LabelledPassage] = []
    for episode in episodes:
        for first in range(0, len(episode.cues), BLOCK):
            if rng.random() < share:
                block = episode.cues[first : first + BLOCK]
                cues = as_transcribed(block) if rng.random() < TRANSCRIPT_SHARE else block
                passages += _pack(cues, encoder, episode.name, source)
    return passages


def _pack(
    cues: Sequence[Cue], encoder: TextEncoder, name: str, source: str
) -> Iterator[LabelledPassage]:
    lines = encoder.tokenize([cue.text for cue in cues])
    stop = len(lines)
    while stop:
        passage = encoder.passage_ending_at(lines, stop - 1)
        yield LabelledPassage(passage, cues[stop - len(passage) : stop], name, source)
        stop -= len(passage)
