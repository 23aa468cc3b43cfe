"""Find the shift and the frame rate that put subtitles where the speech is.

The cues are correlated with the detector's curve of speech, as ffsubsync does. A cue outstays
its last word, so the starts of cues are also matched with the onsets of speech.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import fft, ndimage

from funny.core import intervals
from funny.core.records import CURVE_RATE, Line, Word
from funny.text.captions import plain_words
from funny.text.word_times import spread_over_speech

RATE = 20  # points a second
MAX_SHIFT_SECONDS = 21
_SPEEDS = (25 / 23.976, 25 / 24, 24 / 23.976)  # between the usual frame rates
SCALES = (1.0, *_SPEEDS, *(1 / speed for speed in _SPEEDS))
OTHER_SCALE_COST = 0.03  # of the score, so that another frame rate must fit clearly better
ONSET_SECONDS = 0.25  # compared on each side of a cue's start
SAME_PEAK_SECONDS = 1.5
CLEAR_SCORE, CLEAR_LEAD, CLEAR_CUES = 0.85, 0.2, 5
IN_TIME_SECONDS = 0.3  # Subtitlers themselves are no more exact.
FEW_CUES_IN_TIME_SECONDS = 1

PHRASE_WORDS = 3
AGREE_SECONDS = 1.5  # between two phrases on the shift; a word's place in its cue is a guess
MIN_AGREEING = 0.15  # of the phrases that could have matched


@dataclass(frozen=True)
class Fit:
    """A time in the subtitles, times `scale`, plus `shift`, is a time in the recording."""

    scale: float = 1
    shift: float = 0
    score: float = 0  # from -2 to 2
    is_clear: bool = False  # no other timing fits nearly as well

    def time(self, seconds: float) -> float:
        return seconds * self.scale + self.shift

    def moves(self, cues: Sequence[Line]) -> bool:
        slack = IN_TIME_SECONDS if len(cues) >= CLEAR_CUES else FEW_CUES_IN_TIME_SECONDS
        return any(abs(self.time(cue.start) - cue.start) > slack + 1e-9 for cue in cues)

    def apply(self, cue: Line) -> Line:
        start, end = (round(max(0, self.time(time)), 3) for time in (cue.start, cue.end))
        return replace(cue, start=start, end=end)


def fit_to_speech(cues: Sequence[Line], curve: Sequence[float]) -> Fit:
    """From the times alone, so it serves subtitles in any language."""
    return _best(cues, curve, [Fit(scale) for scale in SCALES], MAX_SHIFT_SECONDS)


def fit_to_words(cues: Sequence[Line], curve: Sequence[float], words: Sequence[Word]) -> Fit | None:
    """From the transcribed words of parts of the recording; None if the cues do not hold them."""
    written = _phrases(word for cue in cues for word in spread_over_speech(cue, ()).words)
    heard, places = _phrases(words), defaultdict(list)
    for phrase, time in written:
        places[phrase].append(time)
    pairs = np.array([(theirs, ours) for phrase, ours in heard for theirs in places[phrase][:20]])
    if not len(pairs):
        return None
    rough = [_most_agreed(pairs, scale) for scale in SCALES]
    most = max(fit.score for fit in rough)
    if most < MIN_AGREEING * min(len(written), len(heard)):
        return None
    return _best(cues, curve, [fit for fit in rough if fit.score >= 0.8 * most], AGREE_SECONDS)


def can_be_compared(texts: Iterable[str]) -> bool:
    return len(plain_words(" ".join(texts))) >= PHRASE_WORDS


def _best(cues: Sequence[Line], curve: Sequence[float], near: Sequence[Fit], reach: float) -> Fit:
    """The best fit within `reach` seconds of any of the given ones."""
    times = np.arange(len(curve) * RATE // CURVE_RATE) / RATE
    speech = np.interp(times, np.arange(len(curve)) / CURVE_RATE, curve)
    shifts = np.arange(-round(reach * RATE), round(reach * RATE) + 1) / RATE
    fits = []
    for fit in near:
        scores = _scores(cues, speech, fit, len(shifts) // 2)
        if fit.scale != 1:
            scores -= OTHER_SCALE_COST
        peak = int(scores.argmax())
        score = float(scores[peak])
        rival = scores[np.abs(shifts - shifts[peak]) > SAME_PEAK_SECONDS].max(initial=0)
        is_clear = score >= max(CLEAR_SCORE, rival + CLEAR_LEAD) and len(cues) >= CLEAR_CUES
        fits.append(Fit(fit.scale, round(fit.shift + float(shifts[peak]), 2), score, is_clear))
    return max(fits, key=lambda fit: fit.score)


def _scores(cues: Sequence[Line], speech: np.ndarray, fit: Fit, steps: int) -> np.ndarray:
    """For each further shift from `-steps` to `steps` points: how well the cues then fit."""
    margin, length = steps / RATE, len(speech) + 2 * steps
    spans = [(fit.time(cue.start) + margin, fit.time(cue.end) + margin) for cue in cues]
    shown = intervals.to_mask(spans, RATE, length).astype(float)
    starts = np.zeros(length)
    starts[[at for start, _ in spans if 0 <= (at := round(start * RATE)) < length]] = 1

    def slide(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
        size = fft.next_fast_len(length, real=True)
        products = fft.rfft(ours, size) * fft.rfft(theirs, size).conj()
        return fft.irfft(products, size)[2 * steps :: -1]

    # Pearson's correlation, with the spread of all the cues so that none gains by falling off.
    centred, share = speech - speech.mean(), min(shown.sum() / len(speech), 0.9)
    spread = len(speech) * max(centred.std(), 0.1) * np.sqrt(max(share * (1 - share), 1e-6))
    width = round(ONSET_SECONDS * RATE)
    step = np.repeat([-1, 0, 1], [width, 1, width]) / width
    onsets = ndimage.correlate1d(speech, step, mode="nearest")
    return slide(shown, centred) / spread + slide(starts, onsets) / max(1, starts.sum())


def _phrases(words: Iterable[Word]) -> list[tuple[tuple[str, ...], float]]:
    """Every run of a few words, and when it starts."""
    plain = [(text, word.start) for word in words for text in plain_words(word.text)]
    return [
        (tuple(text for text, _ in plain[at : at + PHRASE_WORDS]), plain[at][1])
        for at in range(len(plain) - PHRASE_WORDS + 1)
    ]


def _most_agreed(pairs: np.ndarray, scale: float) -> Fit:
    """The shift on which most pairs of a written and a heard time agree; they are its score."""
    shifts = np.sort(pairs[:, 1] - scale * pairs[:, 0])
    counts = np.searchsorted(shifts, shifts + AGREE_SECONDS, "right") - np.arange(len(shifts))
    first = int(counts.argmax())
    return Fit(scale, float(np.median(shifts[first : first + counts[first]])), int(counts[first]))
