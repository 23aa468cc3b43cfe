"""What a visitor takes away from the Analyse tab: files, and clips to post."""

from collections.abc import Callable
from pathlib import Path, PurePath
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, UploadFile
from fastapi.responses import FileResponse
from pydantic import BaseModel

from funny.core import selection, unfinished
from funny.core.errors import BadInput, NotFound
from funny.core.records import Clip
from funny.export import formats
from funny.export.clips import ClipOptions
from funny.media.framing import Shape
from funny.server.jobs import Job
from funny.web.guard import UPLOAD_FORM_LIMITS
from funny.web.site import Download, OwnJob, Task

router = APIRouter(prefix="/jobs/{token}")


class ClipOrder(BaseModel):
    jokes: Literal["best", "length", "ticked"] = "best"
    seconds: str = ""  # read only for a length, so that a field which is not in use may be empty
    line: list[int] = []
    separate: bool = False
    shape: Shape | Literal["sound"] = "original"
    captions: bool = False

    @property
    def format(self) -> str:
        name = "clips" if self.separate else "reel"
        return f"sound-{name}" if self.shape == "sound" else name

    @property
    def options(self) -> ClipOptions:
        shape = "original" if self.shape == "sound" else self.shape
        return ClipOptions(self._selection(), shape, self.captions)

    def _selection(self) -> selection.Selection:
        if self.jokes == "best":
            return selection.Selection()
        if self.jokes == "length":
            if not self.seconds.isdecimal():
                raise BadInput("Give the total length in whole seconds.")
            return selection.Selection(seconds=float(self.seconds))
        if not self.line:
            raise BadInput("Tick the punchlines in the list of lines first.")
        return selection.Selection(lines=tuple(self.line))


def choices(clip: Clip) -> dict[str, Any]:
    """What this clip can be exported as. `exports` are labels by name."""
    is_whole = not unfinished.note_of(clip.analysis)
    labels = {
        name: form.label
        for name, form in formats.FORMATS.items()
        if (clip.preview or not form.needs_recording) and (is_whole or form.shows_notes)
    }
    if clip.analysis.laughs:
        labels.pop("laugh-track", None)
    return {
        "exports": {name: text for name, text in labels.items() if not formats.FORMATS[name].cuts},
        "can_cut": "reel" in labels,
        "best_jokes": selection.JOKES,
    }


@router.post("/export", form_limits=UPLOAD_FORM_LIMITS)
async def export(
    job: OwnJob, work: Download, name: Annotated[str, Form()], laughter: UploadFile | None = None
) -> FileResponse:
    if name not in formats.FORMATS:
        raise NotFound("There is no such format.")
    own = await work.save(laughter, "laughter") if laughter and laughter.filename else None
    return await _download(work, job, name, lambda to: formats.write(name, job.clip, to, own))


@router.post("/clips")
async def cut(job: OwnJob, work: Download, order: Annotated[ClipOrder, Form()]) -> FileResponse:
    name, options = order.format, order.options
    return await _download(
        work, job, name, lambda to: formats.write(name, job.clip, to, options=options)
    )


async def _download(work: Task, job: Job, name: str, write: Callable[[Path], None]) -> FileResponse:
    if not job.finished.is_set():
        raise BadInput("Wait until the analysis has finished.")
    form = formats.FORMATS[name]
    target = work.job.workspace.folder / f"export{form.ending}"
    await work.run(lambda: write(target))
    stem = PurePath(job.title).stem
    if form.needs_recording:
        stem += f" {name}"
    if unfinished.note_of(job.clip.analysis):
        stem += " (unfinished)"
    return FileResponse(target, filename=stem + form.ending)
