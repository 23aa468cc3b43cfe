"""Precise timing: wav2vec2 hears letters, and a line's words are forced onto them in order."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor
from torchaudio.functional import forced_align, merge_tokens
from transformers import AutoTokenizer, Wav2Vec2ForCTC

from funny.core.intervals import Span
from funny.core.records import Line
from funny.laughter.detector import Read
from funny.media.decoded_files import SAMPLE_RATE
from funny.runtime import hub
from funny.runtime.downloads import fetch
from funny.text.word_times import with_known_times

SLACK_SECONDS = 0.25  # searched on each side of the rough times
MIN_SECONDS = 0.05  # wav2vec2 needs 25 ms for its first frame
MAX_SECONDS = 30  # wav2vec2's memory grows with the square of the length


class Aligner:
    def __init__(self, name: str) -> None:
        self.model = hub.load_backbone(Wav2Vec2ForCTC, name, dtype=torch.float32)
        tokenizer = AutoTokenizer.from_pretrained(fetch(name))
        self.codes = {letter.lower(): code for letter, code in tokenizer.get_vocab().items()}
        self.blank, self.space = tokenizer.pad_token_id, tokenizer.word_delimiter_token_id
        self.any_letter = self.model.config.vocab_size  # the column that `_hear` adds

    def tighten(self, line: Line, read: Read) -> Line:
        """The line and its words at the times they are said; unchanged if they cannot be found."""
        first = max(0, line.start - SLACK_SECONDS)
        if line.end - first > MAX_SECONDS:
            return line
        samples = read(first, line.end + SLACK_SECONDS)
        seconds = len(samples) / SAMPLE_RATE
        spellings = [self._spell(word) for word in line.text.split()]
        if seconds < MIN_SECONDS or not any(spellings):
            return line
        heard = self._hear(samples)
        step = seconds / len(heard)
        known = {
            place: (first + start * step, first + end * step)
            for place, (start, end) in frames_of_words(spellings, heard, self.blank).items()
        }
        return with_known_times(line, known) if known else line

    def _spell(self, word: str) -> list[int]:
        """Its letters and a space. Punctuation is not said, and a digit may be said as anything."""
        codes = []
        for piece in "".join(c if c.isalnum() or c == "'" else " " for c in word.lower()).split():
            codes += [*(self.codes.get(letter, self.any_letter) for letter in piece), self.space]
        return codes

    @torch.no_grad()
    def _hear(self, samples: np.ndarray) -> Tensor:
        """Log probabilities, (frames, codes), and in a last column that of the likeliest letter."""
        sound = torch.from_numpy(samples).to(self.model.device)
        heard = self.model(sound[None]).logits[0].log_softmax(-1).cpu()
        letters = [code for letter, code in self.codes.items() if letter.isalpha()]
        return torch.cat([heard, heard[:, letters].amax(1, keepdim=True)], 1)


def frames_of_words(
    spellings: Sequence[Sequence[int]], heard: Tensor, blank: int
) -> dict[int, Span]:
    """Each word's frames by its place, from its first letter to its last.

    A spelling ends with a space, which is left out since it may be heard as late as in the laugh.
    The result is empty if frames are too few. Each code takes one, and a doubled code one more.
    """
    codes = [code for spelling in spellings for code in spelling]
    if len(codes) + sum(one == other for one, other in pairwise(codes)) > len(heard):
        return {}
    path, scores = forced_align(heard[None], torch.tensor([codes]), blank=blank)
    spans = iter(merge_tokens(path[0], scores[0], blank))
    frames: dict[int, Span] = {}
    for place, spelling in enumerate(spellings):
        if own := [next(spans) for _ in spelling]:
            frames[place] = (own[0].start, own[-2].end)
    return frames
