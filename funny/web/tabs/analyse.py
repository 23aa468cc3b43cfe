"""The Analyse tab's results. The page asks for a job's parts until nothing is at work."""

import secrets
from pathlib import PurePath
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response, UploadFile
from fastapi.responses import FileResponse, HTMLResponse
from starlette.background import BackgroundTask

from funny.core import ranking, sample, summary
from funny.core.errors import Cancelled, NotFound
from funny.core.settings import settings
from funny.display import shapes
from funny.display.rendering import render
from funny.export import formats
from funny.library import browse, snapshots
from funny.llm import endpoint, prompts
from funny.media import preview as previews
from funny.media.decoded_files import PREVIEW
from funny.pipeline import saved
from funny.server.jobs import Job
from funny.web.site import MomentIndex, OwnJob, Site, task

PRIVATE = {"Cache-Control": "private, max-age=600"}
# Each is an element of analyse/frame.html, and a template in analyse/parts/.
PARTS = (
    "heading",
    "player",
    "timeline",
    "overview",
    "transcript",
    "dissent",
    "prompt",
    "cast",
    "exports",
)

router = APIRouter()


@router.post("/jobs")
def open_prepared(site: Site, example: str = "", episode: int = 0) -> dict[str, str]:
    """A sketch, or an indexed episode, without analysing it again."""
    if example in sample.sketches():
        return {"job": site.jobs.open_sketch(sample.sketches()[example]).token}
    if browse.media_name(site.library, episode) == PREVIEW:
        return {"job": site.jobs.open(saved.open_clip(snapshots.media_folder(episode))).token}
    raise NotFound("That clip is not in the library, or may not be shown here.")


@router.get("/jobs/{token}")
def view(site: Site, job: OwnJob, version: int = -1) -> dict[str, Any]:
    """Its HTML parts by element; only the status if the clip is still at `version`."""
    now, finished = job.version, job.finished.is_set()
    site.follow_up.watch(job)
    state, analysis = site.follow_up.state(job), job.clip.analysis
    shown = {"status": _status(site, job, finished)}
    if now != version and analysis.duration:
        values = {
            "job": job,
            "analysis": analysis,
            "finished": finished,
            "ranked": ranking.of_clip(analysis) if finished else None,
            "exports": _exports(job),
            "limits": settings(),
            "llm": state,
            "llm_host": endpoint.host(),
            "prompt": state.prompt or prompts.Prompt(),
            "system_prompts": prompts.SYSTEM_PROMPTS,
            "few_shot_turns": prompts.Prompt().messages("(the line before)", "(the line)")[1:],
        }
        shown |= {name: render(f"analyse/parts/{name}.html", **values) for name in PARTS}
    return {
        "version": now,
        "finished": finished,
        "working": not finished or state.fraction is not None or now != job.version,
        "best": next(iter(summary.best_predicted(analysis)), None),
        "parts": shown,
    }


@router.post("/jobs/{token}/cancel")
def cancel(site: Site, job: OwnJob) -> Response:
    job.workspace.cancel.set()
    site.follow_up.stop(job)
    return Response()


@router.get("/jobs/{token}/preview.mp4")
def preview(job: OwnJob) -> FileResponse:
    if not job.clip.preview:
        raise NotFound("This analysis has no preview.")
    return FileResponse(job.clip.preview, headers=PRIVATE)


@router.get("/jobs/{token}/frames/{second}.jpg")
def frame(job: OwnJob, second: int) -> Response:
    return Response(previews.thumbnail(job.clip.preview, second), 200, PRIVATE, "image/jpeg")


@router.get("/jobs/{token}/moments/{index}")
def moment(job: OwnJob, index: MomentIndex) -> HTMLResponse:
    chosen = job.clip.analysis.moments[index]
    times = shapes.frames_shown(chosen) if job.clip.preview else ()
    frames = [(time, f"jobs/{job.token}/frames/{time}.jpg") for time in times]
    return HTMLResponse(
        render("analyse/moment.html", moment=chosen, frames=frames, token=job.token)
    )


@router.post("/jobs/{token}/llm")
def ask_llm(
    site: Site,
    job: OwnJob,
    system: Annotated[str, Form()] = "",
    few_shot: Annotated[bool, Form()] = False,
) -> Response:
    site.follow_up.ask(job, prompts.Prompt(system.strip(), few_shot))
    return Response()


@router.post("/jobs/{token}/export")
async def export(
    request: Request, job: OwnJob, name: Annotated[str, Form()], laughter: UploadFile | None = None
) -> FileResponse:
    if not (form := formats.FORMATS.get(name)):
        raise NotFound("There is no such format.")
    job.workspace.folder.mkdir(parents=True, exist_ok=True)
    target = job.workspace.folder / f"{secrets.token_hex(8)}{form.ending}"
    async with task(request) as work:
        own = await work.save(laughter, "laughter") if laughter and laughter.filename else None
        await work.run(lambda: formats.write(name, job.clip, target, own))
    stem = PurePath(job.title).stem
    if form.needs_recording:
        stem += f" {name}"
    return FileResponse(
        target, filename=stem + form.ending, background=BackgroundTask(target.unlink)
    )


def _status(site: Site, job: Job, finished: bool) -> str:
    return render(
        "analyse/parts/status.html",
        job=job,
        finished=finished,
        cancelled=isinstance(job.error, Cancelled),
        place=None if finished else site.jobs.queue.place(job.ticket),
        loading=site.jobs.loading,
    )


def _exports(job: Job) -> dict[str, str]:
    """The labels of the formats that suit this clip, by name."""
    labels = {
        name: form.label
        for name, form in formats.FORMATS.items()
        if job.clip.preview or not form.needs_recording
    }
    if job.clip.analysis.laughs:
        labels.pop("laugh-track", None)
    return labels
