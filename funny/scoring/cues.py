"""A few plain measures of how a line was delivered, each against the rest of its window.

A few thousand recorded lines are enough to weigh these, where a deep encoder's thousands of
numbers would mostly be noise. Each function gives (TOKENS, CUES), with values near -1 to 1.
"""

from collections.abc import Mapping

import numpy as np

from funny.media import pitch
from funny.media.decoded_files import SAMPLE_RATE
from funny.media.levels import level_db
from funny.scoring.config import CUES, TOKENS
from funny.scoring.windows import Window

RATE = SAMPLE_RATE / pitch.HOP  # frames a second
UNHEARD_SECONDS = 0.3  # at the end of a window, where the start of a laugh may hide
LAST_WORDS_SECONDS = 0.6
USUAL_LINE_SECONDS, USUAL_WORDS_A_SECOND = 1.8, 3.7
PAUSE_DB = 18  # below the window's loud parts
BLANK_CONTRAST = 4  # levels of grey
CUT_DIFFERENCE = 0.25  # the share of pixels whose grey level has no match in the frame before


def audio_cues(window: Window) -> np.ndarray:
    """The tokens are the line's length and pace, its pauses, its loudness and its pitch."""
    if window.sound is None or not window.words or not window.spoken_seconds:
        return np.zeros((TOKENS, CUES), np.float32)
    seconds = max(window.spoken_seconds, 0.2)
    length = np.log(seconds / USUAL_LINE_SECONDS)
    pace = np.clip(np.log(window.words / seconds / USUAL_WORDS_A_SECOND), -1, 1)
    tokens: list[list[float]] = [[length, length**2 / 2, 2 * pace]]

    sound = window.sound[: -round(UNHEARD_SECONDS * SAMPLE_RATE)]
    if len(sound) < pitch.FFT:
        return _flagged(tokens + [[0, 0, 0]] * (TOKENS - 1))
    line = slice(-max(1, round((seconds - UNHEARD_SECONDS) * RATE)), None)
    ending = slice(-round(LAST_WORDS_SECONDS * RATE), None)
    lead_up = slice(3 * ending.start, ending.start)

    level = level_db(sound[len(sound) % pitch.HOP :], round(RATE))
    quiet = level < np.percentile(level, 90) - PAUSE_DB
    tokens.append([3 * _against(quiet.astype(float), part) for part in (line, ending, lead_up)])
    semitones = 12 * np.log2(pitch.pitch_hz(pitch.power_spectrum(sound)))
    for values in (np.where(quiet, np.nan, level) / 4, semitones / 4):
        spread = np.abs(values - _mean(values))
        tokens.append([_against(values, line), _against(values, ending), _against(spread, line)])
    return _flagged(tokens)


def vision_cues(frames: Mapping[int, np.ndarray]) -> np.ndarray:
    """The tokens are movement in the middle, movement at the edges, cuts, and the last frame."""
    greys = {second: frame.mean(2) for second, frame in frames.items()}
    # Letterboxing is black in every frame, and is left out.
    lit = np.max(list(greys.values()), axis=0) > 0
    if not lit.any() or max(grey[lit].std() for grey in greys.values()) < BLANK_CONTRAST:
        return np.zeros((TOKENS, CUES), np.float32)
    side = len(lit)
    middle = np.zeros_like(lit)
    middle[:, side // 4 : -side // 4] = True
    # A gap between frames is where a laugh was cut out, so only neighbours are compared.
    pairs = [(greys[second - 1], grey) for second, grey in greys.items() if second - 1 in greys]
    cuts = np.array([_unlikeness(a[lit], b[lit]) > CUT_DIFFERENCE for a, b in pairs], float)
    tokens = []
    for region in (lit & middle, lit & ~middle):
        moved = np.array([np.log1p(_mean(np.abs(a - b)[region])) / 2 for a, b in pairs])
        tokens.append(_lately(np.where(cuts, np.nan, moved)))
    tokens.append(_lately(2 * cuts))
    last = greys[max(greys)]
    detail = np.abs(np.diff(last, axis=1))[lit[:, 1:]]
    tokens.append([last[lit].mean() / 64, last[lit].std() / 32, _mean(detail) / 8])
    return _flagged(tokens)


def _unlikeness(one: np.ndarray, other: np.ndarray) -> float:
    counts = [np.histogram(grey, 16, (0, 256))[0] for grey in (one, other)]
    return float(np.abs(counts[0] - counts[1]).sum() / 2 / len(one))


def _lately(values: np.ndarray) -> list[float]:
    """The mean of the last second, of the last three, and of all."""
    return [_mean(values[-1:]), _mean(values[-3:]), _mean(values)]


def _against(values: np.ndarray, part: slice) -> float:
    """How far a part's mean lies above that of the whole; 0 if the part has no values."""
    return _mean(values[part] - _mean(values))


def _mean(values: np.ndarray) -> float:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else 0.0


def _flagged(tokens: list[list[float]]) -> np.ndarray:
    return np.column_stack([np.clip(tokens, -3, 3), np.ones(TOKENS)]).astype(np.float32)
