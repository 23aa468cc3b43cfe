"""Writes a sketch's video and subtitles."""

import math
from pathlib import Path

import av
import numpy as np

from .audio import RATE, Samples, count
from .camera import frame
from .scenes import SCENES
from .sketches import Sketch
from .timeline import Timeline

FPS = 15
AUDIO_BIT_RATE = 64_000
AAC = {"aac_coder": "twoloop"}
X264 = {"crf": "25", "tune": "animation", "g": str(4 * FPS), "threads": "1"}


def write_video(path: Path, sketch: Sketch, timeline: Timeline, sound: Samples) -> None:
    with av.open(path, "w", options={"movflags": "+faststart"}) as container:
        video = container.add_stream("libx264", rate=FPS, options=X264)
        video.cctx.width, video.cctx.height = SCENES[sketch.place].size
        video.cctx.pix_fmt = "yuv420p"
        audio = container.add_stream("aac", RATE, AAC, layout="mono")
        audio.cctx.bit_rate = AUDIO_BIT_RATE
        for index in range(math.floor(timeline.duration * FPS)):
            picture = np.asarray(frame(sketch, timeline, index / FPS))
            container.mux(video.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
            first, last = count(index / FPS), count((index + 1) / FPS)
            samples = sound[None, first:last].astype(np.float32)
            chunk = av.AudioFrame.from_ndarray(samples, format="fltp", layout="mono")
            chunk.sample_rate, chunk.pts = RATE, first
            container.mux(audio.encode(chunk))
        container.mux(video.encode(None))
        container.mux(audio.encode(None))


def write_sound(path: Path, sound: Samples) -> None:
    with av.open(path, "w") as container:
        stream = container.add_stream("flac", rate=RATE, layout="mono")
        chunk = av.AudioFrame.from_ndarray(sound[None].astype(np.float32), "fltp", "mono")
        chunk.sample_rate = RATE
        container.mux([*stream.encode(chunk), *stream.encode(None)])


def write_subtitles(path: Path, timeline: Timeline) -> None:
    blocks = [
        f"{number}\n{_stamp(cue.start)} --> {_stamp(cue.end)}\n"
        f"{cue.line.speaker.name}: {cue.line.text}\n"
        for number, cue in enumerate(timeline.cues, 1)
    ]
    path.write_text("\n".join(blocks), encoding="utf-8")


def _stamp(time: float) -> str:
    seconds, milliseconds = divmod(round(time * 1000), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},{milliseconds:03}"
