"""Sounds that the data lacks: applause, a piano, and singing made from speech."""

import numpy as np
from numpy.random import Generator
from scipy import signal

from funny.laughter.network import RATE
from funny.media.decoded_files import SAMPLE_RATE
from funny.media.levels import level_db
from funny.training.laughter.effects import FRAME, add, faded, unit

HAND_SHAPES = 10  # different claps in one crowd
MAJOR_SCALE = np.array([0, 2, 4, 5, 7, 9, 11, 12, 14, 16])  # semitones
GRAIN = 96  # samples on each side of a pulse of the voice


def applause(rng: Generator, seconds: float) -> np.ndarray:
    """Six to several hundred people, each clapping at their own pace and distance."""
    length = round(seconds * SAMPLE_RATE)
    trains = np.zeros((HAND_SHAPES, length), np.float32)
    for person in range(round(np.exp(rng.uniform(np.log(6), np.log(400))))):
        period = SAMPLE_RATE / rng.uniform(2.5, 6)
        gaps = period * rng.normal(1, 0.08, int(length / period) + 3)
        times = (np.cumsum(gaps) - rng.uniform(1, 2) * period).astype(int)
        times = times[(times >= 0) & (times < length)]
        trains[person % HAND_SHAPES, times] += rng.lognormal(rng.normal(0, 0.6), 0.3, len(times))
    pitch = rng.uniform(800, 2200)
    claps = np.stack([_clap(rng, pitch) for _ in trains])
    near = signal.oaconvolve(trains, claps, axes=1).sum(0)[:length]
    far = signal.sosfilt(signal.butter(4, pitch * 1.6, fs=SAMPLE_RATE, output="sos"), near)
    return unit(far + near * rng.uniform(0, 1) ** 2).astype(np.float32)


def _clap(rng: Generator, usual_hertz: float) -> np.ndarray:
    """A burst of noise through the resonance of cupped hands, with a few early echoes."""
    time = np.arange(SAMPLE_RATE // 10) / SAMPLE_RATE
    decay = np.exp(-time / rng.uniform(0.001, 0.007)) + rng.uniform(0, 0.15) * np.exp(-time / 0.025)
    burst = rng.standard_normal(len(time)) * decay
    hertz = np.clip(usual_hertz * rng.lognormal(0, 0.4), 400, 5000)
    ringing = signal.lfilter(*signal.iirpeak(hertz, rng.uniform(1, 5), SAMPLE_RATE), burst)
    return unit(ringing + rng.uniform(0, 0.2) * burst).astype(np.float32)


def piano(rng: Generator, seconds: float) -> np.ndarray:
    """Chords and runs of struck strings in one key."""
    track = np.zeros(round(seconds * SAMPLE_RATE), np.float32)
    time = np.arange(SAMPLE_RATE, dtype=np.float32) / SAMPLE_RATE
    key, beat, dullness = rng.uniform(65, 130), rng.uniform(0.12, 0.5), rng.uniform(0.7, 1.8)
    partials = np.arange(1, 11, dtype=np.float32)[:, None]
    envelopes = np.exp(-time * rng.uniform(1, 4) * partials**0.6) / partials**dullness
    notes = []
    for semitones in np.concatenate([MAJOR_SCALE[:7] + 12 * octave for octave in range(4)]):
        hertz = float(key * 2 ** (semitones / 12)) * partials * (1 + 2e-4 * partials**2)
        audible = hertz < SAMPLE_RATE / 2
        notes.append((np.sin(2 * np.pi * hertz * time) * envelopes * audible).sum(0))
    for start in np.arange(0, seconds, beat):
        held = round(beat * rng.uniform(0.7, 3) * SAMPLE_RATE)
        for note in rng.choice(len(notes), rng.integers(0, 5)):
            struck = faded(notes[note][:held], 0.003, 0.05) * rng.uniform(0.3, 1)
            add(track, struck, round(start * SAMPLE_RATE))
    return unit(track)


def sung(rng: Generator, speech: np.ndarray, active: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The speech with its vowels held on the notes of a tune, and the frames that have a voice.

    Single pulses of the voice are cut out and laid down again at the pitch of the note.
    """
    low = signal.sosfiltfilt(signal.butter(2, 900, fs=SAMPLE_RATE, output="sos"), speech)
    level, low_level = level_db(speech, RATE), level_db(low, RATE)
    pitched = active & (low_level > level - 9)
    vowel = pitched & (level > np.percentile(level, 90) - 9)
    key, vibrato = rng.uniform(90, 260), rng.uniform(0, 0.035)
    window = np.hanning(2 * GRAIN).astype(np.float32)
    song = np.zeros(8 * len(speech), np.float32)
    voiced = np.zeros(len(song) // FRAME, bool)
    source, now, note_end, hertz = 2.0 * GRAIN, 0.0, 0.0, key
    while source < len(speech) - 2 * GRAIN:
        if now >= note_end:
            note = key * 2 ** (rng.choice(MAJOR_SCALE) / 12)
            slowing = rng.choice([1.2, 2, 3, 7], p=[0.3, 0.3, 0.25, 0.15])
            note_end = now + 0.15 * slowing * SAMPLE_RATE
        centre = int(source)
        frame, step = centre // FRAME, float(GRAIN)  # At this step, the sound is simply copied.
        if pitched[frame]:
            hertz += 0.15 * (note - hertz)
            wobble = vibrato * np.sin(2 * np.pi * 5.5 * now / SAMPLE_RATE) + rng.normal(0, 0.004)
            step = SAMPLE_RATE / (hertz * (1 + wobble))
            centre += int(low[centre - GRAIN : centre + GRAIN].argmax()) - GRAIN
        add(song, speech[centre - GRAIN : centre + GRAIN] * window, round(now))
        voiced[int(now) // FRAME] = active[frame]
        now += step
        source += step / slowing if vowel[frame] else step
    frames = int(now) // FRAME
    return song[: frames * FRAME], voiced[:frames]
