"""MELD: video clips of Friends, one utterance each (Poria and others, 2019).

Its labels are emotions, and its clips stop before the laugh. So a clip's label for laughter comes
from finding its words in the same episode of the sitcom corpus.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np

from funny.core.errors import BadInput
from funny.core.records import Line
from funny.corpora.episodes import Episode, Place, episode_name
from funny.files.tables import number, read_table, seconds
from funny.text.pairing import Words, pair

SHOW = "Friends"
CORPUS = "sitcom-corpus"
CLIP_FOLDERS = {  # by table
    "train_sent_emo.csv": "train_splits",
    "dev_sent_emo.csv": "dev_splits_complete",
    "test_sent_emo.csv": "output_repeated_splits_test",
}
COLUMNS = ("utterance", "speaker", "dialogue_id", "utterance_id", "season", "episode")
MIN_PAIRED = 0.6  # of an utterance's words
MAX_UNPAIRED_AT_END = 1  # words of the utterance, and of its last cue
# The published tables hold Windows' quotes and dashes as if they were control characters.
_MISREAD = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)}


@dataclass(frozen=True)
class Utterance:
    key: str  # such as "train dia4_utt0"; each of the three parts counts its dialogues from 0
    dialogue: str  # such as "train dia4"
    season: int
    number: int  # of the episode
    speaker: str
    text: str
    start: float  # in the episode
    end: float
    file: Path | None


def read_utterances(folder: Path) -> list[Utterance]:
    """From the published layout, or any part of it, at any depth under `folder`."""
    utterances = []
    for table, clips in CLIP_FOLDERS.items():
        part, files = table.partition("_")[0], {f.stem: f for f in folder.glob(f"**/{clips}/*.mp4")}
        for path in sorted(folder.rglob(table))[:1]:
            for where, row in read_table(path, (*COLUMNS, "starttime", "endtime")):
                dialogue, turn, season, episode = (int(number(row[c], where)) for c in COLUMNS[2:])
                name = f"dia{dialogue}_utt{turn}"
                utterances.append(
                    Utterance(
                        f"{part} {name}",
                        f"{part} dia{dialogue}",
                        season,
                        episode,
                        row["speaker"],
                        row["utterance"].translate(_MISREAD),
                        seconds(row["starttime"], where),
                        seconds(row["endtime"], where),
                        files.get(name),
                    )
                )
    if not utterances:
        raise BadInput(f"{folder} holds none of MELD's tables, such as train_sent_emo.csv.")
    return utterances


def corpus_near(folder: Path) -> Path:
    for corpus in (folder / CORPUS, folder.resolve().parent / CORPUS):
        if corpus.exists():
            return corpus
    raise BadInput(
        f"MELD's labels for laughter come from the sitcom corpus; put that in a folder named "
        f"{CORPUS}, inside {folder} or beside it."
    )


def with_places(folder: Path, sitcoms: Sequence[Episode]) -> list[tuple[Utterance, Place | None]]:
    """Each utterance, with the cues that say the same and end where it ends, if there are any."""
    episodes = {episode.name: episode for episode in sitcoms}
    placed: list[tuple[Utterance, Place | None]] = []
    for _, turns in groupby(read_utterances(folder), lambda utterance: utterance.dialogue):
        dialogue = list(turns)
        episode = episodes.get(episode_name(SHOW, dialogue[0].season, dialogue[0].number))
        places = _places(dialogue, episode) if episode else [None] * len(dialogue)
        placed += zip(dialogue, places, strict=True)
    return placed


def _places(dialogue: Sequence[Utterance], episode: Episode) -> list[Place | None]:
    ours = Words.of([Line(0, 0, utterance.text) for utterance in dialogue])
    theirs = Words.of([Line(0, 0, cue.text) for cue in episode.cues])
    partners, places = pair(ours, theirs), list[Place | None]()
    for turn in range(len(dialogue)):
        own = partners[ours.line == turn]
        cues = theirs.line[own[own >= 0]]
        if len(cues) < max(1, MIN_PAIRED * len(own)):
            places.append(None)
            continue
        unpaired = len(own) - 1 - np.flatnonzero(own >= 0)[-1]
        left_in_cue = np.count_nonzero(theirs.line[own.max() + 1 :] == cues[-1])
        is_whole = cues[-1] - cues[0] < len(cues)  # Otherwise its words are scattered.
        ends_alike = max(unpaired, left_in_cue) <= MAX_UNPAIRED_AT_END
        cue_range = range(int(cues[0]), int(cues[-1]) + 1)
        places.append(Place(episode, cue_range) if is_whole and ends_alike else None)
    return places
