"""The Analyse tab's form. Each file is uploaded when it is chosen; Analyse then starts the job."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field, NonNegativeInt

from funny.core import records, sample
from funny.core.errors import BadInput, Cancelled, FunnyError
from funny.core.settings import settings
from funny.display.rendering import render
from funny.media.recording import list_tracks
from funny.pipeline import drafts, saved
from funny.server import whisper_sizes
from funny.speech.choices import LANGUAGES
from funny.text import inputs
from funny.web.site import Site, among_decoders, harmless_name

router = APIRouter()


class Order(BaseModel):
    """`file`, `subtitles` and `script` are the keys of uploads."""

    title: Annotated[str, Field(min_length=1, max_length=255)]
    file: str | None = None
    subtitles: str | None = None
    script: str | None = None
    text: str | None = None
    script_text: str | None = None
    precise: bool = False
    audience: bool = False
    audio_track: NonNegativeInt | None = None
    subtitle_track: NonNegativeInt | None = None
    language: str | None = None
    whisper: str | None = None


def choices(sizes: Sequence[str]) -> dict[str, Any]:
    """What the forms offer."""
    return {
        "limits": settings(),
        "sketches": sample.sketches().values(),
        "subtitle_endings": inputs.SUBTITLE_ENDINGS,
        "script_endings": inputs.SCRIPT_ENDINGS,
        "languages": LANGUAGES.items(),
        "whisper_sizes": [(size, f"Whisper {size}") for size in sizes],
        "max_drafts": drafts.MAX_DRAFTS,
    }


@router.post("/ui/uploads")
async def upload(site: Site, request: Request, name: str, tracks: bool = False) -> dict[str, str]:
    """The body is the file. With `tracks`, the answer holds the choice among its tracks."""
    with site.uploads.receiving(harmless_name(name)) as path:
        await _receive(request, path)
        found = await among_decoders(lambda: _tracks(path)) if tracks else {}
        if await request.is_disconnected():
            raise Cancelled("Cancelled.")
    return {"key": path.parent.name, "tracks": render("analyse/start/tracks.html", tracks=found)}


@router.delete("/ui/uploads/{key}")
def discard(site: Site, key: str) -> Response:
    site.uploads.delete(key)
    return Response()


@router.post("/ui/analyse")
def start(site: Site, order: Order) -> dict[str, str]:
    if not order.file and not (order.text or "").strip():
        raise BadInput("Choose a file, or paste a script.")
    whisper_sizes.check(order.whisper, site.whisper_sizes)
    keys = {"file": order.file, "subtitles": order.subtitles, "script": order.script}
    job = site.jobs.create(order.title, preview=True)
    try:
        files = {
            field: site.uploads.link(key, job.workspace.folder / field)
            for field, key in keys.items()
            if key
        }
    except FunnyError, OSError:
        site.jobs.remove(job)
        raise
    for key in filter(None, keys.values()):
        site.uploads.delete(key)
    options: dict[str, Any] = order.model_dump(exclude={"title", "text", *keys}) | files
    if order.file:
        site.jobs.analyse(job, records.Request(**options))
    else:
        site.jobs.analyse(job, records.Request.of_text(order.text or "", **options))
    return {"job": job.token}


async def _receive(request: Request, path: Path) -> None:
    with path.open("wb") as file:
        async for piece in request.stream():
            await asyncio.to_thread(file.write, piece)


def _tracks(file: Path) -> dict[str, list[str]]:
    if inputs.is_text(file) or saved.is_saved(file):
        return {}
    try:
        return list_tracks(file)
    except FunnyError:  # A bad file is reported when it is analysed.
        return {}
