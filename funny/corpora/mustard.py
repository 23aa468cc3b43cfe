"""MUStARD and MUStARD++. Their labels are sarcasm, which is not laughter.

Laughter labels come from finding a clip's words in the sitcom corpus.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rapidfuzz import fuzz

from funny.core.errors import BadInput
from funny.corpora.episodes import Episode, Place
from funny.files.tables import read_table
from funny.files.textfile import read_text
from funny.text.captions import plain_words

LABELS = "sarcasm_data.json"
EXTENDED_LABELS = "mustard++_text.csv"
SHINGLE = 4  # words
MIN_SIMILARITY = 80  # of 100
MAX_CUES = 8


@dataclass(frozen=True)
class Utterance:
    key: str
    show: str
    speaker: str
    text: str
    context: tuple[tuple[str, str], ...]  # speaker and text
    sarcastic: bool
    file: Path | None

    @property
    def episode_name(self) -> str:
        return f"MUStARD {self.key}"


def read_mustard(folder: Path) -> list[Utterance]:
    """With its video, or failing that its audio, where the folder has it."""
    files = _files(folder, "audio") | _files(folder, "utterances_final")
    try:
        return [
            Utterance(
                key,
                entry["show"],
                entry["speaker"],
                entry["utterance"],
                tuple(zip(entry["context_speakers"], entry["context"], strict=False)),
                bool(entry["sarcasm"]),
                files.get(key),
            )
            for key, entry in json.loads(read_text(folder / LABELS)).items()
        ]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise BadInput(f"{LABELS} is not in MUStARD's layout.") from None


def read_mustard_plus(folder: Path) -> list[Utterance]:
    """With MUStARD++'s own audio or video, where the folder has it."""
    files = _files(folder, "audio") | _files(folder, "final_utterance_videos")
    context, utterances = defaultdict[str, list[tuple[str, str]]](list), []
    columns = ("scene", "key", "sentence", "speaker", "show", "sarcasm")
    for _, row in read_table(folder / EXTENDED_LABELS, columns):
        key, text = row["scene"], " ".join(row["sentence"].split())
        if row["key"].endswith("_u"):
            facts = (row["show"], row["speaker"], text, tuple(context[key]))
            utterances.append(Utterance(key, *facts, row["sarcasm"][:1] == "1", files.get(key)))
        else:
            context[key].append((row["speaker"], text))
    return utterances


def locate(texts: Sequence[str], episodes: Sequence[Episode]) -> list[Place | None]:
    """Each text's place, if it stands in exactly one episode."""
    words = [[plain_words(cue.text) for cue in episode.cues] for episode in episodes]
    wanted = [plain_words(text) for text in texts]
    places: dict[tuple[str, ...], list[tuple[int, int]]]
    places = {shingle: [] for text in wanted for shingle in _shingles(text)}
    for number, cues in enumerate(words):
        owners = [index for index, cue in enumerate(cues) for _ in cue]
        for index, shingle in zip(
            owners, _shingles([w for cue in cues for w in cue]), strict=False
        ):
            if shingle in places:
                places[shingle].append((number, index))

    def place(text: list[str]) -> Place | None:
        votes = Counter(place for shingle in _shingles(text) for place in places[shingle])
        candidates = [
            (fuzz.ratio(" ".join(text), " ".join(map(" ".join, words[n][a:b]))), n, a, b)
            for (n, index), _ in votes.most_common(5)
            for a in range(max(0, index - MAX_CUES + 1), index + 1)
            for b in range(index + 1, min(a + MAX_CUES, len(words[n])) + 1)
        ]
        good = [candidate for candidate in candidates if candidate[0] >= MIN_SIMILARITY]
        if len({number for _, number, _, _ in good}) != 1:
            return None
        _, number, first, stop = max(good)
        return Place(episodes[number], range(first, stop))

    return [place(text) for text in wanted]


def _shingles(words: Sequence[str]) -> list[tuple[str, ...]]:
    return [tuple(words[i : i + SHINGLE]) for i in range(len(words) - SHINGLE + 1)]


def _files(folder: Path, name: str) -> dict[str, Path]:
    return {file.stem.removesuffix("_u"): file for file in sorted(folder.glob(f"**/{name}/*"))}
