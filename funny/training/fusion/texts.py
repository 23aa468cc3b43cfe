"""The labelled text in a data folder, and how much of each source a training pass takes."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from funny.core.errors import BadInput
from funny.corpora.episodes import Episode
from funny.corpora.sitcoms import read_sitcoms
from funny.corpora.speeches import read_ted, read_white_house
from funny.corpora.standup import read_standup
from funny.scoring.text import TextEncoder
from funny.training.fusion.clips import Clip
from funny.training.fusion.passages import LabelledPassage, training_passages

READERS: dict[str, Callable[[Path], list[Episode]]] = {
    "sitcom-corpus": read_sitcoms,
    "standup": read_standup,
    "ted": read_ted,
    "white-house": read_white_house,
}
# The share of each source's training cues. Speeches are long and rarely funny.
FIRST_PASS = {"sitcom-corpus": 1.0, "standup": 0.35}
SECOND_PASS = {"sitcom-corpus": 1.0, "standup": 0.25, "ted": 0.12, "white-house": 0.03}
FOR_FUSION = {"sitcom-corpus": 0.16, "standup": 0.07, "ted": 0.015, "white-house": 0.004}

Texts = Mapping[str, Sequence[Episode]]


def read_source(data: Path, name: str) -> list[Episode]:
    if not (data / name).is_dir() or not (episodes := READERS[name](data / name)):
        raise BadInput(f"{data} has no folder {name} with that corpus in it.")
    return episodes


def mixed_passages(
    texts: Texts,
    shares: Mapping[str, float],
    clips: Sequence[Clip],
    encoder: TextEncoder,
    seed: int,
) -> list[LabelledPassage]:
    rng, passages = random.Random(seed), []
    for source, share in shares.items():
        passages += training_passages(
            for_training(texts[source], clips), source, share, encoder, rng
        )
    rng.shuffle(passages)
    return passages


def for_training(episodes: Sequence[Episode], clips: Sequence[Clip]) -> list[Episode]:
    """Without the clips' lines, which fusion must meet as new."""
    spoken = {(place.episode.name, index) for _, place in clips if place for index in place.cues}
    return [
        replace(e, cues=tuple(c for i, c in enumerate(e.cues) if (e.name, i) not in spoken))
        for e in episodes
        if e.split == "train"
    ]
