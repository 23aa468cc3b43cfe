"""Precise timing: WhisperX's forced alignment of a line's words to its sound."""

import logging
import math

import nltk
import torch
from transformers import AutoTokenizer, Wav2Vec2ForCTC
from whisperx.alignment import align

from funny.core.intervals import Span
from funny.core.records import Line
from funny.core.settings import settings
from funny.laughter.detector import Read
from funny.media.decoded_files import SAMPLE_RATE
from funny.runtime import hub
from funny.runtime.downloads import fetch
from funny.text.word_times import with_known_times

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
        """The line and its words at the times they are said; unchanged if they cannot be found."""
        first = max(0, line.start - SLACK_SECONDS)
        if line.end - first > MAX_SECONDS:
            return line
        samples = read(first, line.end + SLACK_SECONDS)
        # Punctuation would be aligned like a letter, and stretch the last word.
        pieces = [
            (place, piece)
            for place, word in enumerate(line.text.split())
            for piece in "".join(c if c.isalnum() or c == "'" else " " for c in word).split()
        ]
        text = " ".join(piece for _, piece in pieces)
        segment = {"start": 0.0, "end": len(samples) / SAMPLE_RATE, "text": text}
        result = align([segment], self.model, self.metadata, samples, str(self.model.device))
        known: dict[int, Span] = {}
        for (place, _), word in zip(pieces, result["word_segments"], strict=False):
            if math.isfinite(word.get("end", math.nan)):
                start, _ = known.get(place, (first + float(word["start"]), 0))
                known[place] = (start, first + float(word["end"]))
        return with_known_times(line, known) if known else line
