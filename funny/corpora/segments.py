"""Labelled stretches of recordings, in the layouts in which they are published."""

import json
import lzma
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from funny.core.errors import BadInput
from funny.core.passages import context_of
from funny.corpora import meld, mustard
from funny.corpora.episodes import Split, episode_name, parse_name, split_of
from funny.corpora.pickles import read_plain_pickle
from funny.corpora.sitcoms import read_sitcoms
from funny.files.folders import recordings_in
from funny.files.tables import read_table, seconds
from funny.text.captions import plain_words
from funny.text.reading import LeftOut
from funny.text.speech import speech_in

YES = {"1", "1.0", "true", "yes", "y", "funny", "laugh"}
NO = {"0", "0.0", "false", "no", "n", "not funny", "not_funny", "no laugh"}
MHD_FRAME_RATE = 24
FUNNYNET_CLIP_SECONDS = 8
SPLITS: dict[str, Split] = {"train": "train", "test": "test"}
SPLITS |= dict.fromkeys(("dev", "val", "validation"), "validation")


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
    """A label for a stretch of a file, for a text, or for both.

    Rows of one `episode` stay in one split, and their texts are read in order as one script.
    """
    segments, scripts = [], defaultdict[str, list[str]](list)
    for where, row in read_table(path, (("file", "text"), "label")):
        label, episode = row["label"].casefold(), row.get("episode", "")
        if label not in YES | NO:
            raise BadInput(f"{where}: the label “{row['label']}” is neither 1 nor 0.")
        text = speech_in(row["text"], LeftOut(), directed=False) if row.get("text") else None
        if row.get("file"):
            file, start, end = _stretch(path.parent, row, where)
            group = episode or row["file"]
        elif text is not None:
            # Without an episode, a text that stands twice must still stay in one split.
            file, start, end, group = None, 0.0, None, episode or " ".join(plain_words(text))
        else:
            raise BadInput(f"{where} has neither a file nor a text.")
        context = tuple(context_of(scripts[episode], len(scripts[episode])))
        segments.append(Segment(file, label in YES, group, text, context, start, end))
        if episode and text:
            scripts[episode].append(text)
    return segments


def _stretch(folder: Path, row: dict[str, str], where: str) -> tuple[Path, float, float]:
    if not (file := folder / row["file"].replace("\\", "/")).is_file():
        raise BadInput(f"{where}: {file} does not exist.")
    if "start" not in row or "end" not in row:
        raise BadInput(f"{where} names a file, so the table needs columns named start and end.")
    start, end = seconds(row["start"], where), seconds(row["end"], where)
    if end <= start:
        raise BadInput(f"{where}: the end is not after the start.")
    return file, start, end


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
            split=SPLITS[name],
        )
        for name in ("train", "dev", "test")
        for key in folds[name]
    ]


def read_funnynet(folder: Path) -> list[Segment]:
    """A funny row gives the times of its laugh, and its clip is what comes before that."""
    videos, segments = _by_episode(folder / "episode"), []
    for file in sorted((folder / "laughter").glob("*.pk")):
        for season, number, funny, *times in read_plain_pickle(file):
            key, label = (int(season), int(number)), bool(int(funny))
            if key not in videos:
                raise BadInput(
                    f"{folder / 'episode'} has no video named like S{key[0]:02}E{key[1]:02}."
                )
            start, end = map(float, times)
            if label:
                start, end = max(0, start - FUNNYNET_CLIP_SECONDS), start
            name, split = episode_name("Friends", *key), SPLITS.get(file.stem)
            if end > start:
                segments.append(Segment(videos[key], label, name, None, (), start, end, split))
    return segments


def read_mhd(path: Path) -> list[Segment]:
    """One JSON file, or the published folder of train.json, val.json and test.json.

    Videos named like S04E06 may lie beside them.
    """
    if path.is_file():
        return _mhd_dialogues(path, _by_episode(path.parent))
    # Each DT_N folder holds the same episodes, cut into dialogues of N turns.
    folder, videos = _one(path, "train.json").parent, _by_episode(path)
    files = [file for file in sorted(folder.glob("*.json")) if file.stem in SPLITS]
    return [segment for file in files for segment in _mhd_dialogues(file, videos)]


def _mhd_dialogues(path: Path, videos: Mapping[tuple[int, int], Path]) -> list[Segment]:
    """A dialogue's last turn, after the others."""
    content = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
    segments, show = [], "The Big Bang Theory"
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
                SPLITS.get(path.stem) or split_of(show, *key),
            )
        )
    return segments


def read_meld(folder: Path) -> list[Segment]:
    """Each clip that the sitcom corpus has, with the label of the last cue that it covers."""
    segments = []
    for utterance, place in meld.with_places(folder, read_sitcoms(meld.corpus_near(folder))):
        if utterance.file and place:
            episode, cues = place.episode, place.cues
            texts = [cue.text for cue in episode.cues]
            text, context = " ".join(texts[n] for n in cues), context_of(texts, cues[0])
            facts = (episode.cues[cues[-1]].laughed, episode.name, text, tuple(context))
            segments.append(Segment(utterance.file, *facts, split=episode.split))
    return segments


READERS: dict[str, Callable[[Path], list[Segment]]] = {
    "csv": read_csv,
    "mustard": lambda folder: read_sarcasm(mustard.read_mustard(folder)),
    "mustard++": lambda folder: read_sarcasm(mustard.read_mustard_plus(folder)),
    "ur-funny": read_ur_funny,
    "funnynet": read_funnynet,
    "mhd": read_mhd,
    "meld": read_meld,
}


def read_segments(path: Path, data_format: str) -> list[Segment]:
    try:
        segments = READERS[data_format](path)
    except (KeyError, ValueError, TypeError, AttributeError, EOFError, lzma.LZMAError) as error:
        raise BadInput(f"{path} is not in the {data_format} format ({error!r}).") from None
    if not segments:
        raise BadInput(f"{path} holds no labels in the {data_format} format.")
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
