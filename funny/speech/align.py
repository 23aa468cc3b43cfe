"""Precise timing: WhisperX's forced alignment of a line's words to its sound."""

import logging
import math
from dataclasses import replace

import nltk
import torch
from transformers import AutoTokenizer, Wav2Vec2ForCTC
from whisperx.alignment import align

from funny.core.records import Line
from funny.core.settings import settings
from funny.laughter.detector import Read
from funny.media.decoded_files import SAMPLE_RATE
from funny.runtime import hub
from funny.runtime.downloads import fetch

SLACK_SECONDS = 0.25  # searched on each side of the rough times
MAX_SECONDS = 30  # wav2vec2's memory grows with the square of the length
PUNKT_FILES = ("abbrev_types.txt", "collocations.tab", "ortho_context.tab", "sent_starters.txt")


class Aligner:
    def __init__(self, name: str) -> None:
        self.model = hub.load_backbone(Wav2Vec2ForCTC, name, dtype=torch.float32)
        vocabulary = AutoTokenizer.from_pretrained(fetch(name)).get_vocab()
        letters = {letter.lower(): code for letter, code in vocabulary.items()}
        self.metadata = {"language": "en", "dictionary": letters, "type": "huggingface"}
        # WhisperX would download NLTK's sentence tables. Only its words are used, so empty ones do.
        tables = settings().cache_dir / "nltk" / "tokenizers" / "punkt_tab" / "english"
        tables.mkdir(parents=True, exist_ok=True)
        for table in PUNKT_FILES:
            (tables / table).touch()
        nltk.data.path.append(str(tables.parents[2]))
        logging.getLogger("whisperx").handlers.clear()  # It logs to standard output.
        logging.getLogger("whisperx").setLevel(logging.ERROR)

    def tighten(self, line: Line, read: Read) -> Line:
        """The line from its first word to its last; unchanged if they cannot be found."""
        first = max(0, line.start - SLACK_SECONDS)
        if line.end - first > MAX_SECONDS:
            return line
        samples = read(first, line.end + SLACK_SECONDS)
        # Punctuation would be aligned like a letter, and stretch the last word.
        text = " ".join("".join(c if c.isalnum() or c == "'" else " " for c in line.text).split())
        segment = {"start": 0.0, "end": len(samples) / SAMPLE_RATE, "text": text}
        result = align([segment], self.model, self.metadata, samples, str(self.model.device))
        words = [w for w in result["word_segments"] if math.isfinite(w.get("end", math.nan))]
        if not words:
            return line
        start, end = first + words[0]["start"], first + words[-1]["end"]
        return replace(line, start=round(float(start), 2), end=round(float(end), 2))
