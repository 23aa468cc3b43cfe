"""The Analyse tab's "Compare nights": the same jokes in several of a visitor's results."""

import time
from typing import Annotated

from fastapi import APIRouter, Form, Request
from fastapi.responses import HTMLResponse

from funny.core import compare
from funny.core.errors import BadInput, NotFound
from funny.display.rendering import render
from funny.server.jobs import Job
from funny.web.site import Services, Site, in_queue

router = APIRouter(default_response_class=HTMLResponse)


@router.post("/ui/compare")
async def table(site: Site, request: Request, night: Annotated[list[str], Form()]) -> str:
    compare.check_count(len(night))
    jobs = [_finished(site, token) for token in night]
    analyses = [job.clip.analysis for job in jobs]

    def work(_: object) -> str:
        return render("analyse/compare/table.html", comparison=compare.compare(analyses), jobs=jobs)

    return await in_queue(request, work)


def _finished(site: Services, token: str) -> Job:
    if not (job := site.jobs.get(token)):
        raise NotFound("One of these results has expired, and is deleted.")
    if not job.finished.is_set():
        raise BadInput(f"Wait until {job.title} is analysed.")
    if job.error and not job.clip.analysis.duration:
        raise BadInput(f"{job.title} could not be analysed. {job.error}")
    job.watched_at = time.monotonic()
    return job
