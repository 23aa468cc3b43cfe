"""The two videos that decoding writes: a preview for the browser, and one still a second."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal

import av
import numpy as np
from av.bitstream import BitStreamFilterContext
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from funny.media import colours
from funny.media import container as media
from funny.media.decoded_files import PREVIEW_SAMPLE_RATE, PREVIEW_SIDE
from funny.media.soundtrack import SoundTrack

MIN_RATE = 10  # a lower average usually hides bursts of frames
MAX_RATE = 30
THREADS = 2
X264 = {"preset": "ultrafast", "crf": "27", "x264-params": "cabac=1:deblock=0,0"}
# What every browser plays, and a classroom's network carries.
COPIED_PROFILES = ("Constrained Baseline", "Baseline", "Main", "High")
COPIED_PIXELS, COPIED_BIT_RATE = 1920 * 1088, 10_000_000


class Ticker:
    """Samples a stream of frames at a constant rate: at each tick, the frame on show."""

    def __init__(self, rate: float) -> None:
        self.rate, self.ticks = rate, 0

    def until(self, seconds: float) -> Iterator[int]:
        while self.ticks / self.rate < seconds - 0.001:
            self.ticks += 1
            yield self.ticks - 1


class Encoded:
    """A video track of our own making: constant-rate H.264, upright, with square pixels.

    It has limited range, and keeps a BT.709 source's matrix unless `bt601` is asked for.
    """

    def __init__(
        self, file: Any, source: Any, rate: Fraction | None = None, *, bt601: bool = False
    ) -> None:
        guessed = source.guessed_rate or 0
        rate = Fraction(rate or (guessed if MIN_RATE <= guessed <= MAX_RATE else MAX_RATE))
        self.file, self.ticker, self.aspect = file, Ticker(float(rate)), pixel_aspect(source)
        self.scaler, self.bt601 = VideoReformatter(), bt601
        self.stream = file.add_stream("libx264", rate, X264 | {"g": str(max(8, round(2 * rate)))})
        self.stream.cctx.thread_count = THREADS if rate > 1 else 1

    @property
    def has_begun(self) -> bool:
        return self.ticker.ticks > 0

    def hold(self, frame: av.VideoFrame, until: float) -> None:
        if not self.has_begun:  # Rotation is known only from a frame.
            self.stream.cctx.width, self.stream.cctx.height = _turned(
                frame, *fitted(frame, self.aspect, PREVIEW_SIDE)
            )
            self.bt601 |= frame.colorspace != colours.BT709
            colours.tag(self.stream.cctx, bt601=self.bt601)
        scaled = None
        for tick in self.ticker.until(until):
            scaled = scaled or self._upright(frame)
            scaled.pts, scaled.time_base = tick, 1 / self.stream.cctx.framerate
            scaled.pict_type = av.video.frame.PictureType.NONE
            self.file.mux(self.stream.encode(scaled))

    def close(self) -> None:
        self.file.mux(self.stream.encode(None))

    def _upright(self, frame: av.VideoFrame) -> av.VideoFrame:
        width, height = _turned(frame, self.stream.cctx.width, self.stream.cctx.height)
        scaled = self.scaler.reformat(
            frame,
            width,
            height,
            "yuv420p",
            dst_colorspace=Colorspace.ITU601 if self.bt601 else Colorspace.ITU709,
            src_color_range=frame.color_range,
            dst_color_range=ColorRange.MPEG,
        )
        if not (turns := quarter_turns(frame)):
            # A copy, since the frame may go to another track with other timestamps.
            return (
                av.VideoFrame.from_ndarray(scaled.to_ndarray(), "yuv420p")
                if scaled is frame
                else scaled
            )
        luma, chroma = np.split(scaled.to_ndarray().ravel(), [width * height])
        planes = [luma.reshape(height, width), *chroma.reshape(2, height // 2, width // 2)]
        flat = np.concatenate([np.rot90(plane, turns).ravel() for plane in planes])
        return av.VideoFrame.from_ndarray(flat.reshape(-1, self.stream.cctx.width), "yuv420p")


class Copied:
    """The file's own video track, without the side messages in which devices sign their work."""

    has_begun = True

    def __init__(self, file: Any, source: Any) -> None:
        self.file, self.stream = file, file.add_stream_from_template(source)
        self.filter = BitStreamFilterContext("filter_units=remove_types=6", source, self.stream)

    def add(self, packet: Any) -> None:
        for kept in self.filter.filter(packet) if packet.size else ():
            kept.stream = self.stream
            self.file.mux(kept)

    def close(self) -> None:
        pass


def stills(file: Any, source: Any) -> Encoded:
    """One frame a second. decord reads no tags, and takes every video for BT.601."""
    return Encoded(file, source, Fraction(1), bt601=True)


Picture = Literal["encoded", "copied", "stills"]
_TRACKS: dict[Picture, Callable[[Any, Any], Encoded | Copied]] = {
    "encoded": Encoded,
    "copied": Copied,
    "stills": stills,
}


class EncodedSound:
    def __init__(self, file: Any, _source: Any, walk: media.Walk) -> None:
        self.walk, self.track = walk, SoundTrack(file)
        self.clock = media.AudioClock(walk, PREVIEW_SAMPLE_RATE, "stereo")

    def add(self, packet: Any) -> None:
        for frame in self.walk.decode(packet):
            for block in self.clock.place(frame):
                self.track.encode(block, "s16")

    def write(self) -> None:
        self.track.write()

    def close(self) -> None:
        self.track.close()


class CopiedSound:
    """The file's own AAC, all of which the first pass has decoded without a fault."""

    def __init__(self, file: Any, source: Any, _walk: media.Walk) -> None:
        self.file, self.stream = file, file.add_stream_from_template(source)
        self.packets: list[Any] = []

    def add(self, packet: Any) -> None:
        if packet.size:
            packet.stream = self.stream
            self.packets.append(packet)

    def write(self) -> None:
        self.file.mux(self.packets)
        self.packets.clear()

    def close(self) -> None:
        self.write()


@dataclass(frozen=True)
class Recipe:
    """How a preview's two tracks are made."""

    picture: Picture
    copies_sound: bool = False


class Preview:
    """H.264 and AAC, with none of the file's metadata."""

    def __init__(
        self, path: Path, walk: media.Walk, video: Any, audio: Any, recipe: Recipe
    ) -> None:
        self.file = av.open(path, "w", options={"movflags": "faststart"})
        self.video = _TRACKS[recipe.picture](self.file, video) if video else None
        kind = CopiedSound if recipe.copies_sound else EncodedSound
        self.sound = kind(self.file, audio, walk) if audio else None

    def add_sound(self, packet: Any) -> None:
        assert self.sound
        self.sound.add(packet)
        if not self.video or self.video.has_begun:  # Before that, its size is not known.
            self.sound.write()

    def close(self) -> None:
        if self.video:
            self.video.close()
        if self.sound:
            self.sound.close()
        self.file.close()


def can_copy(path: str) -> bool:
    """Whether a browser can play the video track as it is, in step with the sound."""
    with media.open_media(path) as container:
        video: Any = media.picture_stream(container)
        if not video or not (
            "mp4" in container.format.name
            and (video.name, video.cctx.pix_fmt) == ("h264", "yuv420p")
            and video.cctx.profile in COPIED_PROFILES
            and video.cctx.width * video.cctx.height <= COPIED_PIXELS
            and 0 < (video.cctx.bit_rate or 0) <= COPIED_BIT_RATE
            and pixel_aspect(video) == 1
            and not container.start_time
        ):
            return False
        packet = next(container.demux(video))
        first = [*packet.decode(), *video.decode(None)] if packet.pts == 0 else []
        return bool(first) and not (
            first[0].rotation or first[0].interlaced_frame or colours.is_hdr(first[0])
        )


def pixel_aspect(video: Any) -> float:
    return float(video.sample_aspect_ratio or video.cctx.sample_aspect_ratio or 1)


def fitted(frame: av.VideoFrame, aspect: float, side: int) -> tuple[int, int]:
    """Even dimensions with square pixels, no longer than `side`."""
    width = frame.width * aspect
    scale = min(1, side / max(width, frame.height))
    return max(2, round(width * scale / 2) * 2), max(2, round(frame.height * scale / 2) * 2)


def quarter_turns(frame: av.VideoFrame) -> int:
    return round(frame.rotation / 90) % 4


def _turned(frame: av.VideoFrame, width: int, height: int) -> tuple[int, int]:
    return (height, width) if quarter_turns(frame) % 2 else (width, height)
