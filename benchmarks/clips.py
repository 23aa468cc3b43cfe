"""Test clips, put together from the data folder's real sound and pictures."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import cycle
from pathlib import Path
from typing import Any

import av
import numpy as np

from funny.core.settings import settings
from funny.media import colours, preview
from funny.media.recording import make_preview, temporary_workspace
from funny.media.soundtrack import SoundTrack

SECONDS, RATE = 60, 25
# A recording and where its minute starts.
SOUNDS = {
    "sitcom": ("seinfeld.opus", 60),
    "sketch": ("snl-1.opus", 30),
    "lecture": ("lecture.webm", 60),
}

PIECE_SECONDS = 10  # of a phone's picture, which is then repeated, since HEVC is slow to encode
GRAIN = 6  # levels of noise, like a camera's, without which the encoder would not need its bit rate


@dataclass(frozen=True)
class Camera:
    """HEVC at 30 frames a second, held upright."""

    size: tuple[int, int] = (1920, 1080)
    kilobits: int = 7000  # a second
    key_frame_every: int = 30
    is_hdr: bool = False


CAMERAS = {
    "phone": Camera(),
    "phone-hdr": Camera(is_hdr=True),
    "phone-few-key-frames": Camera(key_frame_every=250),  # as after editing with x265's defaults
    "phone-4k": Camera((3840, 2160), 25_000),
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
        video.cctx.width, video.cctx.height = 1280, 720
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


def filmed(data: Path, name: str) -> Path:
    """The sitcom's minute as one of the CAMERAS stores it."""
    target = _cached(f"{name}.mov")
    if target.exists():
        return target
    piece = _piece(data, CAMERAS[name], _cached("piece.mov"))
    with (
        av.open(minute(data, "sitcom")) as heard,
        av.open(part := _cached("part.mov"), "w") as file,
    ):
        with av.open(piece) as seen:
            video = file.add_stream_from_template(seen.streams.video[0])
        audio = file.add_stream_from_template(heard.streams.audio[0])
        for start in range(0, SECONDS, PIECE_SECONDS):
            with av.open(piece) as seen:
                _copy(seen.demux(video=0), video, start)
        _copy(heard.demux(audio=0), audio, 0)
    piece.unlink()
    return part.rename(target)


def _piece(data: Path, camera: Camera, target: Path) -> Path:
    rate, (width, height) = camera.kilobits, camera.size
    keys = f"keyint={camera.key_frame_every}:min-keyint={camera.key_frame_every}"
    options = f"{keys}:bitrate={rate}:vbv-maxrate={rate}:vbv-bufsize={rate}:log-level=none"
    grain = np.random.default_rng(0).integers(0, GRAIN, (2 * height, width), np.uint8)
    with av.open(target, "w") as file:
        video: Any = file.add_stream("libx265", 30, {"preset": "ultrafast", "x265-params": options})
        video.cctx.width, video.cctx.height = camera.size
        video.set_display_rotation(90)
        if camera.is_hdr:
            tags = video.cctx
            tags.pix_fmt, tags.color_trc = "yuv420p10le", colours.HLG
            tags.colorspace = tags.color_primaries = colours.BT2020
        for number, frame in zip(range(30 * PIECE_SECONDS), _pictures(data), strict=False):
            planes = frame.reformat(width, height, "yuv420p").to_ndarray()
            planes[:height] = planes[:height].clip(0, 235) + grain[number : number + height]
            grainy = av.VideoFrame.from_ndarray(planes, "yuv420p")
            grainy.pts, grainy.time_base = number, Fraction(1, 30)
            file.mux(video.encode(grainy))
        file.mux(video.encode(None))
    return target


def _copy(packets: Iterator[Any], stream: Any, seconds_later: int) -> None:
    for packet in packets:
        if packet.dts is not None:
            shift = round(seconds_later / packet.time_base)
            packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, stream
            stream.container.mux(packet)


def repeated(clip: Path, minutes: int, target: Path) -> Path:
    """Each repeat comes a frame later, so that few of its features are found in the store."""
    with av.open(target, "w") as file:
        with av.open(clip) as source:
            streams = [file.add_stream_from_template(stream) for stream in source.streams]
        for number in range(minutes):
            with av.open(clip) as source:
                for packet in source.demux():
                    shift = round(number * (SECONDS + 1 / RATE) / packet.time_base)
                    stream, length = streams[packet.stream_index], SECONDS / packet.time_base
                    is_video = stream.type == "video"
                    if packet.dts is not None and (is_video or 0 <= packet.dts < length):
                        packet.pts, packet.dts = (packet.pts or 0) + shift, packet.dts + shift
                        packet.stream = stream
                        file.mux(packet)
    return target


def _pictures(data: Path) -> Iterator[av.VideoFrame]:
    for talk in cycle(sorted((data / "talks").glob("*.mp4"))):
        with av.open(talk) as container:
            yield from container.decode(video=0)


def _cached(name: str) -> Path:
    (folder := settings().cache_dir / "benchmarks").mkdir(parents=True, exist_ok=True)
    return folder / name
