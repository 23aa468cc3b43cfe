"""The endpoints /analyze and /laughs for `gradio_client`, which do what the HTTP API does."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import gradio as gr
from gradio.context import LocalContext
from pydantic import BaseModel, NonNegativeInt, ValidationError

from funny.core.errors import BadInput
from funny.core.records import PASTED, Request
from funny.core.settings import settings
from funny.server.jobs import for_visitor
from funny.web import api
from funny.web.site import Services, open_task

PROGRESS_SECONDS = 1  # Gradio sees that a caller has left only when a handler yields.


class _Upload(BaseModel):
    path: Path  # `OnlyUploads` has confined it to the uploads' folder.

    def linked(self, folder: Path) -> Path:
        """A name of the job's own, so that the upload may expire while the job waits."""
        folder.mkdir()
        (folder / self.path.name).hardlink_to(self.path)
        return folder / self.path.name


class _Call(BaseModel):
    """Gradio hands over the arguments unchecked."""

    file: _Upload | None = None
    subtitles: _Upload | None = None
    script: _Upload | None = None
    precise: bool = False
    audio_track: NonNegativeInt | None = None
    subtitle_track: NonNegativeInt | None = None
    llm: bool = False
    text: str | None = None
    script_text: str | None = None
    language: str | None = None
    whisper: str | None = None
    audience: bool = False


def add_endpoints(page: gr.Blocks, site: Services) -> None:
    # Gradio takes each endpoint's parameters and its one output from the annotations.
    async def analyze(  # type: ignore[misc]
        file: gr.FileData | None = None,
        subtitles: gr.FileData | None = None,
        script: gr.FileData | None = None,
        precise: bool = False,
        audio_track: int | None = None,
        subtitle_track: int | None = None,
        llm: bool = False,
        text: str | None = None,
        script_text: str | None = None,
        language: str | None = None,
        whisper: str | None = None,
        audience: bool = False,
    ) -> dict:
        """Analyse a recording, subtitles or a script. The answer is the JSON of `funny analyze`."""
        arguments = {
            "file": file,
            "subtitles": subtitles,
            "script": script,
            "precise": precise,
            "audio_track": audio_track,
            "subtitle_track": subtitle_track,
            "llm": llm,
            "text": text,
            "script_text": script_text,
            "language": language,
            "whisper": whisper,
            "audience": audience,
        }
        async for output in _outputs(site, arguments):
            yield output

    async def laughs(  # type: ignore[misc]
        file: gr.FileData, audio_track: int | None = None, audience: bool = False
    ) -> dict:
        """Find where an audience laughed. The answer is the JSON of `funny laughs`."""
        arguments = {"file": file, "audio_track": audio_track, "audience": audience}
        async for output in _outputs(site, arguments, laughs_only=True):
            yield output

    with page:
        gr.api(analyze, api_name="analyze", concurrency_limit=None)
        gr.api(laughs, api_name="laughs", concurrency_limit=None)
    # A call holds one of Gradio's places while its job waits, and the page must keep its own.
    page.max_threads += settings().max_jobs
    page.queue(default_concurrency_limit=None)


async def _outputs(
    site: Services, arguments: dict[str, Any], *, laughs_only: bool = False
) -> AsyncIterator[dict[str, Any]]:
    """An empty object now and then while the job lasts, and then the answer."""
    page, event = LocalContext.blocks.get(), LocalContext.event_id.get()
    session = LocalContext.request.get().session_hash
    answering = asyncio.create_task(_answer(site, arguments, laughs_only))
    try:
        while not answering.done():
            await asyncio.wait([answering], timeout=PROGRESS_SECONDS)
            if not answering.done():
                yield {}
        yield answering.result()
    except Exception as error:
        raise gr.Error(str(for_visitor(error)), print_exception=False) from None
    finally:
        answering.cancel()
        seconds = 60 * settings().grace_minutes
        asyncio.get_running_loop().call_later(seconds, _forget, page, session, event)


def _forget(page: gr.Blocks, session: str, event: str) -> None:
    """Gradio keeps an answer until it is fetched, which a caller who has died never does."""
    if messages := page._queue.pending_messages_per_session.get(session):
        for message in [messages.get_nowait() for _ in range(messages.qsize())]:
            if message.event_id != event:
                messages.put_nowait(message)


async def _answer(site: Services, arguments: dict[str, Any], laughs_only: bool) -> dict[str, Any]:
    try:
        call = _Call(**arguments)
    except ValidationError as error:
        field = error.errors()[0]["loc"][0]
        raise BadInput(f"The field {field} is missing or not valid.") from None
    uploads = [upload.path for upload in (call.file, call.subtitles, call.script) if upload]
    try:
        if (call.file is None) == (call.text is None):
            raise BadInput(api.FILE_OR_TEXT)
        if not all(path.is_file() for path in uploads):
            raise BadInput("Send a file of your own with handle_file; an address is not fetched.")
        async with open_task(site.jobs, call.file.path.name if call.file else PASTED) as work:
            folder = work.job.workspace.folder
            wanted = Request(
                call.file.linked(folder / "file") if call.file else Path(PASTED),
                call.subtitles.linked(folder / "subtitles") if call.subtitles else None,
                call.script.linked(folder / "script") if call.script else None,
                **call.model_dump(exclude={"file", "subtitles", "script", "llm"}),
            )
            return await api.answer(site, work, wanted, laughs_only=laughs_only, llm=call.llm)
    finally:
        for path in uploads:
            with suppress(OSError):
                path.unlink()
                path.parent.rmdir()
