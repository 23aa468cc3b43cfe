"""Bring HDR video down to the colours of an ordinary screen. Runs only in the decoder's process."""

from typing import Any

import av

from funny.media.decoded_files import PREVIEW_SIDE

# Codes from ITU-T H.273, which FFmpeg uses.
BT709, BT601, BT2020 = 1, 6, 9
PQ, HLG = 16, 18
LIMITED_RANGE = 1

# HDR's reference white becomes white. The "perceptual" intent leaves the whole picture dim.
_TO_STANDARD = (
    "out_color_matrix=bt709:out_primaries=bt709:out_transfer=bt709:out_range=tv"
    ":intent=relative_colorimetric"
)


def is_hdr(frame: av.VideoFrame) -> bool:
    return frame.color_trc in (PQ, HLG) or frame.color_primaries == BT2020


def tag(encoder: Any, *, bt601: bool) -> None:
    """Without tags, a player guesses the colours from the size of the picture."""
    encoder.colorspace, encoder.color_range = BT601 if bt601 else BT709, LIMITED_RANGE
    encoder.color_primaries = encoder.color_trc = BT709


class StandardRange:
    """Gives an HDR frame in BT.709, no larger than a preview, and any other frame as it is."""

    def __init__(self) -> None:
        self.source = ""  # the kind of frame that `graph` takes
        self.last: tuple[av.VideoFrame, av.VideoFrame] | None = None

    def __call__(self, frame: av.VideoFrame) -> av.VideoFrame:
        if not is_hdr(frame):
            return frame
        if not self.last or self.last[0] is not frame:
            self._prepare(frame)
            self.graph.vpush(frame)
            self.last = frame, self.graph.vpull()
        return self.last[1]

    def _prepare(self, frame: av.VideoFrame) -> None:
        """A graph takes seconds to work out its table of colours, so it is kept."""
        source = (
            f"video_size={frame.width}x{frame.height}:pix_fmt={frame.format.name}"
            f":time_base={frame.time_base}:colorspace={frame.colorspace}:range={frame.color_range}"
        )
        if source == self.source:
            return
        scale = min(1, PREVIEW_SIDE / max(frame.width, frame.height))
        width, height = (
            max(2, round(side * scale / 2) * 2) for side in (frame.width, frame.height)
        )
        self.source, self.graph = source, av.filter.Graph()
        self.graph.threads = 2  # Each thread's stack counts towards the decoder's memory limit.
        self.graph.link_nodes(
            self.graph.add("buffer", source),
            self.graph.add("scale", f"w={width}:h={height}:{_TO_STANDARD}"),
            self.graph.add("format", "yuv420p"),
            self.graph.add("buffersink"),
        ).configure()
