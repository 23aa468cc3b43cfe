"""The labelled text in a data folder, sampled into Examples a passage at a time."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice
from pathlib import Path

from funny.core.errors import BadInput
from funny.core.passages import PASSAGE_LINES, context_of, passage_start
from funny.corpora.episodes import Cue, Episode
from funny.corpora.sitcoms import read_sitcoms
from funny.corpora.speeches import read_ted, read_white_house
from funny.corpora.standup import read_standup
from funny.scoring.causal_text import TURN
from funny.text.captions import plain_words
from funny.text.sentences import ends_sentence, split_sentences
from funny.training.fusion.examples import NONSENSE, Example
from funny.training.fusion.nonsense import nonsense

SITCOMS, STAND_UP, TED, WHITE_HOUSE = "sitcom-corpus", "standup", "ted", "white-house"
READERS: dict[str, Callable[[Path], list[Episode]]] = {
    SITCOMS: read_sitcoms,
    STAND_UP: read_standup,
    TED: read_ted,
    WHITE_HOUSE: read_white_house,
}
GENRE_OF = {SITCOMS: "sitcom", STAND_UP: "stand-up", TED: "talk", WHITE_HOUSE: "talk"}
MAX_JOINED_CUES = 4
TRANSCRIBED_SHARE = 0.25  # of training passages, which are cut into sentences instead of cues
MARKED_SHARE = 0.6  # of the others, in which a dash marks each new speaker
NONSENSE_SHARES = {True: 0.18, False: 0.045}  # of lines, by whether they got a laugh
NONSENSE_SCRIPT_SHARE = 0.25  # of passages


def read_source(data: Path, name: str) -> list[Episode]:
    if not (data / name).is_dir() or not (episodes := READERS[name](data / name)):
        raise BadInput(f"{data} has no folder {name} with that corpus in it.")
    return episodes


def examples_of(episode: Episode, cues: Sequence[Cue]) -> list[Example]:
    """Each of these cues, after those before it."""
    texts = [cue.text for cue in cues]
    return [
        Example(
            episode.name,
            cue.laughed,
            texts[index],
            context_of(texts, index),
            cue.laugh_seconds,
            episode.split,
        )
        for index, cue in enumerate(cues)
    ]


def as_served(episodes: Iterable[Episode], lines: int | None = None) -> list[Example]:
    """The episodes as an analysis reads them: whole, or random passages of about so many lines."""
    passages = [
        [example for _, example in passage]
        for episode in episodes
        for _, passage in groupby(
            enumerate(examples_of(episode, episode.cues)), lambda pair: passage_start(pair[0])
        )
    ]
    if lines:
        random.Random(0).shuffle(passages)
    return list(islice((example for passage in passages for example in passage), lines))


def for_training(episodes: Sequence[Episode], lines: int, seed: int) -> list[Example]:
    """Random passages, written in the several ways that users bring, with nonsense among them."""
    return list(islice(_training_examples(episodes, random.Random(seed)), lines))


def as_transcribed(cues: Iterable[Cue]) -> list[Cue]:
    """Subtitles cut into sentences, without looking at their labels, and without speakers."""
    groups: list[list[Cue]] = []
    for cue in cues:
        if groups and len(groups[-1]) < MAX_JOINED_CUES and _goes_on(groups[-1][-1], cue):
            groups[-1].append(cue)
        else:
            groups.append([cue])
    lines = []
    for group in groups:
        text = " ".join(cue.text for cue in group).replace("... ...", " ")
        *earlier, final = split_sentences(text)
        lines += [Cue(sentence, laughed=False) for sentence in earlier]
        lines.append(replace(group[-1], text=final, speaker=None))
    return [line for line in lines if plain_words(line.text)]


def _goes_on(cue: Cue, following: Cue) -> bool:
    same_speaker = cue.speaker == following.speaker
    return same_speaker and not ends_sentence(cue.text.split()[-1], following.text)


def _training_examples(episodes: Sequence[Episode], rng: random.Random) -> Iterator[Example]:
    blocks = [(e, first) for e in episodes for first in range(0, len(e.cues), PASSAGE_LINES)]
    rng.shuffle(blocks)
    for episode, first in blocks:
        cues: Sequence[Cue] = episode.cues[first : first + PASSAGE_LINES]
        if rng.random() < TRANSCRIBED_SHARE:
            cues = as_transcribed(cues)[:PASSAGE_LINES]
        elif rng.random() <= MARKED_SHARE:
            cues = _with_turns(cues)
        examples = examples_of(episode, cues)
        yield from examples
        yield from _nonsense_among(examples, rng)


def _with_turns(cues: Sequence[Cue]) -> list[Cue]:
    before = [None, *(cue.speaker for cue in cues)]
    return [
        replace(cue, text=TURN + cue.text) if cue.speaker not in (None, speaker) else cue
        for cue, speaker in zip(cues, before, strict=False)
    ]


def _nonsense_among(passage: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    """Nonsense in the place of a few lines, and now and then a short script of nothing else."""
    vocabulary = [word for example in passage for word in plain_words(example.text)]
    for example in passage:
        if rng.random() < NONSENSE_SHARES[example.label]:
            turn = TURN if example.text.startswith(TURN) else ""
            text = turn + nonsense(example.text, vocabulary, rng)
            yield Example(example.group, False, text, example.earlier, genre=NONSENSE)
    if rng.random() < NONSENSE_SCRIPT_SHARE:
        texts = [nonsense(example.text, vocabulary, rng) for example in passage[:3]]
        for index, text in enumerate(texts):
            yield Example(passage[0].group, False, text, texts[:index], genre=NONSENSE)
