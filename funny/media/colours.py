"""Bring HDR video down to the colours of an ordinary screen. Runs only in the decoder's process."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import av.filter
import numpy as np

from funny.media.decoded_files import PREVIEW_SIDE

# Codes from ITU-T H.273, which FFmpeg uses.
BT709, BT601, BT2020 = 1, 6, 9
PQ, HLG = 16, 18
LIMITED_RANGE = 1

WHITE_NITS = 203  # HDR's reference white, by ITU-R BT.2408
KNEE = 0.7  # of white's light; what is brighter is squeezed into the rest of the range
SCREEN_GAMMA = 2.4
TABLE_SIDE = 33
BT2020_LUMA = (0.2627, 0.678, 0.0593)
BT2020_TO_BT709 = (
    (1.6605, -0.5876, -0.0728),
    (-0.1246, 1.1329, -0.0083),
    (-0.0182, -0.1006, 1.1187),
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
        """FFmpeg's scaler can map the colours too, but takes seconds to begin."""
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
        with TemporaryDirectory() as folder:
            _write_table(table := Path(folder, "colours.cube"), frame.color_trc)
            self.graph.link_nodes(
                self.graph.add("buffer", source),
                self.graph.add("scale", f"w={width}:h={height}:flags=bilinear"),
                self.graph.add("format", "gbrp16"),
                self.graph.add("lut3d", file=str(table)),
                self.graph.add("setparams", "color_primaries=bt709:color_trc=bt709"),
                self.graph.add("scale", "out_color_matrix=bt709:out_range=tv"),
                self.graph.add("format", "yuv420p"),
                self.graph.add("buffersink"),
            ).configure()


def _write_table(file: Path, transfer: int) -> None:
    """In the .cube format, in which red changes fastest."""
    signals = np.indices((TABLE_SIDE,) * 3).reshape(3, -1)[::-1].T / (TABLE_SIDE - 1)
    light = (_light(signals, transfer) @ np.transpose(BT2020_TO_BT709)).clip(0)
    if transfer in (PQ, HLG):
        above = (light - KNEE).clip(0) / (1 - KNEE)
        light = light.clip(max=KNEE) + (1 - KNEE) * above / (1 + above)
    shown = light.clip(max=1) ** (1 / SCREEN_GAMMA)
    np.savetxt(file, shown, "%.4f", header=f"LUT_3D_SIZE {TABLE_SIDE}", comments="")


def _light(signals: np.ndarray, transfer: int) -> np.ndarray:
    """What a screen gives off for rows of RGB, as a share of white. The curves are BT.2100's."""
    if transfer == PQ:
        root = signals ** (1 / 78.84375)
        peak_share = ((root - 0.8359375).clip(0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593018)
        return peak_share * 10_000 / WHITE_NITS
    if transfer == HLG:
        high = (np.exp((signals - 0.55991073) / 0.17883277) + 0.28466892) / 12
        scene = np.where(signals <= 0.5, signals**2 / 3, high)
        return scene * (scene @ BT2020_LUMA)[:, None] ** 0.2 * 1000 / WHITE_NITS
    return signals**SCREEN_GAMMA
