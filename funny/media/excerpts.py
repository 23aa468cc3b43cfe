"""Read stretches of a recording without decoding what lies between them."""

import math
from collections.abc import Iterator
from typing import Any

import av
import numpy as np

from funny.media import container as media
from funny.media.decoded_files import PREVIEW_SAMPLE_RATE as RATE

PRIMING_SECONDS = 0.2  # of sound before a stretch; a decoder's first frames are not exact
REORDERING_SECONDS = 0.5  # A frame can be shown this long before the next one in the file.


def pictures(walk: media.Walk, video: Any, start: float, rate: float) -> Iterator[av.VideoFrame]:
    """The frame on show at each tick from `start`. The last one is held without end."""
    shown, tick = None, 0
    for packet in _packets(walk, video, start):
        is_early = (walk.time(packet) or math.inf) < start - REORDERING_SECONDS
        video.cctx.skip_frame = "NONREF" if is_early else "DEFAULT"
        for frame in walk.decode(packet):
            while shown and start + tick / rate < (walk.time(frame) or 0) - 0.001:
                yield shown
                tick += 1
            shown = frame
    while shown:
        yield shown


class Sound:
    """The sound from `start` on, with silence where the recording has none."""

    def __init__(self, walk: media.Walk, audio: Any, start: float) -> None:
        self.blocks = _blocks(walk, audio, start) if audio else iter(())
        self.left_over = np.zeros((2, 0), np.int16)

    def read(self, count: int) -> np.ndarray:
        """(2, count), from -1 to 1."""
        blocks, missing = [self.left_over], count - self.left_over.shape[1]
        while missing > 0:
            blocks.append(next(self.blocks, np.zeros((2, missing), np.int16)))
            missing -= blocks[-1].shape[1]
        samples, self.left_over = np.split(np.concatenate(blocks, axis=1), [count], axis=1)
        return samples / np.float32(32768)


def _blocks(walk: media.Walk, audio: Any, start: float) -> Iterator[np.ndarray]:
    clock, first = media.AudioClock(walk, RATE, "stereo"), round(start * RATE)
    position = None
    for packet in _packets(walk, audio, start - PRIMING_SECONDS):
        for frame in walk.decode(packet):
            if position is None:
                position = clock.samples = min(first, round((walk.time(frame) or 0) * RATE))
            for interleaved in clock.place(frame):
                block = interleaved.reshape(-1, 2).T
                yield block[:, max(0, first - position) :]
                position += block.shape[1]


def _packets(walk: media.Walk, stream: Any, start: float) -> Iterator[Any]:
    """From the last key frame before `start`."""
    walk.container.seek(int((max(0, start) + walk.origin) / stream.time_base), stream=stream)
    return walk.packets([stream])
