"""Labelled stretches of recordings, in the layouts in which they are published."""

import json
import lzma
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from funny.core.errors import BadInput
from funny.corpora import mustard
from funny.corpora.episodes import Split, episode_name, parse_name, split_of
from funny.corpora.pickles import read_plain_pickle
from funny.files.folders import recordings_in
from funny.files.tables import read_table, seconds

YES = {"1", "1.0", "true", "yes", "y", "funny", "laugh"}
NO = {"0", "0.0", "false", "no", "n", "not funny", "not_funny", "no laugh"}
MHD_FRAME_RATE = 24
SPLITS: dict[str, Split] = {"train": "train", "dev": "validation", "test": "test"}


@dataclass(frozen=True)
class Segment:
    file: Path | None  # None where only the words are at hand
    label: bool
    group: str  # an episode, or whatever else must stay within one split
    text: str | None = None  # None: transcribe it
    context: tuple[str, ...] = ()
    start: float = 0
    end: float | None = None  # None: the end of the file
    split: Split | None = None


def read_csv(path: Path) -> list[Segment]:
    """Columns file, start, end and label; text and episode are optional."""
    segments = []
    for where, row in read_table(path, ("file", "start", "end", "label")):
        file, label = path.parent / row["file"].replace("\\", "/"), row["label"].casefold()
        start, end = seconds(row["start"], where), seconds(row["end"], where)
        if not file.is_file():
            raise BadInput(f"{where}: {file} does not exist.")
        if label not in YES | NO:
            raise BadInput(f"{where}: the label “{row['label']}” is neither 1 nor 0.")
        if end <= start:
            raise BadInput(f"{where}: the end is not after the start.")
        group = row.get("episode") or row["file"]
        segments.append(Segment(file, label in YES, group, row.get("text") or None, (), start, end))
    return segments


def read_sarcasm(utterances: Iterable[mustard.Utterance]) -> list[Segment]:
    return [
        Segment(u.file, u.sarcastic, u.key, u.text, tuple(text for _, text in u.context))
        for u in utterances
    ]


def read_ur_funny(folder: Path) -> list[Segment]:
    folds, labels, language = (
        read_plain_pickle(_one(folder, f"{name}.pkl"))
        for name in ("data_folds", "humor_label_sdk", "language_sdk")
    )
    videos = {file.stem: file for file in recordings_in(folder)}
    return [
        Segment(
            videos.get(str(key)),
            bool(labels[key]),
            str(key),
            language[key]["punchline_sentence"],
            tuple(language[key]["context_sentences"]),
            split=split,
        )
        for name, split in SPLITS.items()
        for key in folds[name]
    ]


def read_funnynet(folder: Path) -> list[Segment]:
    videos, segments = _by_episode(folder / "episode"), []
    for file in sorted((folder / "laughter").glob("*.pk")):
        for season, number, funny, start, end in read_plain_pickle(file):
            key = int(season), int(number)
            if key not in videos:
                raise BadInput(
                    f"{folder / 'episode'} has no video named like S{key[0]:02}E{key[1]:02}."
                )
            name, split = episode_name("Friends", *key), split_of("Friends", *key)
            label = bool(int(funny))
            segments.append(
                Segment(videos[key], label, name, None, (), float(start), float(end), split)
            )
    return segments


def read_mhd(path: Path) -> list[Segment]:
    """A dialogue's last turn, after the others. Videos named like S04E06 may lie beside it."""
    content = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
    videos, segments, show = _by_episode(path.parent), [], "The Big Bang Theory"
    for name, dialogue in json.loads(content).items():
        *earlier, last = (turn for key, turn in dialogue.items() if key.startswith("Dialog Turn"))
        key = divmod(int(re.sub(r"\D", "", dialogue["Episode ID"])), 100)
        start, end = (_mhd_time(last[f"Dialog {edge} time"], name) for edge in ("Start", "End"))
        segments.append(
            Segment(
                videos.get(key),
                bool(dialogue["Ground Truth"]),
                episode_name(show, *key),
                last["Dialog"],
                tuple(turn["Dialog"] for turn in earlier),
                min(start, end),
                end,
                split_of(show, *key),
            )
        )
    return segments


READERS: dict[str, Callable[[Path], list[Segment]]] = {
    "csv": read_csv,
    "mustard": lambda folder: read_sarcasm(mustard.read_mustard(folder)),
    "mustard++": lambda folder: read_sarcasm(mustard.read_mustard_plus(folder)),
    "ur-funny": read_ur_funny,
    "funnynet": read_funnynet,
    "mhd": read_mhd,
}


def read_segments(path: Path, layout: str) -> list[Segment]:
    try:
        segments = READERS[layout](path)
    except (KeyError, ValueError, TypeError, AttributeError, EOFError, lzma.LZMAError) as error:
        raise BadInput(f"{path} is not in the {layout} layout ({error!r}).") from None
    if not segments:
        raise BadInput(f"{path} holds no labels in the {layout} layout.")
    return segments


def _mhd_time(text: str, where: str) -> float:
    """Some are 00:14:58,831, and some count frames, as in 00:11:47:16."""
    parts = text.strip().split(":")
    return seconds(":".join(parts[:3]), where) + sum(map(int, parts[3:])) / MHD_FRAME_RATE


def _by_episode(folder: Path) -> dict[tuple[int, int], Path]:
    named = ((parse_name(file.stem), file) for file in recordings_in(folder))
    return {parts[1:3]: file for parts, file in named if parts}


def _one(folder: Path, name: str) -> Path:
    if found := sorted(folder.rglob(name)):
        return found[0]
    raise BadInput(f"{folder} has no {name}.")
