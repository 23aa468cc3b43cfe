"""The moving picture of a clip whose preview has stills. It is encoded only when it is needed."""

import threading
from pathlib import Path

from funny.core.records import Clip
from funny.files.atomic import made_once
from funny.media.decoded_files import PREVIEW, STILLS
from funny.media.recording import Workspace, make_preview

FOLDER = "converted"  # beside the preview


def ready_video(clip: Clip) -> Path | None:
    """A preview with the moving picture, if there is one already."""
    if not clip.preview or not clip.original:
        return clip.preview
    converted = clip.preview.with_name(FOLDER) / PREVIEW
    return converted if converted.exists() else None


def video(clip: Clip, cancel: threading.Event) -> Path | None:
    """The same, made now if need be. None for a clip without a recording."""
    if not clip.preview or not (original := clip.original):
        return clip.preview

    def convert(folder: Path) -> None:
        workspace = Workspace(folder, cancel=cancel)
        make_preview(original.file, workspace, audio_track=original.audio_track).discard()
        (folder / STILLS).unlink()

    return made_once(clip.preview.with_name(FOLDER), convert) / PREVIEW
