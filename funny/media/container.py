"""Open a file and walk its streams. A user's own file is opened only in the decoder's process."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition

from funny.core.errors import BadInput, LimitExceeded

# Playlists and scripts (hls, concat, dash) are left out: they would read other files.
FORMATS = (
    "mov,matroska,mpegts,mpeg,avi,flv,asf,mxf,dv,gif,ogg,mp3,wav,w64,flac,aac,ac3,eac3,aiff,"
    "amr,caf,au,wv"
)
TEXT_CODECS = {"ass", "ssa", "srt", "subrip", "webvtt", "mov_text", "text"}
MAX_GAP_SECONDS = 0.1  # timestamps may wander this far before the gap is filled with silence
# Before version 19, which does this by itself, av refuses a file whose tags are not UTF-8.
ANY_METADATA: dict[str, Any] = (
    {"metadata_errors": "surrogateescape"} if int(av.__version__.split(".")[0]) < 19 else {}
)


def open_media(path: str) -> InputContainer:
    options = {"format_whitelist": FORMATS, "protocol_whitelist": "file"}
    try:
        return av.open(f"file:{path}", container_options=options, **ANY_METADATA)
    except av.FFmpegError:
        raise BadInput(
            "This is not a video or audio file that can be read, or its index was cut off."
        ) from None


def picture_stream(container: InputContainer) -> av.VideoStream | None:
    """The first moving picture; cover art is not one."""
    streams = container.streams.video
    moving = (s for s in streams if not s.disposition & Disposition.attached_pic)
    return next((stream for stream in moving if stream.cctx), None)


def audio_streams(container: InputContainer) -> list[Any]:
    return [stream for stream in container.streams.audio if stream.cctx]


def text_streams(container: InputContainer) -> list[Any]:
    streams = container.streams.subtitles
    return [s for s in streams if s.cctx and s.cctx.name in TEXT_CODECS]


def check_length(seconds: float, max_minutes: float) -> None:
    if seconds > max_minutes * 60 + 1:
        raise LimitExceeded(f"This recording is longer than the limit of {max_minutes:g} minutes.")


class Walk:
    """Packets and frames in file order, on a clock that starts at 0, going on past damage."""

    def __init__(self, container: InputContainer, max_minutes: float) -> None:
        self.container = container
        self.max_minutes = max_minutes
        self.origin = (container.start_time or 0) / av.time_base
        self.damaged = False

    def packets(self, streams: Sequence[Any]) -> Iterator[Any]:
        try:
            yield from self.container.demux([stream for stream in streams if stream])
        except av.FFmpegError, IndexError:  # IndexError: a stream that appears midway
            self.damaged = True

    def decode(self, packet: Any) -> list[Any]:
        with suppress(av.FFmpegError):
            return list(packet.decode())
        self.damaged = True
        return []

    def time(self, item: Any) -> float | None:
        """When a packet or frame starts. A header can lie, so the limit is checked here too."""
        if item.pts is None:
            return None
        seconds = item.pts * float(item.time_base) - self.origin
        check_length(seconds, self.max_minutes)
        return seconds


class AudioClock:
    """Resamples frames to 16 bits and fills gaps, so that sample n is at n / rate seconds."""

    def __init__(self, walk: Walk, rate: int, layout: str) -> None:
        self.walk, self.rate, self.layout = walk, rate, layout
        self.channels = av.AudioLayout(layout).nb_channels
        self.samples = 0
        self.source: tuple[str, str, int] | None = None

    def place(self, frame: av.AudioFrame) -> Iterator[np.ndarray]:
        """Interleaved blocks of shape (1, samples * channels)."""
        start = self.walk.time(frame)
        missing = 0 if start is None else round(start * self.rate) - self.samples
        if missing > (MAX_GAP_SECONDS * self.rate if self.source else 0):
            for done in range(0, missing, self.rate):
                yield np.zeros((1, min(self.rate, missing - done) * self.channels), np.int16)
            self.samples += missing
        source = (frame.format.name, frame.layout.name, frame.sample_rate)
        if source != self.source:  # Broadcasts switch between stereo and 5.1.
            self.source, self.resampler = source, av.AudioResampler("s16", self.layout, self.rate)
        frame.pts = None
        for block in self.resampler.resample(frame):
            self.samples += block.samples
            yield block.to_ndarray()
        check_length(self.samples / self.rate, self.walk.max_minutes)
