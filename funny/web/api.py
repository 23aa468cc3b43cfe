"""The HTTP API. It takes uploads only, and never a path or an address."""

from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, UploadFile

from funny.core import records
from funny.llm.prompts import Prompt
from funny.web.site import Site, task

router = APIRouter(prefix="/api")

Track = Annotated[int | None, Form(ge=0)]
Flag = Annotated[bool, Form()]


@router.post("/analyze")
async def analyze(
    site: Site,
    request: Request,
    file: UploadFile,
    subtitles: UploadFile | None = None,
    script: UploadFile | None = None,
    precise: Flag = False,
    audio_track: Track = None,
    subtitle_track: Track = None,
    llm: Flag = False,
) -> Any:
    async with task(request, file.filename or "upload") as work:
        extras: list[Path | None] = [
            await work.save(upload, field) if upload else None
            for field, upload in (("subtitles", subtitles), ("script", script))
        ]
        wanted = records.Request(
            await work.save(file, "file"),
            extras[0],
            extras[1],
            precise,
            audio_track,
            subtitle_track,
        )
        site.jobs.analyse(work.job, wanted)
        await work.wait()
        if llm:
            site.follow_up.ask(work.job, Prompt())
            while site.follow_up.state(work.job).fraction is not None:
                await work.pause()
        return work.job.clip.analysis.to_dict()


@router.post("/laughs")
async def laughs(site: Site, request: Request, file: UploadFile, audio_track: Track = None) -> Any:
    async with task(request, file.filename or "upload") as work:
        wanted = records.Request(await work.save(file, "file"), audio_track=audio_track)
        site.jobs.analyse(work.job, wanted, laughs_only=True)
        await work.wait()
        return work.job.clip.analysis.to_dict(laughs_only=True)


@router.get("/status")
async def status(site: Site) -> dict[str, bool | int | str | None]:
    jobs = site.jobs
    return {
        "ready": not jobs.loading and not jobs.load_error,
        "loading": jobs.loading,
        "error": jobs.load_error,
        "running": len(jobs.queue.running),
        "waiting": len(jobs.queue.waiting),
    }
