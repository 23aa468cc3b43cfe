"""Cut stretches of a preview together, with captions. Runs only in the decoder's process."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from pathlib import Path

import av
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from funny.core.intervals import Span
from funny.media import preview as previews
from funny.media.soundtrack import SoundTrack, faded
from funny.media.writers import X264

RATE = 25
BLANK = np.full((360, 640, 3), (43, 37, 64), np.uint8)  # for a recording without a picture


def cut(
    on_progress: Callable[[float], None],
    *,
    preview: str,
    target: str,
    spans: Sequence[Span],
    captions: Sequence[tuple[float, float, str]],
) -> dict[str, int]:
    source = Path(preview)
    with av.open(target, "w", "mp4", options={"movflags": "faststart"}) as file:
        video = file.add_stream("libx264", RATE, X264 | {"crf": "24"})
        video.thread_type = "AUTO"
        video.height, video.width = next(_pictures(source, 0, 1)).shape[:2]
        track, tick = SoundTrack(file), 0
        for start, end in spans:
            count = round((end - start) * RATE)
            for number, picture in enumerate(_pictures(source, start, count)):
                now = start + number / RATE
                said = [text for a, b, text in captions if start < b and a <= now < b + 1]
                if said:
                    picture = _captioned(picture, said[-1])
                frame = av.VideoFrame.from_ndarray(picture, "rgb24")
                frame.pts, frame.time_base = tick + number, Fraction(1, RATE)
                file.mux(video.encode(frame))
            track.add(faded(previews.sound(source, start, start + count / RATE), 0.05, 0.25))
            tick += count
            on_progress(tick / RATE)
        file.mux(video.encode(None))
        track.close()
    return {"frames": tick}


def _pictures(preview: Path, start: float, count: int) -> Iterator[np.ndarray]:
    frames = previews.decoded(preview, "video", max(0, start - 0.1))
    first = next(frames, None) or next(previews.decoded(preview, "video"), None)
    picture, coming = first.to_ndarray(format="rgb24") if first else BLANK, next(frames, None)
    for number in range(count):
        while coming and coming.time <= start + number / RATE:
            picture, coming = coming.to_ndarray(format="rgb24"), next(frames, None)
        yield picture


def _captioned(picture: np.ndarray, text: str) -> np.ndarray:
    image = Image.fromarray(picture)
    caption = _caption(text, *image.size)
    image.paste(caption, (0, image.height - caption.height), caption)
    return np.asarray(image)


@lru_cache(maxsize=1)
def _caption(text: str, width: int, height: int) -> Image.Image:
    size = max(10, round((width * height) ** 0.5 / 22))
    rows = textwrap.wrap(text, max(8, round(1.8 * width / size)), max_lines=4, placeholder=" ...")
    image = Image.new("RGBA", (width, round((len(rows) + 1) * 1.25 * size)))
    style = {"anchor": "ma", "align": "center", "stroke_width": 2, "stroke_fill": "black"}
    font = ImageFont.load_default(size)
    ImageDraw.Draw(image).text((width / 2, 2), "\n".join(rows), "white", font, **style)  # type: ignore[arg-type]
    return image
