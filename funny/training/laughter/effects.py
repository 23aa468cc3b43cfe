"""Plain operations on mono samples, which the mixtures and the generated sounds are built from."""

from typing import Any

import av
import numpy as np
from scipy import ndimage, signal

from funny.laughter.network import RATE
from funny.media.decoded_files import SAMPLE_RATE
from funny.media.levels import level_db

FRAME = SAMPLE_RATE // RATE  # samples
MP3_DELAY = 1105  # samples


def add(track: np.ndarray, sound: np.ndarray, offset: int) -> None:
    """Mix `sound` into `track` from the sample `offset`, as far as it fits."""
    target = track[offset : offset + len(sound)]
    target += sound[: len(target)]


def unit(sound: np.ndarray) -> np.ndarray:
    """At a mean power of one."""
    return sound / (float(np.sqrt(np.mean(sound**2))) + 1e-6)


def at_speed(sound: np.ndarray, speed: float) -> np.ndarray:
    up = round(40 / speed)
    return sound if up == 40 else signal.resample_poly(sound, up, 40)[: int(len(sound) / speed)]


def faded(sound: np.ndarray, rise: float, fall: float) -> np.ndarray:
    time = np.arange(len(sound), dtype=np.float32) / SAMPLE_RATE
    return sound * np.minimum(1, time / float(rise)) * np.minimum(1, time[::-1] / float(fall))


def through_mp3(sound: np.ndarray, kilobits: int) -> np.ndarray:
    encoder: Any = av.CodecContext.create("libmp3lame", "w")
    encoder.sample_rate, encoder.layout, encoder.format = SAMPLE_RATE, "mono", "fltp"
    encoder.bit_rate = int(kilobits) * 1000
    frame = av.AudioFrame.from_ndarray(0.05 * unit(sound)[None], "fltp", "mono")
    frame.sample_rate = SAMPLE_RATE
    decoder: Any = av.CodecContext.create("mp3float", "r")
    packets = [*encoder.encode(frame), *encoder.encode(None)]
    blocks = [
        f.to_ndarray()[0] for packet in packets for f in decoder.decode(av.Packet(bytes(packet)))
    ]
    return np.concatenate(blocks)[MP3_DELAY : MP3_DELAY + len(sound)]


def smooth_level(sound: np.ndarray) -> np.ndarray:
    """Decibels in each frame, over a fifth of a second."""
    power = ndimage.uniform_filter1d(10 ** (level_db(sound, RATE) / 10), 5)
    return 10 * np.log10(np.maximum(power, 1e-10))
