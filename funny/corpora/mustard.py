"""MUStARD and MUStARD++. Their labels are sarcasm, which is not laughter."""

import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from funny.core.errors import BadInput
from funny.files.tables import read_table
from funny.files.textfile import read_text

LABELS = "sarcasm_data.json"
EXTENDED_LABELS = "mustard++_text.csv"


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
    except ValueError, KeyError, TypeError, AttributeError:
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


def _files(folder: Path, name: str) -> dict[str, Path]:
    return {file.stem.removesuffix("_u"): file for file in sorted(folder.glob(f"**/{name}/*"))}
