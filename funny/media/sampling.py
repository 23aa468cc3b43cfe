"""One frame for each second: small for the model, and larger as a still for the page."""

from collections.abc import Sequence
from pathlib import Path

import av
import numpy as np
from PIL import Image, ImageOps

from funny.media import writers
from funny.media.colours import StandardRange
from funny.media.decoded_files import FRAME, FRAME_SIDE, FRAMES, NO_FRAME, SECOND, SECONDS

FIRST_FRAME_SLACK = 0.25  # seconds; encoders often start the picture a frame or two late


class Sampler:
    """Takes frames in order, and keeps the one on show at each of `times`.

    The parent reads its files meanwhile. So a second pass adds its frames after those of the first.
    """

    def __init__(
        self,
        folder: Path,
        times: Sequence[float],
        aspect: float,
        standard: StandardRange,
        stills: writers.Encoded | None,
    ) -> None:
        self.times, self.aspect, self.standard, self.stills = times, aspect, standard, stills
        self.frames = (folder / FRAMES).open("ab", buffering=0)
        self.seconds = (folder / SECONDS).open("r+b", buffering=0)
        self.done = 0  # seconds
        self.stored: av.VideoFrame | None = None  # the last one

    @property
    def is_done(self) -> bool:
        return self.done == len(self.times)

    def begin(self, at: float) -> None:
        """The seconds before the first frame have no picture."""
        self._record(NO_FRAME, self._due(at - FIRST_FRAME_SLACK))

    def hold(self, frame: av.VideoFrame, until: float) -> None:
        """A frame is stored once, however long it stays."""
        if not (due := self._due(until)):
            return
        if frame is not self.stored:
            self.frames.write(_model_frame(self.standard(frame), self.aspect))
            self.stored = frame
        self._record(self.frames.tell() // FRAME.itemsize - 1, due)
        if self.stills:
            self.stills.hold(self.standard(frame), self.done)

    def close(self) -> None:
        self.frames.close()
        self.seconds.close()

    def _due(self, until: float) -> Sequence[float]:
        stop = self.done
        while stop < len(self.times) and self.times[stop] < until - 0.001:
            stop += 1
        return self.times[self.done : stop]

    def _record(self, place: int, times: Sequence[float]) -> None:
        self.seconds.write(np.array([(place, time) for time in times], SECOND).tobytes())
        self.done += len(times)


def _model_frame(frame: av.VideoFrame, aspect: float) -> bytes:
    width, height = writers.fitted(frame, aspect, FRAME_SIDE)
    rgb = frame.reformat(
        width, height, "rgb24", interpolation="AREA", src_color_range=frame.color_range
    ).to_ndarray()
    upright = Image.fromarray(np.rot90(rgb, writers.quarter_turns(frame)))
    return ImageOps.pad(upright, (FRAME_SIDE, FRAME_SIDE)).tobytes()
