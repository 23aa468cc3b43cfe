"""The files that decoding leaves in a job's folder, shared by the decoder and its reader."""

import numpy as np

SAMPLE_RATE = 16_000
PREVIEW_SAMPLE_RATE = 44_100
PREVIEW_SIDE = 854  # pixels, the longer side
FRAME_SIDE = 140  # pixels: ten of the vision encoder's patches

AUDIO = "audio.pcm"  # mono, 16 bits
SIDE = "side.pcm"  # half of left minus right, in which a centred voice cancels
FRAMES = "frames.raw"  # one FRAME record per whole second
PREVIEW = "preview.mp4"
STILLS = "stills.mp4"  # beside the preview, one frame a second

# "shown" is false for the seconds before the picture starts.
FRAME = np.dtype([("shown", "?"), ("rgb", "u1", (FRAME_SIDE, FRAME_SIDE, 3))])
