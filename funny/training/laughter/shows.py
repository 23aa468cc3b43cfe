"""Real shows, labelled by a first detector and cut up into sounds for new mixtures."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from funny.core import intervals
from funny.core.progress import track
from funny.corpora.meld import read_utterances
from funny.laughter.detector import Detector, during, without_centre
from funny.laughter.network import APPLAUSE, LAUGHTER, RATE, SPEECH
from funny.training.laughter.effects import FRAME, smooth_level
from funny.training.laughter.mixtures import UNKNOWN, Show
from funny.training.laughter.sounds import (
    Pool,
    Sound,
    every_fifth,
    files_in,
    read_audio,
    sounding,
    speaking,
)

EXCERPTS = 7  # of each special that is trained on, so that no one room prevails
HELD_OUT_EXCERPTS = 6
LOUD_DB = 18  # below a show's loud passages; anything quieter is mostly the room

Channels = tuple[np.ndarray, np.ndarray]  # the middle, and the same with the voice turned down


def read_shows(data: Path) -> tuple[list[Channels], list[Channels]]:
    """For training and for validation, split by comedian and by episode."""
    specials: dict[str, list[Path]] = defaultdict(list)
    for file in files_in(data / "open-mic", "*.opus"):
        specials[file.stem.partition("_audio")[0]].append(file)
    episodes = _episodes(data / "meld")
    held_out = every_fifth(specials) | every_fifth(episodes)
    training: list[Channels] = []
    validation: list[Channels] = []
    for name, files in track(specials.items(), "Reading stand-up"):
        if name in held_out:
            validation += map(_stereo, files[:HELD_OUT_EXCERPTS])
        else:
            training += map(_stereo, files[:EXCERPTS])
    for name, files in track(episodes.items(), "Reading sitcoms"):
        (validation if name in held_out else training).extend(_surround(files))
    return training, validation


def label_shows(detector: Detector, recordings: Sequence[Channels]) -> tuple[list[Show], Pool]:
    """The shows with labels wherever the detector is sure, and the clean sounds in them.

    An audience is heard both with the voice and without it, unlike an actor's own laugh.
    """
    shows: list[Show] = []
    pool: Pool = defaultdict(list)
    for middle, wide in track(recordings, "Labelling"):
        curves, wide_laughter = detector.curves_of(middle), detector.curves_of(wide)[:, LAUGHTER]
        middle, wide = middle[: len(curves) * FRAME], wide[: len(curves) * FRAME]
        laughter = (curves[:, LAUGHTER] + wide_laughter) / 2
        speech = np.maximum(curves[:, SPEECH], speaking(middle) & (laughter < 0.3))
        applause = curves[:, APPLAUSE]
        labels = [_sure(laughter, 0.3, 0.6), _sure(speech, 0.2, 0.6), _sure(applause, 0.15, 0.6)]
        shows.append(Show(middle, wide, np.stack(labels, axis=1)))

        level = smooth_level(middle)
        wordless = (speech < 0.3) & (level > np.percentile(level, 90) - LOUD_DB)
        for role, mask, shortest in (
            ("show laughter", wordless & (laughter > 0.8) & (applause < 0.3), 0.8),
            ("show applause", wordless & (laughter < 0.5) & (applause > 0.6), 1.2),
            ("show noise", wordless & (wide_laughter < 0.1) & (applause < 0.15), 0.6),
        ):
            pool[role] += [Sound(x, sounding(x)) for x, _ in _cut(middle, speech, mask, shortest)]
        no_audience = (laughter < 0.3) & (applause < 0.15)
        for samples, voice in _cut(middle, speech, no_audience, 2):
            if voice.mean() > 0.4:
                pool["show speech"].append(Sound(samples, voice > 0.5))
    return shows, pool


def _sure(curve: np.ndarray, no: float, yes: float) -> np.ndarray:
    return np.select([curve < no, curve > yes], [0, 1], UNKNOWN).astype(np.float32)


def _cut(
    samples: np.ndarray, curve: np.ndarray, mask: np.ndarray, shortest: float
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The samples and the curve in each run of the mask that lasts `shortest` seconds."""
    for span in intervals.from_mask(mask, RATE):
        if span[1] - span[0] >= shortest:
            yield during(samples.reshape(-1, FRAME), span).ravel(), during(curve, span)


def _episodes(meld: Path) -> dict[str, list[Path]]:
    """The clips of each episode, in the order of MELD's table."""
    episodes: dict[str, list[Path]] = defaultdict(list)
    for utterance in read_utterances(meld):
        if utterance.file:
            episodes[f"{utterance.season}x{utterance.number}"].append(utterance.file)
    return episodes


def _stereo(file: Path) -> Channels:
    left, right = read_audio(file, "stereo") / 2
    return left + right, without_centre(left + right, left - right)


def _surround(clips: Sequence[Path]) -> list[Channels]:
    """The 5.1 clips end to end, if there are any. Stereo ones are read with an empty centre."""
    sounds = [sound for clip in clips if (sound := read_audio(clip, "5.1"))[2].any()]
    if not sounds:
        return []
    left, right, centre, _, back_left, back_right = np.concatenate(sounds, axis=1)
    around = (left + right) / 2 + 0.35 * (back_left + back_right)
    return [(0.7 * centre + around, around)]
