"""720p test clips, put together from the data folder's real sound and pictures."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import cycle
from pathlib import Path

import av

from funny.core.settings import settings
from funny.media import preview
from funny.media.recording import make_preview, temporary_workspace
from funny.media.soundtrack import SoundTrack

SECONDS, RATE = 60, 25
# A recording and where its minute starts.
SOUNDS = {
    "sitcom": ("seinfeld.opus", 60),
    "sketch": ("snl-1.opus", 30),
    "lecture": ("lecture.webm", 60),
}


def minute(data: Path, kind: str) -> Path:
    """Kept in the cache, since encoding it takes longer than analysing it."""
    target = _cached(f"{kind}.mp4")
    if target.exists():
        return target
    name, start = SOUNDS[kind]
    with temporary_workspace() as workspace, av.open(part := _cached("part.mp4"), "w") as file:
        source = make_preview(data / "recordings" / name, workspace).preview or Path()
        video = file.add_stream("libx264", RATE, {"preset": "veryfast", "crf": "21"})
        video.width, video.height = 1280, 720
        track = SoundTrack(file)
        for number, frame in zip(range(SECONDS * RATE), _pictures(data), strict=False):
            scaled = frame.reformat(1280, 720, "yuv420p")
            scaled.pts, scaled.time_base = number, Fraction(1, RATE)
            scaled.pict_type = av.video.frame.PictureType.NONE
            file.mux(video.encode(scaled))
        file.mux(video.encode(None))
        track.add(preview.sound(source, start, start + SECONDS))
        track.close()
    return part.rename(target)


def repeated(clip: Path, minutes: int, target: Path) -> Path:
    """Each repeat comes a frame later, so that few of its features are found in the store."""
    with av.open(target, "w") as file:
        with av.open(clip) as source:
            streams = [file.add_stream_from_template(stream) for stream in source.streams]
        for number in range(minutes):
            with av.open(clip) as source:
                for packet in source.demux():
                    shift = round(number * (SECONDS + 1 / RATE) / packet.time_base)
                    is_video, length = packet.stream.type == "video", SECONDS / packet.time_base
                    if packet.dts is not None and (is_video or 0 <= packet.dts < length):
                        packet.pts, packet.dts = (packet.pts or 0) + shift, packet.dts + shift
                        packet.stream = streams[packet.stream.index]
                        file.mux(packet)
    return target


def _pictures(data: Path) -> Iterator[av.VideoFrame]:
    for talk in cycle(sorted((data / "talks").glob("*.mp4"))):
        with av.open(talk) as container:
            yield from container.decode(video=0)


def _cached(name: str) -> Path:
    (folder := settings().cache_dir / "benchmarks").mkdir(parents=True, exist_ok=True)
    return folder / name
