"""Captions drawn into YUV frames, word by word. Only the rows under the words are touched."""

from bisect import bisect_right
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from PIL import Image, ImageDraw, ImageFont

# Matplotlib ships DejaVu, which has a free licence and covers Latin, Greek and Cyrillic.
FONT = "mpl-data/fonts/ttf/DejaVuSans-Bold.ttf"
ROW_HEIGHT = 1.25  # times the font's size
ROW_WIDTH = 0.9  # of the picture's
BLACK, WHITE, NO_COLOUR = 16, 235, 128  # in video levels


class Caption(NamedTuple):
    words: list[str]
    starts: list[float]  # when each word is spoken, and appears
    end: float  # of the last word
    until: float  # when it goes, unless the next one comes sooner


class Painter:
    """Paints the frames of one size, for times that run forwards."""

    def __init__(self, captions: Sequence[Caption], width: int, height: int, bottom: float) -> None:
        """`bottom` is where the last row ends, as a share of the height."""
        self.captions, self.width, self.height, self.bottom = captions, width, height, bottom
        size = max(10, round(min((width * height) ** 0.5 / 20, width / 15)))
        self.font = ImageFont.truetype(_font_file(), size)
        self.page: _Page | None = None

    def paint(self, frame: av.VideoFrame, now: float, clip_start: float) -> None:
        """A caption that was spoken before `clip_start` does not linger into the clip."""
        place = bisect_right(self.captions, now, key=lambda caption: caption.starts[0]) - 1
        if place < 0:
            return
        caption = self.captions[place]
        if now >= caption.until or caption.end <= clip_start:
            return
        count = max(1, bisect_right(caption.starts, now))
        if not self.page or self.page.words is not caption.words or self.page.shown > count:
            self.page = _Page(caption.words, self.font, self.width, self.height)
        self.page.show(count)
        top = max(0, round(self.bottom * self.height) - self.page.ink.height) // 2 * 2
        self.page.blend_into(frame, top)


class _Page:
    """One caption. Its words have their places from the start, so none moves as more appear."""

    def __init__(
        self, words: list[str], font: ImageFont.FreeTypeFont, width: int, max_height: int
    ) -> None:
        widest = max(font.getlength(word) for word in words)
        if widest > ROW_WIDTH * width:
            font = font.font_variant(size=max(1, int(font.size * ROW_WIDTH * width / widest)))
        self.words, self.font, self.shown = words, font, 0
        self.outline = max(1, round(font.size / 10))
        rows, step = _rows(words, font, ROW_WIDTH * width), round(ROW_HEIGHT * font.size)
        self.places = [
            (
                (width - font.getlength(" ".join(row))) / 2
                + font.getlength("".join(f"{word} " for word in row[:column])),
                self.outline + number * step,
            )
            for number, row in enumerate(rows)
            for column in range(len(row))
        ]
        size = width, min(max_height, (len(rows) * step + 2 * self.outline) // 2 * 2)
        self.ink, self.cover = Image.new("L", size, BLACK), Image.new("L", size)
        self.layers: list[tuple[tuple[int, int], np.ndarray, np.ndarray]] = []

    def show(self, count: int) -> None:
        if count == self.shown:
            return
        for word, place in zip(
            self.words[self.shown : count], self.places[self.shown :], strict=False
        ):
            ImageDraw.Draw(self.cover).text(place, word, 255, self.font, stroke_width=self.outline)
            ImageDraw.Draw(self.ink).text(place, word, WHITE, self.font)
        self.shown = count
        left, top, right, bottom = self.cover.getbbox() or (0, 0, 2, 2)
        box = left // 2 * 2, top // 2 * 2, right + right % 2, bottom + bottom % 2
        cover = self.cover.crop(box)
        luma = _layer(cover, np.asarray(self.ink.crop(box)))
        chroma = (box[0] // 2, box[1] // 2), *_layer(cover.reduce(2), NO_COLOUR)
        self.layers = [(box[:2], *luma), chroma, chroma]

    def blend_into(self, frame: av.VideoFrame, top: int) -> None:
        frame.make_writable()  # The decoder still needs its own copy.
        for plane, ((x, y), kept, added) in zip(frame.planes, self.layers, strict=True):
            pixels = np.frombuffer(memoryview(plane), np.uint8).reshape(-1, plane.line_size)
            y += top * plane.height // frame.height
            area = pixels[y : y + kept.shape[0], x : x + kept.shape[1]]
            area[:] = (area * kept + added) >> 8


def _font_file() -> Path:
    """Found without importing Matplotlib, which is slow."""
    package = find_spec("matplotlib")
    assert package and package.origin
    return Path(package.origin).parent / FONT


def _layer(cover: Image.Image, ink: np.ndarray | int) -> tuple[np.ndarray, np.ndarray]:
    """How much of each pixel is kept, and what is added to it, in 256ths."""
    opacity = np.asarray(cover, np.uint16) * 256 // 255
    return 256 - opacity, opacity * ink


def _rows(words: Sequence[str], font: ImageFont.FreeTypeFont, width: float) -> list[list[str]]:
    rows: list[list[str]] = []
    for word in words:
        if rows and font.getlength(" ".join([*rows[-1], word])) <= width:
            rows[-1].append(word)
        else:
            rows.append([word])
    return rows
