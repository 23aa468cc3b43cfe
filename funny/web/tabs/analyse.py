"""One result on the Analyse tab. The page asks for its parts until nothing is at work."""

from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse

from funny.core import ranking, summary, unfinished
from funny.core.errors import Cancelled
from funny.core.records import Clip
from funny.core.settings import settings
from funny.display import lines, shapes
from funny.display.rendering import render
from funny.llm import endpoint, opinion, prompts
from funny.media import preview as previews
from funny.server.jobs import Job
from funny.web.site import PRIVATE, MomentIndex, OwnJob, Services, Site
from funny.web.tabs import exports

# Each is an element of analyse/result.html, and a template in analyse/parts/.
PARTS = (
    "player",
    "timeline",
    "overview",
    "views",
    "history",
    "names",
    "lines",
    "unscored",
    "dissent",
    "asking",
    "prompt",
    "cast",
    "clips",
    "exports",
)

router = APIRouter()


@router.get("/jobs/{token}")
def view(site: Site, job: OwnJob, version: int = -1) -> dict[str, Any]:
    """Its HTML parts by element; only the heading and status if the clip is still at `version`."""
    site.follow_up.watch(job)
    now, finished = job.version, job.finished.is_set()
    clip = job.clip
    analysis = clip.analysis
    is_unfinished = bool(unfinished.note_of(analysis))
    parts = {
        "heading": render("analyse/parts/heading.html", job=job, is_unfinished=is_unfinished),
        "status": _status(site, job, finished),
    }
    if now != version and analysis.duration:
        values = _values(site, job, clip, finished)
        parts |= {name: render(f"analyse/parts/{name}.html", **values) for name in PARTS}
    return {
        "version": now,
        "finished": finished,
        "working": not finished or site.follow_up.is_working(job) or now != job.version,
        "best": next(iter(summary.best_predicted(analysis)), None),
        "laughs": lines.laughs_with_lines(analysis),
        "can_reword": bool(clip.tokens),
        "parts": parts,
    }


@router.get("/jobs/{token}/frames/{second}.jpg")
def frame(job: OwnJob, second: int) -> Response:
    return Response(previews.thumbnail(job.clip.preview, second), 200, PRIVATE, "image/jpeg")


@router.get("/jobs/{token}/moments/{index}")
def moment(job: OwnJob, index: MomentIndex) -> HTMLResponse:
    chosen = job.clip.analysis.moments[index]
    times = shapes.frames_shown(chosen) if job.clip.preview else ()
    frames = [(time, f"jobs/{job.token}/frames/{time}.jpg") for time in times]
    return HTMLResponse(
        render(
            "analyse/moment.html",
            moment=chosen,
            frames=frames,
            token=job.token,
            is_drawn=job.synthetic,
        )
    )


def _values(site: Services, job: Job, clip: Clip, finished: bool) -> dict[str, Any]:
    analysis, state = clip.analysis, site.follow_up.state(job)
    llm_notes = [note for note in analysis.notes if note.startswith(opinion.NOTE)]
    return {
        "job": job,
        "clip": clip,
        "analysis": analysis,
        "finished": finished,
        "notes": [note for note in analysis.notes if note not in llm_notes],
        "views": lines.views(analysis),
        "history": state.history,
        "names": state.history.present(clip).names,
        "ranked": ranking.of_clip(analysis) if finished else None,
        "limits": settings(),
        "llm": state,
        "llm_notes": llm_notes,
        "llm_host": endpoint.host(),
        "prompt": state.prompt or prompts.Prompt(),
        "system_prompts": prompts.SYSTEM_PROMPTS,
        "few_shot_turns": prompts.Prompt().messages("(the line before)", "(the line)")[1:],
        **exports.choices(clip),
    }


def _status(site: Services, job: Job, finished: bool) -> str:
    return render(
        "analyse/parts/status.html",
        job=job,
        finished=finished,
        cancelled=isinstance(job.error, Cancelled),
        place=None if finished else site.jobs.queue.place(job.ticket),
        loading=site.jobs.loading,
        limits=settings(),
    )
