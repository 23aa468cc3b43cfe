"""What a visitor takes away from the Analyse tab: files, and clips to post."""

import secrets
from collections.abc import Callable
from pathlib import Path, PurePath
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Request, UploadFile
from fastapi.responses import FileResponse
from pydantic import BaseModel
from starlette.background import BackgroundTask

from funny.core import selection, unfinished
from funny.core.errors import BadInput, NotFound
from funny.core.records import Clip
from funny.export import formats
from funny.export.clips import ClipOptions
from funny.media.framing import Shape
from funny.server.jobs import Job
from funny.web.site import OwnJob, Task, task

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


@router.post("/export")
async def export(
    request: Request, job: OwnJob, name: Annotated[str, Form()], laughter: UploadFile | None = None
) -> FileResponse:
    if name not in formats.FORMATS:
        raise NotFound("There is no such format.")
    async with task(request) as work:
        own = await work.save(laughter, "laughter") if laughter and laughter.filename else None
        return await _download(work, job, name, lambda to: formats.write(name, job.clip, to, own))


@router.post("/clips")
async def cut(request: Request, job: OwnJob, order: Annotated[ClipOrder, Form()]) -> FileResponse:
    name, options = order.format, order.options
    async with task(request) as work:
        return await _download(
            work, job, name, lambda to: formats.write(name, job.clip, to, options=options)
        )


async def _download(work: Task, job: Job, name: str, write: Callable[[Path], None]) -> FileResponse:
    """The file is written in the task's folder, which goes if the task fails or is cancelled."""
    if not job.finished.is_set():
        raise BadInput("Wait until the analysis has finished.")
    form = formats.FORMATS[name]
    draft = work.job.workspace.folder / f"{secrets.token_hex(8)}{form.ending}"
    await work.run(lambda: write(draft))
    job.workspace.folder.mkdir(parents=True, exist_ok=True)
    target = draft.rename(job.workspace.folder / draft.name)
    stem = PurePath(job.title).stem
    if form.needs_recording:
        stem += f" {name}"
    if unfinished.note_of(job.clip.analysis):
        stem += " (unfinished)"
    return FileResponse(
        target, filename=stem + form.ending, background=BackgroundTask(target.unlink)
    )
