"""Cut stretches of a recording together, with captions. Runs only in the decoder's process."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import chain, repeat
from typing import Any

import av

from funny.core.errors import BadInput
from funny.core.intervals import Span
from funny.media import container as media
from funny.media import excerpts, framing, writers
from funny.media.captions import Caption, Painter
from funny.media.decoded_files import PREVIEW_SAMPLE_RATE
from funny.media.framing import Framer, Shape
from funny.media.soundtrack import SoundTrack, fade

# The quickest preset, but with deblocking: without it, dark scenes show squares.
X264 = {"preset": "ultrafast", "crf": "24", "x264-params": "deblock=0,0"}
STILL_RATE = Fraction(25)  # frames a second, for a recording without a picture
STEP_FRAMES = 50  # of picture, and then their sound, so that the two lie close in the file
FADE_IN_SECONDS, FADE_OUT_SECONDS = 0.05, 0.25
COLOUR_TAGS = ("colorspace", "color_range", "color_primaries", "color_trc")


def can_cut(path: str) -> dict[str, bool]:
    """Whether the file is as plain as a preview: upright H.264, with no choice of sound."""
    with media.open_media(path) as container:
        sounds = len(media.audio_streams(container))
    return {"can_cut": sounds <= 1 and writers.can_copy(path)}


def cut(
    on_progress: Callable[[float], None],
    *,
    source: str,
    outputs: Mapping[str, Sequence[Span]],
    shape: Shape | None,
    captions: Sequence[Any],
) -> dict[str, float]:
    """`outputs` has the spans of each file to write. Without a `shape`, they get sound alone."""
    seconds = 0.0
    with media.open_media(source) as seen, media.open_media(source) as heard:
        walk, audio = media.Walk(heard, math.inf), next(iter(media.audio_streams(heard)), None)
        if not shape and not audio:
            raise BadInput("This recording has no sound.")
        picture = _Picture(seen, shape, [Caption(*c) for c in captions]) if shape else None
        for target, spans in outputs.items():
            for step in _write(target, spans, picture, walk, audio):
                on_progress(seconds := seconds + step)
    return {"seconds": seconds}


class _Picture:
    """The recording's frames, in the clip's shape and with its captions."""

    def __init__(self, container: Any, shape: Shape, captions: Sequence[Caption]) -> None:
        self.walk = media.Walk(container, math.inf)
        self.video: Any = media.picture_stream(container)
        self.rate = STILL_RATE
        if self.video:
            self.video.cctx.thread_type, self.video.cctx.thread_count = "AUTO", writers.THREADS
            self.rate = _output_rate(self.video.guessed_rate)
        self.shape, self.captions = shape, captions
        self.framer: Framer | None = None

    def frames(self, start: float) -> Iterator[av.VideoFrame]:
        """One for each tick from `start`, without end."""
        rate = float(self.rate)
        found = excerpts.pictures(self.walk, self.video, start, rate) if self.video else ()
        for tick, frame in enumerate(chain(found, repeat(framing.blank()))):
            if not self.framer:
                self.framer = Framer(frame, self.shape)
                self.painter = Painter(self.captions, *self.framer.size, self.framer.caption_bottom)
            framed = self.framer.framed(frame)
            self.painter.paint(framed, start + tick / rate, start)
            yield framed


def _write(
    target: str, spans: Sequence[Span], picture: _Picture | None, walk: media.Walk, audio: Any
) -> Iterator[float]:
    """Yields the seconds that each step has added."""
    rate = picture.rate if picture else STILL_RATE
    with av.open(target, "w", "mp4", options={"movflags": "faststart"}) as file:
        video = _Video(file, rate) if picture else None
        track, ticks = SoundTrack(file), 0
        for start, end in spans:
            count = max(1, int((end - start) * rate))
            frames = picture.frames(start) if picture else iter(())
            sound, first = excerpts.Sound(walk, audio, start), track.samples
            length = round((ticks + count) / rate * PREVIEW_SAMPLE_RATE) - first
            for done in range(0, count, STEP_FRAMES):
                step = min(STEP_FRAMES, count - done)
                for tick in range(ticks, ticks + step):
                    if video:
                        video.add(next(frames), tick)
                ticks += step
                samples = sound.read(round(ticks / rate * PREVIEW_SAMPLE_RATE) - track.samples)
                places = range(track.samples - first, track.samples - first + samples.shape[1])
                track.add(samples * fade(places, length, FADE_IN_SECONDS, FADE_OUT_SECONDS))
                yield float(step / rate)
        if video:
            video.close()
        track.close()


class _Video:
    """The video track of a clip. Its size and colours are those of its first frame."""

    def __init__(self, file: Any, rate: Fraction) -> None:
        self.file, self.time_base = file, 1 / rate
        self.stream = file.add_stream("libx264", rate, X264)
        self.stream.cctx.thread_type = "AUTO"

    def add(self, frame: av.VideoFrame, tick: int) -> None:
        if tick == 0:
            self.stream.cctx.width, self.stream.cctx.height = frame.width, frame.height
            for tag in COLOUR_TAGS:
                setattr(self.stream.cctx, tag, getattr(frame, tag))
        frame.pts, frame.time_base = tick, self.time_base
        frame.pict_type = av.video.frame.PictureType.NONE
        self.file.mux(self.stream.encode(frame))

    def close(self) -> None:
        self.file.mux(self.stream.encode(None))


def _output_rate(guessed: av.AVRational | None) -> Fraction:
    """The source's own, or an even share of it, so that motion stays smooth."""
    source = Fraction(guessed.numerator, guessed.denominator) if guessed else STILL_RATE
    rate = source / math.ceil(source / writers.MAX_RATE)
    return rate if rate >= writers.MIN_RATE else STILL_RATE
