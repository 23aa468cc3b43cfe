"""The decoder's first pass: the tracks, the audio, embedded subtitles and the true duration."""

import re
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.stream import Disposition

from funny.core.errors import BadInput, LimitExceeded
from funny.media import container as media
from funny.media import key_frames
from funny.media.decoded_files import AUDIO, SAMPLE_RATE, SIDE

ENGLISH_OR_UNNAMED = {None, "und", "en", "eng"}
MIN_SIDE_POWER = 10**-3.5  # of the middle's; below it, the channels differ by codec noise only
OPPOSITE_PHASE_POWER = 4  # of the side, in times the middle's
MAX_LATE_START = 0.05  # seconds; our clock starts with the file, and a browser's may not
_SIGNS = re.compile(r"\b(?:forced|signs?|foreign)\b", re.IGNORECASE)
_WHOLE = re.compile(r"\b(?:full|complete|dialog(?:ue)?|non|not)\b", re.IGNORECASE)


class _Channels:
    """Writes the middle and the side of stereo sound, a few seconds at a time.

    Where one channel is wired the wrong way round, the voices are in the side and cancel in the
    middle. The two then change places, which is the same as turning that channel back.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files = [(folder / name).open("wb") for name in (AUDIO, SIDE)]
        self.blocks: list[np.ndarray] = []
        self.energy = np.zeros(2)

    def add(self, block: np.ndarray) -> None:
        self.blocks.append(block)
        if len(self.blocks) >= 200:
            self._write()

    @property
    def is_stereo(self) -> bool:
        self._write()
        return bool(self.energy.min() > MIN_SIDE_POWER * self.energy.max())

    def close(self) -> None:
        self._write()
        for file in self.files:
            file.close()
        if self.energy[1] > OPPOSITE_PHASE_POWER * self.energy[0]:
            cancelled = (self.folder / AUDIO).rename(self.folder / f"{AUDIO}.cancelled")
            (self.folder / SIDE).rename(self.folder / AUDIO)
            cancelled.rename(self.folder / SIDE)

    def _write(self) -> None:
        if self.blocks:
            left, right = np.concatenate(self.blocks, axis=1).reshape(-1, 2).T / np.float32(2)
            for place, channel in enumerate((left + right, left - right)):
                self.files[place].write(channel.astype(np.int16).tobytes())
                self.energy[place] += channel @ channel
            self.blocks.clear()


def list_tracks(path: str) -> dict[str, list[str]]:
    with media.open_media(path) as container:
        return {
            "audio": [_label(stream) for stream in media.audio_streams(container)],
            "subtitles": [_label(stream) for stream in media.text_streams(container)],
        }


def extract_sound(
    on_progress: Callable[[float], None],
    *,
    path: str,
    folder: str,
    audio_track: int | None,
    subtitle_track: int | None,
    max_minutes: float,
    max_megapixels: float,
) -> dict[str, Any]:
    with media.open_media(path) as container, closing(_Channels(Path(folder))) as channels:
        declared = (container.duration or 0) / av.time_base
        media.check_length(declared, max_minutes)
        video = media.picture_stream(container)
        if video and video.cctx.width * video.cctx.height > max_megapixels * 1e6:
            raise LimitExceeded(
                f"The picture is {video.cctx.width}×{video.cctx.height}, "
                f"larger than the limit of {max_megapixels:g} megapixels."
            )
        sounds, texts = media.audio_streams(container), media.text_streams(container)
        audio = _choose(sounds, audio_track, "audio", usable=sounds)
        text = None
        if subtitle_track != 0:
            text = _choose(texts, subtitle_track, "subtitle", list(filter(_is_dialogue, texts)))
        if not audio and not video:
            raise BadInput("This file holds no audio or video that can be decoded.")

        walk = media.Walk(container, max_minutes)
        clock = media.AudioClock(walk, SAMPLE_RATE, "stereo")
        picture_end, cues, keys = 0.0, [], []
        for packet in walk.packets([audio, video, text]):
            if packet.stream.type == "audio":
                for frame in walk.decode(packet):
                    for block in clock.place(frame):
                        channels.add(block)
            elif (start := walk.time(packet)) is not None:
                end = start + (packet.duration or 0) * float(packet.time_base)
                if packet.stream.type == "video":
                    picture_end = max(picture_end, end, start + 0.01)
                    if key_frames.stands_alone(packet):
                        keys.append(start)
                else:
                    cues += [(start, end, *_name_and_text(cue)) for cue in walk.decode(packet)]
            on_progress(max(picture_end, clock.samples / SAMPLE_RATE))

        duration = max(picture_end, clock.samples / SAMPLE_RATE)
        if duration <= 0:
            raise BadInput("This file is damaged: none of its audio or video can be decoded.")
        return {
            "duration": round(duration, 3),
            "declared": declared,
            "damaged": walk.damaged,
            "audio_index": audio.index if clock.samples else None,
            "stereo": channels.is_stereo,
            "picture_end": picture_end,
            "key_frames": key_frames.one_for_each_second(keys, picture_end),
            "suits_browsers": _suits_browsers(container),
            "cues": cues,
            "subtitle_label": _label(text) if text else None,
        }


def _suits_browsers(container: Any) -> bool:
    """Whether a browser that knows the video's codec plays the same sound at the same times."""
    sounds = media.audio_streams(container)
    return (
        "mp4" in container.format.name
        and abs(container.start_time or 0) < MAX_LATE_START * av.time_base
        and len(sounds) <= 1
        and all(sound.cctx.name == "aac" for sound in sounds)
    )


def _choose(streams: list[Any], number: int | None, kind: str, usable: list[Any]) -> Any:
    if number is None:
        return max(usable, key=lambda s: bool(s.disposition & Disposition.default), default=None)
    if not 1 <= number <= len(streams):
        raise BadInput(f"There is no {kind} track {number}: the file has {len(streams)}.")
    return streams[number - 1]


def _is_dialogue(stream: Any) -> bool:
    """A translation, or a forced track of signs, is used only when asked for."""
    title = stream.metadata.get("title", "")
    if stream.disposition & Disposition.forced or (
        _SIGNS.search(title) and not _WHOLE.search(title)
    ):
        return False
    return stream.language in ENGLISH_OR_UNNAMED


def _label(stream: Any) -> str:
    language = None if stream.language == "und" else stream.language
    layout = stream.cctx.layout.name if stream.type == "audio" else None
    parts = (stream.metadata.get("title"), language, layout)
    # Bytes that are not UTF-8 come as lone surrogates, which no page or terminal takes.
    return ", ".join(filter(None, parts)).encode(errors="ignore").decode()[:80] or "unnamed"


def _name_and_text(cue: Any) -> tuple[str, str]:
    """FFmpeg decodes every text format to an ASS event of nine fields."""
    fields = cue.ass.decode(errors="replace").split(",", 8)
    return (fields[3], fields[8]) if len(fields) == 9 else ("", "")
