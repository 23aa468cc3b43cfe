"""The examples that the Analyse tab offers, and opening one of the library's clips there."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from funny.core.sample import Sketch
from funny.display.rendering import render
from funny.library import clips
from funny.server.jobs import Job
from funny.web.site import Services, Site

router = APIRouter(prefix="/ui", default_response_class=HTMLResponse)


@router.get("/examples")
def real_examples(site: Site) -> str:
    """Apart from the page, since the library may gain them while the server runs."""
    real = [example for example in clips.examples(site.library) if not example.synthetic]
    return render("explore/examples.html", examples=real)


def open_job(site: Services, example: str, episode: int) -> Job:
    """Finished already if its analysis is stored, and otherwise started."""
    found = clips.to_open(site.library, example, episode)
    if isinstance(found, Sketch):
        return site.jobs.open_sketch(found)
    if isinstance(found, clips.Stored):
        job = site.jobs.open_episode(found.episode_id, found.folder)
        job.show(clips.with_speakers(site.library, found.episode_id, job.clip))
    else:
        job = site.jobs.create(found.title, preview=True)
        site.jobs.analyse(job, found.request)
    if example:
        job.prepared = {"example": example}
    return job
