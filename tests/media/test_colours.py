from fractions import Fraction

import av
import numpy as np
import pytest

from funny.core.records import Request
from funny.media import preview
from funny.media.decoded_files import STILLS
from funny.media.recording import Recording, Workspace

COLOURS = np.array([(200, 60, 50), (40, 40, 40), (225, 225, 225), (70, 170, 110)])
BT709_TO_BT2020 = np.array([[0.627, 0.329, 0.043], [0.069, 0.920, 0.011], [0.016, 0.088, 0.896]])
LUMA = {1: (0.2126, 0.7152, 0.0722), 9: (0.2627, 0.678, 0.0593)}  # by matrix


def as_hlg(colours):
    """By ITU-R BT.2100, with white at 203 of 1,000 nits."""
    shown = colours**2.4 @ BT709_TO_BT2020.T * 0.203
    light = shown * (shown @ LUMA[9])[:, None] ** (-0.2 / 1.2)
    high = 0.17883277 * np.log(np.maximum(12 * light - 0.28466892, 1e-9)) + 0.55991073
    return np.where(light <= 1 / 12, np.sqrt(3 * light), high)


def write_bars(path, colours, matrix, transfer, full_range, codec):
    luma = colours @ LUMA[matrix]
    blue, red = ((colours[:, n] - luma) / (2 - 2 * LUMA[matrix][n]) for n in (2, 0))
    black, white, chroma = (0, 255, 255) if full_range else (16, 219, 224)
    planes = [np.tile(np.repeat(black + white * luma, 32), 64)]
    planes += [np.tile(np.repeat(128 + chroma * one, 16), 32) for one in (blue, red)]
    picture = np.concatenate(planes).round().astype(np.uint8).reshape(-1, 128)
    with av.open(path, "w") as file:
        video = file.add_stream(codec, 10, {"crf": "4"}, width=128, height=64)
        encoder = video.cctx
        encoder.colorspace = encoder.color_primaries = matrix
        encoder.color_trc, encoder.color_range = transfer, 2 if full_range else 1
        for number in range(12):
            frame = av.VideoFrame.from_ndarray(picture, "yuv420p")
            frame.pts, frame.time_base = number, Fraction(1, 10)
            file.mux(video.encode(frame))
        file.mux(video.encode(None))
    return path


@pytest.mark.parametrize(
    ("colours", "tags", "slack"),
    [
        (COLOURS / 255, (1, 1, False, "libvpx-vp9"), 5),
        (COLOURS / 255, (1, 1, True, "libvpx-vp9"), 5),
        (COLOURS / 255, (1, 1, True, "libx264"), 5),
        (as_hlg(COLOURS / 255), (9, 18, False, "libx264"), 12),
    ],
    ids=["bt709", "full range", "full range h264", "hlg"],
)
def test_the_frames_and_the_preview_keep_the_colours(tmp_path, colours, tags, slack):
    file = write_bars(tmp_path / "a.mp4", colours, *tags)
    with Recording(Request(file), Workspace(tmp_path, preview=True, may_copy=True)) as recording:
        recording.wait_for_picture()
    still = next(preview.decoded(tmp_path / STILLS, "video"))
    pictures = {
        "model": recording.frames(0, 0)[0],
        "preview": next(preview.frames(recording.preview, 128))[1],
        "still": av.VideoFrame.from_ndarray(still.to_ndarray(), "yuv420p").to_ndarray(
            format="rgb24"
        ),
    }  # The still is read without its tags, as decord does.
    for name, picture in pictures.items():
        bars = picture[len(picture) // 2, (np.arange(4) * 2 + 1) * picture.shape[1] // 8]
        assert np.abs(bars - COLOURS).max() <= slack, (name, bars)
    shown = next(preview.decoded(recording.preview, "video"))
    assert (shown.color_range, shown.color_trc, shown.color_primaries) == (1, 1, 1)
