"""A decoded file, read piece by piece from disk so that memory does not grow with its length."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np

from funny.core.records import Original, Request
from funny.core.settings import settings
from funny.files import scratch
from funny.files.checks import check_file
from funny.media.child import Child
from funny.media.decoded_files import (
    AUDIO,
    FRAME,
    FRAMES,
    NO_FRAME,
    PREVIEW,
    RAW,
    SAMPLE_RATE,
    SECOND,
    SECONDS,
    SIDE,
)


@dataclass(frozen=True)
class Workspace:
    """Where one job keeps its files, and how its caller steers it."""

    folder: Path
    preview: bool = False
    max_minutes: float = field(default_factory=lambda: settings().max_minutes)
    cancel: threading.Event = field(default_factory=threading.Event)
    # The preview takes the file's own video if browsers play that, and else one frame a second.
    may_copy: bool = False

    @property
    def features(self) -> Path:
        return self.folder / "features"


@contextmanager
def temporary_workspace(*, preview: bool = False, may_copy: bool = False) -> Iterator[Workspace]:
    """If the process is killed, the next one that needs a workspace deletes this one."""
    folder = scratch.OwnedFolder()
    try:
        scratch.sweep(folder.root.parent)
        yield Workspace(folder.path, preview, may_copy=may_copy)
    finally:
        folder.delete()


def list_tracks(path: Path) -> dict[str, list[str]]:
    """Labels of the file's "audio" and "subtitles" tracks, in order."""
    return Child("tracks", threading.Event(), path=str(path.resolve())).wait()


def make_preview(file: Path, workspace: Workspace, max_minutes: float = math.inf) -> Recording:
    """Decode `file` into a preview, which may then be read outside the decoder's process."""
    limit = min(max_minutes, workspace.max_minutes)
    workspace = replace(workspace, preview=True, may_copy=False, max_minutes=limit)
    with Recording(Request(file, subtitle_track=0), workspace) as recording:
        recording.wait_for_picture()
    return recording


class Recording:
    """The sound is decoded at once; the picture follows in the background once started."""

    def __init__(self, request: Request, workspace: Workspace) -> None:
        check_file(request.file)
        self.request, self.workspace = request, workspace
        self.picture: Child | None = None
        self.common = {
            "path": str(request.file.resolve()),
            "folder": str(workspace.folder),
            "max_minutes": workspace.max_minutes,
        }
        found = Child(
            "sound",
            workspace.cancel,
            **self.common,
            audio_track=request.audio_track,
            subtitle_track=0 if request.subtitles else request.subtitle_track,
            max_megapixels=settings().max_megapixels,
        ).wait()
        self.duration: float = found["duration"]
        self.declared_duration: float = found["declared"]
        self.damaged: bool = found["damaged"]
        self.audio_index: int | None = found["audio_index"]
        self.has_audio = self.audio_index is not None
        self.is_stereo: bool = found["stereo"]
        self.picture_end: float = found["picture_end"]
        self.has_video = self.picture_end > 0
        self.key_frames: list[float] | None = found["key_frames"]  # one for each second
        self.suits_browsers: bool = found["suits_browsers"]
        self.cues: list[tuple[float, float, str, str]] = found["cues"]  # start, end, name, text
        self.subtitle_label: str | None = found["subtitle_label"]

    def __enter__(self) -> Self:
        if self.has_video or self.workspace.preview:
            self.picture = Child(
                "picture",
                self.workspace.cancel,
                **self.common,
                audio_index=self.audio_index,
                picture_end=self.picture_end,
                has_plain_sound=self.suits_browsers and not self.damaged,
                key_frames=self.key_frames,
                with_preview=self.workspace.preview,
                may_copy=self.workspace.preview and self.workspace.may_copy,
            )
        return self

    def __exit__(self, *_: object) -> None:
        if self.picture:
            self.picture.stop()

    def discard(self) -> None:
        """Delete the decoded sound and frames. The preview stays."""
        for name in RAW:
            (self.workspace.folder / name).unlink(missing_ok=True)

    def audio(self, start: float, end: float) -> np.ndarray:
        """Mono samples from -1 to 1; fewer, or none, past the end of the sound."""
        return self._samples(AUDIO, start, end)

    def side(self, start: float, end: float) -> np.ndarray:
        """The same for the difference between left and right."""
        return self._samples(SIDE, start, end)

    def frames(self, start: float, end: float) -> dict[int, np.ndarray]:
        """The picture for each whole second from `start` to `end`, by second."""
        return {
            second: self._read(FRAMES, FRAME, int(record["place"]), 1)[0]["rgb"]
            for second, record in self._seconds(start, end).items()
        }

    def frame_times(self, start: float, end: float) -> dict[int, float]:
        """When each was taken: on the second, or at a key frame a little before or after it."""
        return {second: float(one["time"]) for second, one in self._seconds(start, end).items()}

    def wait_for_picture(self, until: float = math.inf) -> None:
        if self.picture and (self.has_video or until == math.inf):
            self.damaged |= self.picture.wait(until + 1).get("damaged", False)

    @property
    def preview(self) -> Path | None:
        """None until it is whole."""
        ready = self.workspace.preview and self.picture and "result" in self.picture.outcome
        return self.workspace.folder / PREVIEW if ready else None

    @property
    def original(self) -> Original | None:
        """Where the moving picture is, if the preview has only stills."""
        if not self.picture or not self.picture.outcome.get("result", {}).get("stills"):
            return None
        return Original(self.request.file, self.request.audio_track, self.suits_browsers)

    def _seconds(self, start: float, end: float) -> dict[int, np.void]:
        if not self.has_video:
            return {}
        self.wait_for_picture(end)
        first = max(0, math.ceil(start))
        records = self._read(SECONDS, SECOND, first, max(0, math.floor(end) + 1 - first))
        return {first + i: one for i, one in enumerate(records) if one["place"] != NO_FRAME}

    def _samples(self, name: str, start: float, end: float) -> np.ndarray:
        first = max(0, round(start * SAMPLE_RATE))
        count = max(0, round(end * SAMPLE_RATE) - first)
        return self._read(name, np.dtype(np.int16), first, count).astype(np.float32) / 32768

    def _read(self, name: str, dtype: np.dtype, first: int, count: int) -> np.ndarray:
        with (self.workspace.folder / name).open("rb") as file:
            file.seek(first * dtype.itemsize)
            data = file.read(count * dtype.itemsize)
        return np.frombuffer(data, dtype, len(data) // dtype.itemsize)
