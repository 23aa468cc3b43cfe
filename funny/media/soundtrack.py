"""The sound track of an MP4 that is being written."""

from typing import Any

import av
import numpy as np

from funny.media.decoded_files import PREVIEW_SAMPLE_RATE

# The default coder of FFmpeg 9.1 can loop for ever where noise follows silence.
AAC = {"aac_coder": "fast", "aac_pns": "0", "aac_is": "0", "aac_tns": "0"}


class SoundTrack:
    def __init__(self, file: Any) -> None:
        self.file, self.samples = file, 0
        self.stream = file.add_stream("aac", PREVIEW_SAMPLE_RATE, AAC, layout="stereo")
        self.packets: list[Any] = []  # encoded, and not yet written

    def add(self, samples: np.ndarray) -> None:
        """(2, samples), from -1 to 1."""
        if samples.size:
            self.encode(np.ascontiguousarray(samples.clip(-1, 1), np.float32), "fltp")
            self.write()

    def encode(self, block: np.ndarray, sample_format: str) -> None:
        frame = av.AudioFrame.from_ndarray(block, sample_format, "stereo")
        frame.sample_rate, frame.pts = PREVIEW_SAMPLE_RATE, self.samples
        self.samples += frame.samples
        self.packets += self.stream.encode(frame)

    def write(self) -> None:
        self.file.mux(self.packets)
        self.packets.clear()

    def close(self) -> None:
        self.packets += self.stream.encode(None)
        self.write()


def faded(samples: np.ndarray, rise: float, fall: float) -> np.ndarray:
    """With a fade in and a fade out of so many seconds."""
    return samples * fade(range(samples.shape[1]), samples.shape[1], rise, fall)


def fade(places: range, length: int, rise: float, fall: float) -> np.ndarray:
    """The gain at these places of a sound that is `length` samples long."""
    at = np.arange(places.start, places.stop)
    gain = np.minimum(at / rise, (length - 1 - at) / fall) / PREVIEW_SAMPLE_RATE
    return np.minimum(1, gain).astype(np.float32)
