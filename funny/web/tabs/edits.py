"""What a visitor changes in a result: words, speakers, the audience, and the LLM's prompt."""

import threading
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from funny.core.errors import NotFound
from funny.llm.prompts import Prompt
from funny.runtime.model_thread import in_turn
from funny.server import editing
from funny.server.editing import Change, Version
from funny.server.jobs import Job
from funny.web.site import MomentIndex, OwnJob, Services, Site, in_queue

router = APIRouter(prefix="/jobs/{token}")

Text = Annotated[str, Form()]
Name = Annotated[str, Form(max_length=60)]


@router.post("/moments/{index}/correct")
async def correct(
    site: Site, request: Request, job: OwnJob, index: MomentIndex, text: Text = ""
) -> Response:
    """New words, and a new speaker if the form has that field."""
    form = await request.form()

    def corrected(version: Version) -> Version:
        from funny.scoring import explain

        speaker = form.get("speaker", version.clip.analysis.moments[index].speaker or "")
        return version.with_clip(explain.corrected(version.clip, {index: (text, str(speaker))}))

    def work(cancel: threading.Event) -> Response:
        return _record(site, job, lambda version: in_turn(partial(corrected, version), cancel))

    return await in_queue(request, work)


@router.post("/speakers")
def name_lines(
    site: Site, job: OwnJob, index: Annotated[list[int], Form()], speaker: Name = ""
) -> Response:
    if not all(0 <= place < len(job.clip.analysis.moments) for place in index):
        raise NotFound("There is no such moment.")
    return _record(site, job, partial(editing.named, places=index, speaker=speaker))


@router.post("/rename")
def rename(site: Site, job: OwnJob, old: Text, new: Name = "") -> Response:
    return _record(site, job, partial(editing.renamed, old=old, new=new))


@router.post("/audience")
def set_audience(site: Site, job: OwnJob, audience: Annotated[bool, Form()] = False) -> Response:
    return _record(site, job, partial(editing.with_audience, audience=audience))


@router.post("/undo")
def undo(site: Site, job: OwnJob) -> Response:
    site.follow_up.change(job, site.follow_up.state(job).history.undo)
    return Response()


@router.post("/redo")
def redo(site: Site, job: OwnJob) -> Response:
    site.follow_up.change(job, site.follow_up.state(job).history.redo)
    return Response()


@router.post("/llm")
def ask_llm(
    site: Site, job: OwnJob, system: Text = "", few_shot: Annotated[bool, Form()] = False
) -> Response:
    site.follow_up.ask(job, Prompt(system.strip(), few_shot))
    return Response()


@router.post("/llm/resume")
def resume_llm(site: Site, job: OwnJob) -> Response:
    site.follow_up.resume(job)
    return Response()


def _record(site: Services, job: Job, change: Change) -> Response:
    site.jobs.check_memory()  # The history keeps what is changed.
    site.follow_up.change(job, site.follow_up.state(job).history.recorded(change))
    return Response()
