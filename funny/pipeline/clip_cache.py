"""Bundled and library recordings, analysed or transcoded once and then kept in the cache."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from funny.core.records import Clip
from funny.core.sample import Sketch, sketches
from funny.core.settings import CHECKPOINTS, settings
from funny.files.atomic import made_once
from funny.media.decoded_files import PREVIEW, STILLS
from funny.media.recording import Workspace, make_preview, temporary_workspace
from funny.pipeline import saved
from funny.runtime.downloads import checkpoint_key, digest
from funny.runtime.model_thread import import_in_turn

VERSION = 2  # Raise it when the pipeline's answers change.
# The sketches as the default checkpoints analyse them, so that they open without any model.
SHIPPED = CHECKPOINTS / "examples"


def sketch_is_ready(sketch: Sketch) -> bool:
    return _folder(key := _sketch_key(sketch)).exists() or (SHIPPED / key).exists()


def sketch_clip(sketch: Sketch, cancel: threading.Event | None = None) -> Clip:
    def analyse(workspace: Workspace, folder: Path) -> None:
        steered = replace(workspace, cancel=cancel or workspace.cancel)
        saved.save_clip(analysed(sketch, steered), folder)

    if (SHIPPED / (key := _sketch_key(sketch))).exists():
        return replace(saved.open_clip(SHIPPED / key), preview=preview_of(sketch.request.file))
    return saved.open_clip(_made(_folder(key), analyse))


def analysed(sketch: Sketch, workspace: Workspace) -> Clip:
    import_in_turn("funny.pipeline.analysing")
    from funny.pipeline import analysing

    clip = analysing.analyze_in(workspace, sketch.request)
    return replace(clip, analysis=replace(clip.analysis, file=sketch.title))


def write_examples(folder: Path) -> None:
    """What SHIPPED holds, for the checkpoints in use."""
    for sketch in sketches().values():
        with temporary_workspace() as workspace:
            saved.save_clip(analysed(sketch, workspace), folder / _sketch_key(sketch))


def preview_of(file: Path) -> Path:
    def transcode(workspace: Workspace, folder: Path) -> None:
        recording = make_preview(file, workspace)
        (workspace.folder / PREVIEW).rename(folder / PREVIEW)
        if recording.has_video:
            (workspace.folder / STILLS).rename(folder / STILLS)

    stat = file.stat()
    return _made(_folder(_digest_of(file, stat.st_size, stat.st_mtime_ns)), transcode) / PREVIEW


@lru_cache(maxsize=1024)
def _digest_of(file: Path, _size: int, _changed: int) -> str:
    """A player asks for a file in many ranges, so it is read again only if it has changed."""
    return digest([file])


def _sketch_key(sketch: Sketch) -> str:
    content = digest(filter(None, (sketch.request.file, sketch.request.subtitles)))[:16]
    keys = map(checkpoint_key, (settings().checkpoint, settings().laughter_checkpoint))
    return "-".join([content, *keys])


def _folder(key: str) -> Path:
    return settings().cache_dir / "clips" / f"{VERSION}-{key}"


def _made(folder: Path, make: Callable[[Workspace, Path], None]) -> Path:
    def fill(draft: Path) -> None:
        with TemporaryDirectory(dir=draft.parent) as scratch:
            make(Workspace(Path(scratch), preview=True), draft)

    return made_once(folder, fill)
