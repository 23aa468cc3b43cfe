"""Frames in the shape of a clip: as they are, or at 9:16."""

from fractions import Fraction
from typing import Literal, get_args

import av.filter
from PIL import Image

Shape = Literal[
    "original", "vertical", "cropped"
]  # The last two are 9:16: all of it, or its middle.
SHAPES = get_args(Shape)

BACKGROUND = (43, 37, 64)
TALL, TALL_HD = (720, 1280), (1080, 1920)
# Where the captions end, as a share of the height. Phone apps cover the foot of a tall picture.
WIDE_BOTTOM, TALL_BOTTOM = 0.96, 0.8


class Framer:
    """Gives each frame a new handle, in YUV, so that painting on it spares the original."""

    def __init__(self, first: av.VideoFrame, shape: Shape) -> None:
        self.size = first.width, first.height
        if shape != "original":
            self.size = TALL_HD if min(self.size) >= TALL_HD[0] else TALL
        width, height = self.size
        self.caption_bottom = TALL_BOTTOM if height > width else WIDE_BOTTOM
        steps = [("scale", f"{width}:{height}")]
        if shape == "cropped":
            steps.insert(0, ("crop", "'min(iw,ih*9/16)':'min(ih,iw*16/9)'"))
        elif shape == "vertical":
            steps = [
                (
                    "scale",
                    f"{width}:{height}:force_original_aspect_ratio=decrease:force_divisible_by=2",
                ),
                ("pad", f"{width}:{height}:-1:-1:0x{bytes(BACKGROUND).hex()}"),
            ]
        self.graph = av.filter.Graph()
        source = self.graph.add(
            "buffer",
            video_size=f"{first.width}x{first.height}",
            pix_fmt=first.format.name,
            time_base=str(first.time_base or Fraction(1)),
            colorspace=str(int(first.colorspace)),
            range=str(int(first.color_range)),
        )
        steps += [("setsar", "1"), ("format", "yuv420p")]
        filters = (self.graph.add(name, arguments) for name, arguments in steps)
        self.graph.link_nodes(source, *filters, self.graph.add("buffersink")).configure()

    def framed(self, frame: av.VideoFrame) -> av.VideoFrame:
        self.graph.vpush(frame)
        return self.graph.vpull()


def blank() -> av.VideoFrame:
    """The picture of a recording that has none."""
    return av.VideoFrame.from_image(Image.new("RGB", (640, 360), BACKGROUND)).reformat(
        format="yuv420p"
    )
