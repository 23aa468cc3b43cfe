"""A visitor's results. Their browser keeps the tokens; the server knows no visitors."""

import time
from typing import Annotated, Any

from fastapi import APIRouter, Body, Response

from funny.core.settings import settings
from funny.display.rendering import render
from funny.server.jobs import Job
from funny.web.site import OwnJob, Services, Site
from funny.web.tabs import examples

MAX_RESULTS = 200
WARNING_SECONDS = 300  # before a result is deleted

router = APIRouter()


@router.post("/jobs")
def open_prepared(site: Site, example: str = "", episode: int = 0) -> dict[str, str]:
    """An example, or a clip from the library."""
    return {"job": examples.open_job(site, example, episode).token}


@router.post("/ui/results")
async def listing(
    site: Site, tokens: Annotated[list[str], Body(max_length=MAX_RESULTS)]
) -> dict[str, Any]:
    """Those that still exist. Asking keeps work going, but does not put off an expiry."""
    jobs = [job for token in tokens if (job := site.jobs.get(token))]
    for job in jobs:
        if site.follow_up.is_working(job):
            job.watched_at = time.monotonic()
    results = [_described(site, job) for job in jobs]
    return {
        "results": results,
        "shelf": render("page/shelf.html", results=results),
        "nights": render("analyse/compare/nights.html", results=results),
    }


@router.post("/jobs/{token}/keep")
def keep(_: OwnJob) -> Response:
    """Any use of a result puts off its expiry."""
    return Response()


@router.post("/jobs/{token}/cancel")
def cancel(site: Site, job: OwnJob) -> Response:
    site.follow_up.cancel(job)
    return Response()


@router.delete("/jobs/{token}")
def delete(site: Site, job: OwnJob) -> Response:
    site.follow_up.cancel(job)
    site.jobs.remove(job)
    return Response()


def _described(site: Services, job: Job) -> dict[str, Any]:
    warning = min(WARNING_SECONDS, 60 * settings().keep_minutes / 2)
    return {
        "token": job.token,
        "title": job.title,
        "address": job.address,
        "version": job.version,
        "finished": job.finished.is_set(),
        "working": site.follow_up.is_working(job),
        "stopped": bool(job.error),
        "playable": bool(job.clip.preview),
        "expiring": job.seconds_left < warning,
    }
