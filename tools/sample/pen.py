"""Flat shapes in set coordinates, drawn oversized and reduced for smooth edges."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from PIL import ImageDraw, ImageFont

INK = "#33303f"
WHITE = "#fffdf8"

Point = tuple[float, float]


@dataclass(frozen=True)
class Pen:
    canvas: ImageDraw.ImageDraw
    scale: float
    origin: Point = (0, 0)  # pixels

    def at(self, x: float, y: float, scale: float = 1) -> Pen:
        """Return a pen whose origin is this pen's (x, y)."""
        return replace(self, origin=self._pixel((x, y)), scale=self.scale * scale)

    def box(self, x: float, y: float, w: float, h: float, fill: str, radius: float = 0) -> None:
        corners = (*self._pixel((x, y)), *self._pixel((x + w, y + h)))
        self.canvas.rounded_rectangle([round(c) for c in corners], radius * self.scale, fill)

    def oval(self, x: float, y: float, rx: float, ry: float, fill: str) -> None:
        self.canvas.ellipse(self._around(x, y, rx, ry), fill)

    def dot(self, x: float, y: float, radius: float, fill: str) -> None:
        self.oval(x, y, radius, radius, fill)

    def dome(self, x: float, y: float, rx: float, ry: float, fill: str) -> None:
        self.canvas.chord(self._around(x, y, rx, ry), 180, 360, fill)

    def bowl(self, x: float, y: float, rx: float, ry: float, fill: str) -> None:
        self.canvas.chord(self._around(x, y, rx, ry), 0, 180, fill)

    def ring(self, x: float, y: float, radius: float, width: float, fill: str) -> None:
        bounds = self._around(x, y, radius, radius)
        self.canvas.ellipse(bounds, outline=fill, width=round(width * self.scale))

    def shape(self, points: Sequence[Point], fill: str) -> None:
        self.canvas.polygon([self._pixel(point) for point in points], fill)

    def stroke(self, points: Sequence[Point], width: float, fill: str) -> None:
        self.canvas.line([self._pixel(point) for point in points], fill, round(width * self.scale))
        for x, y in points:
            self.dot(x, y, width / 2 - 0.15, fill)

    def text(self, x: float, y: float, words: str, size: float, fill: str) -> None:
        font = _font(round(size * self.scale))
        self.canvas.text(self._pixel((x, y)), words, fill, font, "mm", stroke_width=size // 12)

    def _pixel(self, point: Point) -> Point:
        return self.origin[0] + point[0] * self.scale, self.origin[1] + point[1] * self.scale

    def _around(self, x: float, y: float, rx: float, ry: float) -> list[Point]:
        return [self._pixel((x - rx, y - ry)), self._pixel((x + rx, y + ry))]


@cache
def _font(pixels: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(pixels)
