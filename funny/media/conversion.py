"""The moving picture of a clip whose preview has stills. It is encoded only when it is needed."""

from collections.abc import Callable
from pathlib import Path

from funny.core.records import Clip, Request
from funny.files.atomic import made_once
from funny.media.decoded_files import PREVIEW, STILLS, whole_seconds
from funny.media.recording import Recording, Workspace

FOLDER = "converted"  # beside the preview


def ready_video(clip: Clip) -> Path | None:
    """A preview with the moving picture, if there is one already."""
    if not clip.preview or not clip.original:
        return clip.preview
    converted = clip.preview.with_name(FOLDER) / PREVIEW
    return converted if converted.exists() else None


def video(clip: Clip, step: Callable[[float], None] = lambda _: None) -> Path | None:
    """The same, made now if need be. `step` gets the fraction done, and may raise to stop it."""
    if not clip.preview or not (original := clip.original):
        return clip.preview

    def convert(folder: Path) -> None:
        request = Request(original.file, audio_track=original.audio_track, subtitle_track=0)
        with Recording(request, Workspace(folder, preview=True)) as recording:
            for second in whole_seconds(recording.duration):
                step(second / recording.duration)
                recording.wait_for_picture(second)
            recording.wait_for_picture()
        recording.discard()
        (folder / STILLS).unlink()

    return made_once(clip.preview.with_name(FOLDER), convert) / PREVIEW
