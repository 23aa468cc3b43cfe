"""The decoder's second pass: one frame a second for the model, and the videos for the page."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np
from PIL import Image, ImageOps

from funny.media import container as media
from funny.media import writers
from funny.media.colours import StandardRange
from funny.media.decoded_files import (
    FRAME,
    FRAME_SIDE,
    FRAMES,
    PREVIEW,
    PREVIEW_SAMPLE_RATE,
    STILLS,
)
from funny.media.writers import Copied, Encoded, Preview, Ticker

FIRST_FRAME_SLACK = 0.25  # seconds; encoders often start the picture a frame or two late

OnProgress = Callable[[float], None]


def extract_picture(on_progress: OnProgress, *, may_copy: bool, **options: Any) -> dict[str, Any]:
    """A track that turns out to be unsound is encoded after all."""
    (Path(options["folder"]) / FRAMES).write_bytes(b"")
    with suppress(av.FFmpegError):
        if (
            may_copy
            and writers.can_copy(options["path"])
            and not _pass(on_progress, True, **options)
        ):
            return {"damaged": False}
    return {"damaged": _pass(on_progress, False, **options)}


def _pass(
    on_progress: OnProgress,
    copy: bool,
    *,
    path: str,
    folder: str,
    audio_index: int | None,
    picture_end: float,
    with_preview: bool,
    max_minutes: float,
) -> bool:
    """Whether the file is damaged."""
    with ExitStack() as stack:
        container = stack.enter_context(media.open_media(path))
        frames = stack.enter_context((Path(folder) / FRAMES).open("r+b", buffering=0))
        video: Any = media.picture_stream(container) if picture_end else None
        audio = container.streams[audio_index] if with_preview and audio_index is not None else None
        walk, seconds, stills = media.Walk(container, max_minutes), Ticker(1), None
        preview = (
            Preview(Path(folder) / PREVIEW, walk, video, audio, copy) if with_preview else None
        )
        if video:
            video.thread_type, video.codec_context.thread_count = "AUTO", writers.THREADS
        encoded = preview.video if preview and isinstance(preview.video, Encoded) else None
        if video and preview:
            file = stack.enter_context(av.open(Path(folder) / STILLS, "w"))
            stills = Encoded(file, video, Fraction(1), bt601=True)  # decord reads no tags.
        standard = StandardRange()

        def hold(frame: av.VideoFrame, until: float) -> None:
            for _ in seconds.until(until):
                frames.write(_model_frame(standard(frame), writers.pixel_aspect(video)))
            for track in filter(None, (stills, encoded)):
                track.hold(standard(frame), until)

        shown, now = None, 0.0
        for packet in walk.packets([video, audio]):
            if packet.stream is video and not encoded:  # Only an encoded preview needs every frame.
                video.codec_context.skip_frame = "DEFAULT" if _is_needed(packet, walk) else "NONREF"
            for frame in walk.decode(packet):
                if isinstance(frame, av.VideoFrame):
                    now = max(now, walk.time(frame) or 0)
                    if shown:
                        hold(shown, now)
                    else:
                        for _ in seconds.until(now - FIRST_FRAME_SLACK):
                            frames.write(bytes(FRAME.itemsize))
                    shown = frame
                elif preview:
                    preview.add_sound(frame)
            if preview and isinstance(preview.video, Copied) and packet.stream is video:
                preview.video.add(packet)
            # Past the end of the picture, only the sound shows that decoding goes on.
            heard = preview.sound.samples / PREVIEW_SAMPLE_RATE if preview and preview.sound else 0
            on_progress(max(now, heard) if now >= picture_end - 1 else now)
        if shown:
            hold(shown, picture_end)
        if stills:
            stills.close()
        if preview:
            preview.close()
        return walk.damaged or bool(video and not shown)


def _is_needed(packet: Any, walk: media.Walk) -> bool:
    """Whether it may be on show at a whole second. In H.264, others matter only as references."""
    start = walk.time(packet)
    if start is None or not packet.duration or packet.stream.name != "h264":
        return True
    return (0.002 - start) % 1 < 2 * packet.duration * packet.time_base


def _model_frame(frame: av.VideoFrame, aspect: float) -> bytes:
    width, height = writers.fitted(frame, aspect, FRAME_SIDE)
    rgb = frame.reformat(
        width, height, "rgb24", interpolation="AREA", src_color_range=frame.color_range
    ).to_ndarray()
    upright = Image.fromarray(np.rot90(rgb, writers.quarter_turns(frame)))
    return b"\1" + ImageOps.pad(upright, (FRAME_SIDE, FRAME_SIDE)).tobytes()
