"""The files that decoding leaves in a job's folder, shared by the decoder and its reader."""

import math

import numpy as np

SAMPLE_RATE = 16_000
PREVIEW_SAMPLE_RATE = 44_100
PREVIEW_SIDE = 854  # pixels, the longer side
FRAME_SIDE = 140  # pixels: ten of the vision encoder's patches

AUDIO = "audio.pcm"  # mono, 16 bits
SIDE = "side.pcm"  # half of left minus right, in which a centred voice cancels
FRAMES = "frames.raw"  # FRAME records
SECONDS = "seconds.raw"  # one SECOND record per whole second
RAW = (AUDIO, SIDE, FRAMES, SECONDS)  # large, and of no use once the models have read them
PREVIEW = "preview.mp4"
STILLS = "stills.mp4"  # beside the preview, one frame a second

FRAME = np.dtype([("rgb", "u1", (FRAME_SIDE, FRAME_SIDE, 3))])
# The place of the second's frame in FRAMES, and the time at which that was taken.
SECOND = np.dtype([("place", "i4"), ("time", "f8")])
NO_FRAME = -1  # the place for a second before the picture starts


def whole_seconds(end: float) -> range:
    return range(math.ceil(end - 0.001))
