"""Synthetic scenes with exact labels: speech, then a laugh or something like one, over a bed."""

from typing import Any

import av
import numpy as np
from scipy import fft, ndimage, signal

from funny.laughter.network import PIECE_SECONDS, RATE
from funny.media.decoded_files import SAMPLE_RATE
from funny.media.levels import level_db
from funny.training.laughter.sounds import FRAME, Pool, Sound

FRAMES = PIECE_SECONDS * RATE
LEAD = 3 * RATE  # frames made before the scene starts, so that it can open in mid-laugh
AUDIBLE_DB = 22  # below its own peak, a laugh's tail stops counting
MP3_DELAY = 1105  # samples
MASKED_DB = 20  # below the other sounds, it cannot be heard


class Mixer:
    def __init__(self, pool: Pool, seed: int) -> None:
        self.pool, self.rng = pool, np.random.default_rng(seed)
        # Long files hold more material, but must not drown the variety of the short ones.
        sizes = {role: np.sqrt([s.active.sum() for s in sounds]) for role, sounds in pool.items()}
        self.weights = {role: size / size.sum() for role, size in sizes.items()}

    def scene(self) -> tuple[np.ndarray, np.ndarray]:
        """Samples, and (frames, 2) labels for laughter and speech."""
        voice, others, labels = self.tracks()
        samples = self.recorded(voice + others)
        if self.chance(0.15):  # The detector pads the first and last piece of a file with zeros.
            first, stop = RATE * self.chance(0.6), self.frames(2, PIECE_SECONDS)
            samples[: first * FRAME] = samples[stop * FRAME :] = 0
            labels[:first] = labels[stop:] = False
        return samples, labels

    def stereo_scene(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The middle, the side and the labels. Of the voice, only a little echo is off centre."""
        voice, others, labels = self.tracks()
        echo = self.reverberant(voice, 1, 1) * self.gain(-35, -12)
        return self.recorded(voice + others), echo + others * self.gain(-15, -2), labels

    def tracks(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The voice, everything else, and the labels."""
        length = LEAD + FRAMES
        voice, laughter, other = np.zeros((3, length * FRAME), np.float32)
        labels = np.zeros((length, 2), bool)
        talking, laugh_share = (
            self.chance(0.88),
            self.rng.choice([0, 0.5, 0.8], p=[0.25, 0.4, 0.35]),
        )
        speaker, now = self.pick("speech"), 0
        patient = self.chance(0.6) or not talking  # Otherwise the speaker talks over the laughs.
        while now < length:
            if talking:
                speaker = self.pick("speech") if self.chance(0.3) else speaker
                words = self.utterance(speaker)
                _add(voice, words.samples * self.gain(-5, 3), now * FRAME)
                labels[now : now + len(words.active), 1] |= words.active[: length - now]
                now += len(words.active)
            if self.chance(laugh_share):
                early = self.frames(0, 1.2) if self.chance(0.25) else -self.frames(-0.1, 0.5)
                start, laugh = max(0, now - early), self.laugh()
                _add(laughter, laugh * self.gain(-22, 5), start * FRAME)
                level = _smooth_level(laugh)
                audible = (level > level.max() - AUDIBLE_DB)[: max(0, length - start)]
                labels[start : start + len(audible), 0] |= audible
                waited = self.rng.uniform(0.4, 1.15) if patient else self.rng.uniform(0, 0.6)
                now = max(now, start + int(len(level) * waited))
            elif self.chance(0.5 if talking else 0.9):
                sound = self.distractor()
                _add(other, sound * self.gain(-18, 5), now * FRAME)
                now += int(len(sound) // FRAME * self.rng.uniform(0.3, 1.1)) + 1
            else:
                now += self.frames(0.1, 1.5)
        voice = self.coloured(self.reverberant(voice, 0.4, 0.25), 3)
        other = self.coloured(other + self.bed(length), 3)
        labels[:, 0] &= _smooth_level(laughter) > _smooth_level(voice + other) - MASKED_DB
        labels[:, 0] = ndimage.binary_closing(labels[:, 0], np.ones(7, bool)) | labels[:, 0]
        return voice[LEAD * FRAME :], (other + laughter)[LEAD * FRAME :], labels[LEAD:]

    def utterance(self, speaker: Sound) -> Sound:
        """A stretch of speech from one pause to another, where the file has pauses."""
        pauses = np.flatnonzero(~speaker.active)
        first = int(self.rng.choice(np.flatnonzero(speaker.active)))
        first = int(max(pauses[(pauses < first) & (pauses > first - 2 * RATE)], default=first))
        stop = first + self.frames(0.5, 4)
        stop = int(min(pauses[(pauses > stop) & (pauses < stop + 2 * RATE)], default=stop))
        stop += self.frames(0.05, 0.5)
        speed = self.rng.choice([1, 1, 0.9, 1.1, 1.25])
        samples = _at_speed(speaker.samples[first * FRAME : stop * FRAME], speed)
        source = (np.arange(len(samples) // FRAME) * speed).astype(int)
        return Sound(_faded(_unit(samples), 0.01, 0.03), speaker.active[first:stop][source])

    def laugh(self) -> np.ndarray:
        length = self.frames(0.6, 3) if self.chance(0.8) else self.frames(3, 8)
        if self.chance(0.12):  # a small audience
            voices = [self.excerpt("solo", length) for _ in range(self.rng.integers(4, 10))]
            sound = self.reverberant(self.layered(voices), 1, 1)
        else:
            crowds = [self.excerpt("laughter", length) for _ in range(self.rng.choice([1, 1, 2]))]
            if self.chance(0.1):  # with applause or cheers
                crowds.append(self.excerpt("crowd", len(crowds[0]) // FRAME) * 0.4)
            sound = self.reverberant(self.layered(crowds), 0.4, 1)
        seconds = len(sound) / SAMPLE_RATE
        sound = _faded(sound, self.rng.uniform(0.03, 0.3), seconds * self.rng.uniform(0.1, 0.7))
        return _unit(self.coloured(sound, 5))

    def distractor(self) -> np.ndarray:
        roles = ["crowd", "environment", "vocal", "music", "noise", "babble"]
        role = self.rng.choice(roles, p=[0.28, 0.27, 0.15, 0.2, 0.04, 0.06])
        length = self.frames(0.6, 6)
        if role == "babble":
            sound = self.layered([self.excerpt("speech", length) for _ in range(8)])
        else:
            sound = self.layered([self.excerpt(role, length) for _ in range(1 + self.chance(0.25))])
        sound = _faded(self.reverberant(sound, 0.4, 1), 0.05, self.rng.uniform(0.05, 1))
        return _unit(self.coloured(sound, 5))

    def bed(self, length: int) -> np.ndarray:
        hiss = self.coloured(self.rng.standard_normal(length * FRAME, np.float32), 10)
        bed = _unit(hiss) * self.gain(-65, -22)
        if self.chance(0.4):
            role = self.rng.choice(["music", "music", "noise", "environment"])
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
        return _through_mp3(sound, self.rng.choice([16, 24, 32])) if self.chance(0.15) else sound

    def excerpt(self, role: str, length: int) -> np.ndarray:
        sound = self.pick(role)
        active = np.flatnonzero(sound.active)
        first = self.rng.choice(active[active <= max(active[0], active[-1] - length)])
        samples = sound.samples[first * FRAME : min(first + length, active[-1] + 5) * FRAME]
        return _unit(_at_speed(samples, self.rng.uniform(0.85, 1.18)))

    def layered(self, sounds: list[np.ndarray]) -> np.ndarray:
        mix = np.zeros(max(map(len, sounds)), np.float32)
        for number, sound in enumerate(sounds):
            _add(mix, sound * self.gain(-6, 0), self.frames(0, 0.3) * FRAME if number else 0)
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
        return self.pool[role][self.rng.choice(len(self.pool[role]), p=self.weights[role])]

    def chance(self, probability: float) -> bool:
        return bool(self.rng.random() < probability)

    def frames(self, shortest: float, longest: float) -> int:
        return round(self.rng.uniform(shortest, longest) * RATE)

    def gain(self, low_db: float, high_db: float) -> float:
        return float(10 ** (self.rng.uniform(low_db, high_db) / 20))


def _add(track: np.ndarray, sound: np.ndarray, offset: int) -> None:
    target = track[offset : offset + len(sound)]
    target += sound[: len(target)]


def _unit(sound: np.ndarray) -> np.ndarray:
    return sound / (float(np.sqrt(np.mean(sound**2))) + 1e-6)


def _at_speed(sound: np.ndarray, speed: float) -> np.ndarray:
    up = round(40 / speed)
    return sound if up == 40 else signal.resample_poly(sound, up, 40)[: int(len(sound) / speed)]


def _faded(sound: np.ndarray, rise: float, fall: float) -> np.ndarray:
    time = np.arange(len(sound), dtype=np.float32) / SAMPLE_RATE
    return sound * np.minimum(1, time / float(rise)) * np.minimum(1, time[::-1] / float(fall))


def _through_mp3(sound: np.ndarray, kilobits: int) -> np.ndarray:
    encoder: Any = av.CodecContext.create("libmp3lame", "w")
    encoder.sample_rate, encoder.layout, encoder.format = SAMPLE_RATE, "mono", "fltp"
    encoder.bit_rate = int(kilobits) * 1000
    frame = av.AudioFrame.from_ndarray(0.05 * _unit(sound)[None], "fltp", "mono")
    frame.sample_rate = SAMPLE_RATE
    decoder: Any = av.CodecContext.create("mp3float", "r")
    packets = [*encoder.encode(frame), *encoder.encode(None)]
    blocks = [
        f.to_ndarray()[0] for packet in packets for f in decoder.decode(av.Packet(bytes(packet)))
    ]
    return np.concatenate(blocks)[MP3_DELAY : MP3_DELAY + len(sound)]


def _smooth_level(sound: np.ndarray) -> np.ndarray:
    power = ndimage.uniform_filter1d(10 ** (level_db(sound, RATE) / 10), 5)
    return 10 * np.log10(np.maximum(power, 1e-10))
