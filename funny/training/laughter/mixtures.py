"""Mixtures with exact labels: a voice, then a laugh or something like one, over a bed of sound."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import fft, ndimage, signal

from funny.laughter.detector import without_centre
from funny.laughter.network import APPLAUSE, LAUGHTER, OUTPUTS, PIECE_SECONDS, RATE, SPEECH
from funny.media.decoded_files import SAMPLE_RATE
from funny.training.laughter.effects import (
    FRAME,
    add,
    at_speed,
    faded,
    smooth_level,
    through_mp3,
    unit,
)
from funny.training.laughter.sounds import Pool, Sound, sounding

FRAMES = PIECE_SECONDS * RATE
LEAD = 3 * RATE  # frames made before the mixture starts, so that it can open in mid-laugh
AUDIBLE_DB = 22  # below its own peak, a laugh's tail stops counting
MASKED_DB = 20  # below the other sounds, it cannot be heard
UNKNOWN = np.nan  # a label that training leaves out
SHOW_SHARE = 0.16  # of the training mixtures are pieces of a real show,
DIALOGUE_SHARE = 0.1  # and these of comedy without an audience

# A role that is drawn from several, in these shares of those that the pool has.
KINDS: dict[str, dict[str, float]] = {
    "speech": {"dialogue": 4, "reading": 1.5, "show speech": 5},
    "audience": {"laughter": 1, "show laughter": 1.3},
    "clapping": {"applause": 1, "show applause": 0.5},
    "actor": {"solo": 1, "show noise": 0.15},
    "tune": {"music": 3, "piano": 1},
}
DISTRACTORS = {
    "crowd": 16,
    "environment": 24,
    "vocal": 14,
    "actor": 18,
    "tune": 18,
    "noise": 4,
    "babble": 6,
}


@dataclass(frozen=True)
class Show:
    """A real recording with labels that a model made."""

    middle: np.ndarray
    wide: np.ndarray  # the same with the voice turned down
    labels: np.ndarray  # (frames, OUTPUTS), from 0 to 1


class Mixer:
    def __init__(self, pool: Pool, seed: int, shows: Sequence[Show] = ()) -> None:
        self.pool = {role: sounds for role, sounds in pool.items() if sounds}
        self.shows, self.rng = shows, np.random.default_rng(seed)
        self.weights = {}
        for role, sounds in self.pool.items():
            # Long files hold more material, but must not drown the variety of the short ones.
            sizes = np.sqrt([sound.active.sum() for sound in sounds])
            self.weights[role] = sizes / sizes.sum()

    def mixture(self) -> tuple[np.ndarray, np.ndarray]:
        """Samples to train on, and their (frames, OUTPUTS) labels."""
        if self.shows and self.chance(SHOW_SHARE):
            samples, labels = self.remixed_show()
        elif self.chance(DIALOGUE_SHARE):
            samples, labels = self.plain_dialogue()
        else:
            middle, side, labels = self.stereo_mixture()
            samples = without_centre(middle, side) if self.chance(0.1) else middle
        samples = self.recorded(samples)
        if self.chance(0.18):  # The detector pads the first and last piece of a file with zeros.
            first = RATE if self.chance(0.6) else 0
            stop = self.frames(2, PIECE_SECONDS)
            samples[: first * FRAME] = samples[stop * FRAME :] = 0
            labels[:first] = labels[stop:] = 0
        return samples, labels.astype(np.float32)

    def remixed_show(self) -> tuple[np.ndarray, np.ndarray]:
        """A piece of a real show, with its audience nearer or further."""
        lengths = np.array([len(show.labels) for show in self.shows])
        show = self.shows[self.rng.choice(len(lengths), p=lengths / lengths.sum())]
        samples = show.middle + show.wide * self.rng.uniform(-0.4, 1)
        return self.piece_of(samples, show.labels)

    def plain_dialogue(self) -> tuple[np.ndarray, np.ndarray]:
        """Comedy as it was made, with its own giggles, shouts and music, and no audience."""
        sound = self.pick("dialogue")
        labels = np.zeros((len(sound.active), OUTPUTS), np.float32)
        labels[sounding(sound.samples), SPEECH] = UNKNOWN  # Silero misses shouts and songs.
        labels[sound.active, SPEECH] = 1
        return self.piece_of(sound.samples, labels)

    def piece_of(self, samples: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        speed = self.rng.choice([1, 1, 40 / 44, 40 / 36])
        first = self.rng.integers(max(1, len(labels) - FRAMES))
        frames = (first + np.arange(round(FRAMES * speed) + 2)) % len(labels)
        piece = at_speed(samples.reshape(-1, FRAME)[frames].ravel(), speed)[: FRAMES * FRAME]
        piece = unit(self.coloured(self.reverberant(piece, 0.15, 0.25), 3))
        if self.chance(0.3):
            piece += self.bed(FRAMES) * self.gain(-12, -4)
        return piece, labels[frames[((np.arange(FRAMES) + 0.5) * speed).astype(int)]]

    def stereo_mixture(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The middle, the side and the labels. Of the voice, only a little echo is off centre."""
        voice, others, labels = self.tracks()
        echo = self.reverberant(voice, 1, 1) * self.gain(-35, -12)
        return voice + others, echo + others * self.gain(-15, -2), labels

    def tracks(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The voice, everything else, and the labels."""
        length = LEAD + FRAMES
        tracks = np.zeros((OUTPUTS, length * FRAME), np.float32)
        other = np.zeros(length * FRAME, np.float32)
        labels = np.zeros((length, OUTPUTS), bool)

        def place(output: int, sound: Sound, start: int, gain: float) -> int:
            add(tracks[output], sound.samples * gain, start * FRAME)
            add(labels[:, output], sound.active, start)
            return len(sound.active)

        talking = self.chance(0.9)
        role = "song" if talking and self.chance(0.09) else "speech"
        laugh_share = self.rng.choice([0, 0.5, 0.8], p=[0.25, 0.4, 0.35])
        patient = self.chance(0.6) or not talking  # Otherwise the speaker talks over the laughs.
        speaker, now = self.pick(role), 0
        while now < length:
            if talking:
                speaker = self.pick(role) if self.chance(0.3) else speaker
                now += place(SPEECH, self.utterance(speaker), now, self.gain(-5, 3))
            if role == "song" and self.chance(0.6):
                continue
            if self.chance(laugh_share):
                early = self.frames(0, 1.2) if self.chance(0.25) else -self.frames(-0.1, 0.5)
                start, lasts = max(0, now - early), 0
                response = self.one_of({"laugh": 0.78, "applause": 0.13, "both": 0.09})
                gain = self.gain(-22, 5) if response == "laugh" else self.gain(-15, 5)
                if response != "applause":
                    lasts = place(LAUGHTER, self.laugh(), start, gain)
                if response != "laugh":
                    delay = int(lasts * self.rng.uniform(0, 0.7))
                    gain *= self.gain(-6, 2)
                    clapping = place(APPLAUSE, self.applause(), start + delay, gain)
                    lasts = max(lasts, delay + clapping)
                waited = self.rng.uniform(0.4, 1.15) if patient else self.rng.uniform(0, 0.6)
                now = max(now, start + int(lasts * waited))
            elif self.chance(0.55 if talking else 0.9):
                sound = self.distractor()
                add(other, sound * self.gain(-18, 5), now * FRAME)
                now += int(len(sound) // FRAME * self.rng.uniform(0.3, 1.1)) + 1
            else:
                now += self.frames(0.1, 1.5)
        if role == "song":
            tune = self.excerpt(self.one_of({"music": 1, "piano": 1}), length)
            other += np.resize(tune, len(other)) * self.gain(-14, 2)
        voice = self.coloured(self.reverberant(tracks[SPEECH], 0.4, 0.3), 3)
        others = self.coloured(other + self.bed(length), 3) + tracks[LAUGHTER] + tracks[APPLAUSE]
        for output in (LAUGHTER, APPLAUSE):
            rest = smooth_level(voice + others - tracks[output])
            heard = labels[:, output] & (smooth_level(tracks[output]) > rest - MASKED_DB)
            labels[:, output] = ndimage.binary_closing(heard, np.ones(7, bool)) | heard
        return voice[LEAD * FRAME :], others[LEAD * FRAME :], labels[LEAD:]

    def utterance(self, speaker: Sound) -> Sound:
        """A stretch of speech from one pause to another, where the file has pauses."""
        pauses = np.flatnonzero(~speaker.active)
        first = int(self.rng.choice(np.flatnonzero(speaker.active)))
        first = int(max(pauses[(pauses < first) & (pauses > first - 2 * RATE)], default=first))
        stop = first + self.frames(0.5, 4)
        stop = int(min(pauses[(pauses > stop) & (pauses < stop + 2 * RATE)], default=stop))
        stop += self.frames(0.05, 0.5)
        speed = self.rng.choice([1, 1, 0.9, 1.1, 1.25])
        samples = at_speed(speaker.samples[first * FRAME : stop * FRAME], speed)
        source = (np.arange(len(samples) // FRAME) * speed).astype(int)
        return Sound(faded(unit(samples), 0.01, 0.03), speaker.active[first:stop][source])

    def laugh(self) -> Sound:
        length = self.frames(0.6, 3) if self.chance(0.8) else self.frames(3, 8)
        if self.chance(0.1):  # a small audience
            voices = [self.excerpt("solo", length) for _ in range(self.rng.integers(6, 14))]
            return self.swell(self.reverberant(self.layered(voices), 1, 1))
        crowds = [self.excerpt("audience", length) for _ in range(self.rng.choice([1, 1, 2]))]
        if self.chance(0.15):  # with a gasp, or one laugh that stands out
            role = self.one_of({"crowd": 1, "solo": 2})
            crowds.append(self.excerpt(role, len(crowds[0]) // FRAME) * 0.4)
        return self.swell(self.reverberant(self.layered(crowds), 0.4, 1))

    def applause(self) -> Sound:
        length = self.frames(1.5, 7)
        layers = [self.excerpt("clapping", length) for _ in range(self.rng.choice([1, 2]))]
        if self.chance(0.35):  # with shouts
            shouts = self.excerpt(self.one_of({"crowd": 1, "vocal": 1}), len(layers[0]) // FRAME)
            layers.append(self.reverberant(shouts, 1, 1) * self.gain(-14, -3))
        return self.swell(self.reverberant(self.layered(layers), 0.75, 1.5))

    def swell(self, sound: np.ndarray) -> Sound:
        """A crowd's sound as it rises and dies away, with the frames in which it counts."""
        seconds = len(sound) / SAMPLE_RATE
        sound = faded(sound, self.rng.uniform(0.03, 0.3), seconds * self.rng.uniform(0.1, 0.7))
        sound = unit(self.coloured(sound, 5))
        level = smooth_level(sound)
        return Sound(sound, level > level.max() - AUDIBLE_DB)

    def distractor(self) -> np.ndarray:
        role, length = self.one_of(DISTRACTORS), self.frames(0.6, 6)
        if role == "babble":
            layers = [self.excerpt("speech", length) for _ in range(8)]
        else:
            layers = [self.excerpt(role, length) for _ in range(2 if self.chance(0.25) else 1)]
        room = self.reverberant(self.layered(layers), 0.4, 0.5 if role == "actor" else 1)
        return unit(self.coloured(faded(room, 0.05, self.rng.uniform(0.05, 1)), 5))

    def bed(self, length: int) -> np.ndarray:
        hiss = self.coloured(self.rng.standard_normal(length * FRAME, np.float32), 10)
        bed = unit(hiss) * self.gain(-65, -22)
        if self.chance(0.4):
            role = self.one_of({"tune": 2, "noise": 1, "environment": 1})
            bed += np.resize(self.excerpt(role, length), len(bed)) * self.gain(-32, -8)
        return bed

    def recorded(self, sound: np.ndarray) -> np.ndarray:
        """Sometimes a narrow band, an overdriven microphone or a thrifty codec."""
        if self.chance(0.2):
            band = [self.rng.uniform(60, 350), self.rng.uniform(3000, 7000)]
            sound = signal.sosfilt(
                signal.butter(6, band, "band", fs=SAMPLE_RATE, output="sos"), sound
            )
        if self.chance(0.15):
            sound = np.tanh(sound / self.rng.uniform(1, 4))
        sound = sound.astype(np.float32)
        if self.chance(0.15):
            return through_mp3(sound, int(self.rng.choice([16, 24, 32])))
        return sound

    def excerpt(self, role: str, length: int) -> np.ndarray:
        sound = self.pick(role)
        active = np.flatnonzero(sound.active)
        first = self.rng.choice(active[active <= max(active[0], active[-1] - length)])
        samples = sound.samples[first * FRAME : min(first + length, active[-1] + 5) * FRAME]
        return unit(at_speed(samples, self.rng.uniform(0.85, 1.18)))

    def layered(self, sounds: list[np.ndarray]) -> np.ndarray:
        mix = np.zeros(max(map(len, sounds)), np.float32)
        for number, sound in enumerate(sounds):
            add(mix, sound * self.gain(-6, 0), self.frames(0, 0.3) * FRAME if number else 0)
        return mix

    def reverberant(self, sound: np.ndarray, chance: float, wettest: float) -> np.ndarray:
        if not self.chance(chance):
            return sound
        size = int(self.rng.uniform(0.2, 1.4) * SAMPLE_RATE)  # the time to fall by 60 dB
        room = self.rng.standard_normal(size, np.float32) * np.logspace(0, -3, size, dtype="f")
        room *= self.rng.uniform(0.2, 1.5) * wettest / np.linalg.norm(room)
        room[0] = 1
        return signal.fftconvolve(sound, room)[: len(sound)]

    def coloured(self, sound: np.ndarray, spread_db: float) -> np.ndarray:
        size = fft.next_fast_len(len(sound), real=True)
        hertz = fft.rfftfreq(size, 1 / SAMPLE_RATE)
        gains = 10 ** (self.rng.normal(0, spread_db, 7) / 20)
        curve = np.interp(hertz, np.geomspace(100, 8000, 7), gains).astype(np.float32)
        return fft.irfft(fft.rfft(sound, size) * curve, size)[: len(sound)]

    def pick(self, role: str) -> Sound:
        if role in KINDS:
            role = self.one_of({k: share for k, share in KINDS[role].items() if k in self.pool})
        return self.pool[role][self.rng.choice(len(self.pool[role]), p=self.weights[role])]

    def one_of(self, shares: Mapping[str, float]) -> str:
        weights = np.array(list(shares.values()))
        return str(self.rng.choice(list(shares), p=weights / weights.sum()))

    def chance(self, probability: float) -> bool:
        return bool(self.rng.random() < probability)

    def frames(self, shortest: float, longest: float) -> int:
        return round(self.rng.uniform(shortest, longest) * RATE)

    def gain(self, low_db: float, high_db: float) -> float:
        return float(10 ** (self.rng.uniform(low_db, high_db) / 20))
