"""The HTTP API. It takes uploads and text only, and never a path or an address."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, UploadFile
from fastapi.openapi.utils import get_openapi
from pydantic import BaseModel

from funny.core import records
from funny.core.errors import BadInput, DiskFull
from funny.llm.prompts import Prompt
from funny.server import whisper_sizes
from funny.speech import choices
from funny.web.guard import UPLOAD_FORM_LIMITS
from funny.web.site import Services, Site, Task, task

VERSION = "1"  # of these routes, not of the package
FILE_OR_TEXT = "Send either the field file or the field text."


class Refusal(BaseModel):
    error: str


class Status(BaseModel):
    ready: bool
    loading: str | None
    error: str | None
    busy: str | None
    running: int
    waiting: int


router = APIRouter(
    prefix="/api",
    form_limits=UPLOAD_FORM_LIMITS,
    responses={
        "4XX": {"model": Refusal, "description": "The request or its upload is refused."},
        "5XX": {"model": Refusal, "description": "The server is busy, or has failed."},
    },
)

Track = Annotated[int | None, Form(ge=0)]
Text = Annotated[str | None, Form()]
Flag = Annotated[bool, Form()]


@router.post("/analyze")
async def analyze(
    site: Site,
    request: Request,
    file: UploadFile | None = None,
    subtitles: UploadFile | None = None,
    script: UploadFile | None = None,
    precise: Flag = False,
    audio_track: Track = None,
    subtitle_track: Track = None,
    llm: Flag = False,
    text: Text = None,
    script_text: Text = None,
    language: Text = None,
    whisper: Text = None,
    audience: Flag = False,
) -> Any:
    """Analyse a recording, subtitles or a script. The answer is the JSON of `funny analyze`."""
    if (file is None) == (text is None):
        raise BadInput(FILE_OR_TEXT)
    async with task(request, (file.filename or "upload") if file else records.PASTED) as work:
        options: dict[str, Any] = {
            "subtitles": await work.save(subtitles, "subtitles") if subtitles else None,
            "script": await work.save(script, "script") if script else None,
            "script_text": script_text,
            "precise": precise,
            "audio_track": audio_track,
            "subtitle_track": subtitle_track,
            "language": language,
            "whisper": whisper,
            "audience": audience,
        }
        if file:
            wanted = records.Request(await work.save(file, "file"), **options)
        else:
            wanted = records.Request.of_text(text or "", **options)
        return await answer(site, work, wanted, llm=llm)


@router.post("/laughs")
async def laughs(
    site: Site,
    request: Request,
    file: UploadFile,
    audio_track: Track = None,
    audience: Flag = False,
) -> Any:
    """Find where an audience laughed. The answer is the JSON of `funny laughs`."""
    async with task(request, file.filename or "upload") as work:
        wanted = records.Request(
            await work.save(file, "file"), audio_track=audio_track, audience=audience
        )
        return await answer(site, work, wanted, laughs_only=True)


@router.get("/status")
async def status(site: Site) -> Status:
    """Whether the models are ready and there is room, and how many jobs there are."""
    jobs = site.jobs
    refusal = jobs.disk.refusal() or jobs.memory_refusal() or jobs.queue_refusal()
    busy = str(refusal) if refusal else None
    return Status(
        ready=not (jobs.loading or jobs.load_error or busy),
        loading=jobs.loading,
        error=busy if isinstance(refusal, DiskFull) else jobs.load_error,
        busy=busy,
        running=len(jobs.queue.running),
        waiting=len(jobs.queue.waiting),
    )


def schema() -> Any:
    """The OpenAPI schema of these routes, without the page's."""
    return get_openapi(title="funny", version=VERSION, routes=router.routes)


async def answer(
    site: Services,
    work: Task,
    wanted: records.Request,
    *,
    laughs_only: bool = False,
    llm: bool = False,
) -> dict[str, Any]:
    """Run an analysis in the queue, and give its JSON."""
    whisper_sizes.check(wanted.whisper, site.whisper_sizes)
    choices.check(wanted)
    site.jobs.check_memory()
    site.jobs.analyse(work.job, wanted, laughs_only=laughs_only)
    await work.wait()
    if llm:
        site.follow_up.ask(work.job, Prompt())
        while site.follow_up.state(work.job).fraction is not None:
            await work.pause()
    return work.job.clip.analysis.to_dict(laughs_only=laughs_only)
