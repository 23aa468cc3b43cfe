# /// script
# requires-python = "==3.13.*"  # the newest that WhisperX installs on
# dependencies = ["whisperx==3.8.6"]
# ///
"""Stock WhisperX, for `benchmarks.speed`, which gives it the folders of its two models.

Each line of input names a file of samples, and is answered with their transcript as a line of JSON.
Its sound is decoded beforehand and its language is given, both in its favour.
"""

import json
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

import nltk
import numpy as np
import torch
import whisperx

PUNKT_FILES = ("abbrev_types.txt", "collocations.tab", "ortho_context.tab", "sent_starters.txt")


def supply_sentence_tables(folder: Path) -> None:
    """WhisperX would download NLTK's. Only its words are used, so empty ones do."""
    tables = folder / "tokenizers" / "punkt_tab" / "english"
    tables.mkdir(parents=True)
    for table in PUNKT_FILES:
        (tables / table).touch()
    nltk.data.path.append(str(folder))


def main(whisper: str, wav2vec2: str) -> None:
    threads = torch.get_num_threads()
    model = whisperx.load_model(whisper, "cpu", compute_type="int8", language="en", threads=threads)
    aligner, metadata = whisperx.load_align_model("en", "cpu", wav2vec2)
    for row in sys.stdin:
        sound = np.load(row.rstrip("\n"))
        segments = model.transcribe(sound, batch_size=8)["segments"]
        whisperx.align(segments, aligner, metadata, sound, "cpu")
        text = " ".join(segment["text"] for segment in segments)
        print(json.dumps(text), file=sys.__stdout__, flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as tables, redirect_stdout(sys.stderr):  # It logs there.
        supply_sentence_tables(Path(tables))
        main(*sys.argv[1:])
