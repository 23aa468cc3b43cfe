"""The Viewer tab: a visitor's smiles on the timeline of the clip that they analysed."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, UploadFile
from fastapi.responses import HTMLResponse

from funny.display.rendering import render
from funny.library import clips
from funny.web.guard import UPLOAD_FORM_LIMITS
from funny.web.site import OwnJob, Site, task

router = APIRouter(default_response_class=HTMLResponse, form_limits=UPLOAD_FORM_LIMITS)


@router.get("/ui/viewer")
def tab(site: Site, job: str = "") -> str:
    own = site.jobs.get(job)
    if own and not own.finished.is_set():
        return render("viewer/waiting.html", job=own)
    if not own or not own.clip.preview:
        return render("viewer/no_clip.html", job=own, examples=clips.examples(site.library))
    return render("viewer/tab.html", job=own)


@router.post("/jobs/{token}/reaction")
async def measure(
    request: Request,
    job: OwnJob,
    file: UploadFile,
    offset: Annotated[float, Form(ge=-86_400, le=86_400)] = 0,
) -> str:
    def work() -> str:
        from funny.amusement import reaction

        found = reaction.measure(recording, running.job.workspace, running.step).shifted(-offset)
        curve = [(point.time, point.smile) for point in found.timeline]
        return render(
            "viewer/reaction.html", analysis=job.clip.analysis, reaction=found, curve=curve
        )

    async with task(request) as running:
        recording = await running.save(file, "file")
        return await running.run(work)
