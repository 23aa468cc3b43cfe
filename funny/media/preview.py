"""Read what decoding wrote. The decoder has been through all of it, except a copied video."""

import io
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import av
import numpy as np
from PIL import Image

from funny.core.errors import NotFound
from funny.media import container as media
from funny.media import excerpts
from funny.media.decoded_files import PREVIEW_SAMPLE_RATE, STILLS
from funny.media.writers import Ticker

THUMBNAIL_SIDE = 240


def stills(preview: Path, seconds: Sequence[float]) -> list[Image.Image]:
    """The frame at each whole second. decord is exact on our own constant-rate files only."""
    import torch  # noqa: F401 (decord must be loaded after it)
    from decord import VideoReader

    reader = VideoReader(str(preview.with_name(STILLS)), num_threads=1)
    places = [min(int(second), len(reader) - 1) for second in seconds]
    return [Image.fromarray(frame) for frame in reader.get_batch(places).asnumpy()]


def still(preview: Path | None, second: float) -> Image.Image:
    if not preview or not preview.with_name(STILLS).exists():
        raise NotFound("This clip has no picture.")
    return stills(preview, [max(0, second)])[0]


def thumbnail(preview: Path | None, second: float) -> bytes:
    return jpeg(still(preview, second), THUMBNAIL_SIDE)


def jpeg(image: Image.Image, side: int) -> bytes:
    small, file = image.copy(), io.BytesIO()
    small.thumbnail((side, side))
    small.save(file, "JPEG", quality=82)
    return file.getvalue()


def frames(
    preview: Path, side: int, rate: float | None = None
) -> Iterator[tuple[float, np.ndarray]]:
    """Times and RGB frames no longer than `side`: all of them, or `rate` a second."""
    ticker = Ticker(rate or 1)
    for frame in decoded(preview, "video"):
        if not rate or list(ticker.until(frame.time + 0.002)):
            scale = min(1, side / max(frame.width, frame.height))
            size = (max(2, round(length * scale)) for length in (frame.width, frame.height))
            yield frame.time, frame.reformat(*size, "rgb24", interpolation="AREA").to_ndarray()


def sound(preview: Path, start: float, end: float) -> np.ndarray:
    """(2, samples) at PREVIEW_SAMPLE_RATE, with silence where the preview has none."""
    with media.open_media(str(preview)) as container:
        audio = next(iter(container.streams.audio), None)
        stretch = excerpts.Sound(media.Walk(container, math.inf), audio, start)
        return stretch.read(round((end - start) * PREVIEW_SAMPLE_RATE))


def decoded(preview: Path, kind: str) -> Iterator[Any]:
    """The frames of the "audio" or "video" stream."""
    with av.open(preview) as container:
        for stream in getattr(container.streams, kind):
            yield from container.decode(stream)
