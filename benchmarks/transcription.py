"""Our transcripts of `open-mic` against the subtitles of the same specials.

A file is an excerpt, so it is first found in its special. Subtitles leave out stammers and
fillers, which count here as errors.
"""

import json
import sys
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein

from benchmarks.common import data_folder
from funny.core.progress import track
from funny.core.records import Request
from funny.corpora.standup import read_standup
from funny.text.captions import plain_words

COMEDIANS = {
    "AA": "Aziz Ansari",
    "AJ": "Anthony Jeselnik",
    "AW": "Ali Wong",
    "CP": "Chelsea Peretti",
}
MAX_COST = 0.6  # edits for each word; above it, the excerpt is not from this special
LOST_RUN = 8  # words
MAX_ERROR_RATE = 0.09


def measure(data: Path, transcripts: Mapping[str, str]) -> dict[str, Any]:
    """The figures for transcripts given by file name, such as "AW_BC_audio_01"."""
    specials = {
        episode.name.title(): plain_words(" ".join(cue.text for cue in episode.cues))
        for episode in read_standup(data / "standup")
        if episode.name.title().startswith(tuple(COMEDIANS.values()))
    }
    errors, total, lost, unplaced = 0, 0, [], []
    for name, text in transcripts.items():
        heard = plain_words(text)
        own = [words for title, words in specials.items() if title.startswith(COMEDIANS[name[:2]])]
        said = max((excerpt(words, heard) for words in own), key=len)
        if not said:
            unplaced.append(name)
            continue
        errors += Levenshtein.distance(said, heard)
        total += len(said)
        lost += [{"file": name, "words": run} for run in lost_runs(said, heard)]
    return {
        "files": len(transcripts),
        "not_found_in_subtitles": unplaced,
        "words": total,
        "word_error_rate": round(errors / total, 4),
        "lost_runs": lost,
    }


def excerpt(special: Sequence[str], heard: Sequence[str]) -> Sequence[str]:
    """The part of the special that is closest to the words heard; empty if it is not there."""
    codes = {word: code for code, word in enumerate({*special, *heard})}
    theirs, ours = (np.array([codes[word] for word in words]) for words in (special, heard))
    costs = _costs_by_end(theirs, ours)
    end = int(costs.argmin())
    length = int(_costs_by_end(theirs[:end][::-1], ours[::-1]).argmin())
    return special[end - length : end] if costs[end] < MAX_COST * len(heard) else []


def lost_runs(said: Sequence[str], heard: Sequence[str]) -> list[str]:
    """The passages that are at least eight words shorter in the transcript.

    A single word that matches by chance does not end a passage.
    """
    edits = Levenshtein.opcodes(said, heard)
    runs = []
    for _, group in groupby(edits, lambda e: e.tag == "equal" and e.src_end - e.src_start > 1):
        parts = list(group)
        words = said[parts[0].src_start : parts[-1].src_end]
        if len(words) - (parts[-1].dest_end - parts[0].dest_start) >= LOST_RUN:
            runs.append(" ".join(words))
    return runs


def _costs_by_end(special: np.ndarray, heard: np.ndarray) -> np.ndarray:
    """The fewest edits from `heard` to a part of `special` that ends at each place."""
    places = np.arange(len(special) + 1)
    costs = np.zeros_like(places)
    for word in heard:
        costs = np.append(costs[0] + 1, np.minimum(costs[1:] + 1, costs[:-1] + (special != word)))
        costs = np.minimum.accumulate(costs - places) + places
    return costs


def main() -> None:
    from funny.pipeline.analysing import find_lines

    data = data_folder()
    transcripts = {
        file.stem: " ".join(line.text for line in find_lines(Request(file)))
        for file in track(sorted((data / "open-mic").glob("*.opus")), "Transcribing")
    }
    figures = measure(data, transcripts)
    print(json.dumps(figures, indent=2))
    sys.exit(bool(figures["lost_runs"]) or figures["word_error_rate"] > MAX_ERROR_RATE)


if __name__ == "__main__":
    main()
