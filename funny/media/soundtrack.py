"""The sound track of an MP4 that is being written."""

from typing import Any

import av
import numpy as np

from funny.media.decoded_files import PREVIEW_SAMPLE_RATE


class SoundTrack:
    def __init__(self, file: Any) -> None:
        self.file, self.samples = file, 0
        options = {"aac_coder": "fast"}
        self.stream = file.add_stream("aac", PREVIEW_SAMPLE_RATE, options, layout="stereo")

    def add(self, samples: np.ndarray) -> None:
        """(2, samples), from -1 to 1."""
        if samples.size:
            block = np.ascontiguousarray(samples.clip(-1, 1), np.float32)
            frame = av.AudioFrame.from_ndarray(block, "fltp", "stereo")
            frame.sample_rate, frame.pts = PREVIEW_SAMPLE_RATE, self.samples
            self.samples += frame.samples
            self.file.mux(self.stream.encode(frame))

    def close(self) -> None:
        self.file.mux(self.stream.encode(None))


def faded(samples: np.ndarray, rise: float, fall: float) -> np.ndarray:
    """With a fade in and a fade out of so many seconds."""
    time = np.arange(samples.shape[1], dtype=np.float32) / PREVIEW_SAMPLE_RATE
    return samples * np.minimum(1, np.minimum(time / rise, time[::-1] / fall))
