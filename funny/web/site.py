"""What every route may use: the jobs, the library, and a way to run work in the queue."""

import asyncio
import re
import shutil
import threading
import time
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, Request, UploadFile

from funny.core.errors import BadInput, Cancelled, NotFound
from funny.library.reader import Library
from funny.runtime.model_thread import in_turn
from funny.server.conversions import Conversions
from funny.server.followup import FollowUp
from funny.server.job_queue import WAITING_POLL_SECONDS
from funny.server.jobs import Job, Jobs, for_visitor
from funny.server.uploads import Uploads

POLL_SECONDS = 0.02
PRIVATE = {"Cache-Control": "private, max-age=600"}  # the headers of a clip's files


_decoding = ThreadPoolExecutor(3, "decoding")


@dataclass(frozen=True)
class Services:
    jobs: Jobs
    follow_up: FollowUp
    conversions: Conversions
    library: Library
    uploads: Uploads
    whisper_sizes: Sequence[str]


async def _site(request: Request) -> Services:
    return request.app.state.site


Site = Annotated[Services, Depends(_site)]


async def _job(site: Site, token: str) -> Job:
    if not (job := site.jobs.get(token)):
        raise NotFound("That result has expired, and is deleted.")
    job.watched_at = time.monotonic()
    return job


OwnJob = Annotated[Job, Depends(_job)]


async def _moment(job: OwnJob, index: int) -> int:
    if not 0 <= index < len(job.clip.analysis.moments):
        raise NotFound("There is no such moment.")
    return index


MomentIndex = Annotated[int, Depends(_moment)]


def harmless_name(name: str | None) -> str:
    """An upload keeps what it can of its name, since the ending tells text from media."""
    return re.sub(r"[^\w. -]", "_", name or "")[-50:].lstrip(".") or "upload"


class Task:
    """A job that lasts as long as its request, and whose files go with it."""

    def __init__(self, request: Request | None, jobs: Jobs, job: Job) -> None:
        self.request, self.jobs, self.job = request, jobs, job

    async def save(self, upload: UploadFile, field: str) -> Path:
        if not upload.filename and not upload.size:
            raise BadInput("Choose a file first.")
        path = self.job.workspace.folder / field / harmless_name(upload.filename)
        path.parent.mkdir()
        with path.open("wb") as file:
            await asyncio.to_thread(shutil.copyfileobj, upload.file, file)
        await upload.close()
        return path

    def step(self) -> None:
        """Long work calls this now and then, so that it can be cancelled and can give way."""
        self.jobs.queue.give_way(self.job.ticket)

    async def run(self, work: Callable[[], Any]) -> Any:
        self.jobs.start(self.job, work)
        return await self.wait()

    async def wait(self) -> Any:
        while not self.job.finished.is_set():
            await self.pause()
        if self.job.error:
            raise for_visitor(self.job.error)
        return self.job.result

    async def pause(self) -> None:
        if self.request and await self.request.is_disconnected():
            raise Cancelled("Cancelled.")
        self.job.watched_at = time.monotonic()
        is_waiting = self.job.ticket in self.jobs.queue.waiting
        await asyncio.sleep(WAITING_POLL_SECONDS if is_waiting else POLL_SECONDS)


def task(request: Request, title: str = "task") -> AbstractAsyncContextManager[Task]:
    """A task that is cancelled when the request's connection closes."""
    return open_task(request.app.state.site.jobs, title, request)


def question(request: Request) -> AbstractAsyncContextManager[Task]:
    """The same for brief work on the models, of which an analysis feels little."""
    return open_task(request.app.state.site.jobs, "question", request, is_question=True)


async def _download(request: Request) -> AsyncIterator[Task]:
    async with task(request) as running:
        yield running


# A task whose files stay until the answer has been sent, or has failed to be.
Download = Annotated[Task, Depends(_download)]


async def in_queue[T](request: Request, work: Callable[[threading.Event], T]) -> T:
    """Wait for a place, and run `work`. Its argument is set when the client leaves."""
    async with question(request) as running:
        return await running.run(lambda: work(running.job.workspace.cancel))


async def on_model[T](request: Request, work: Callable[[], T]) -> T:
    """The same for one short step on the models' thread."""
    return await in_queue(request, lambda cancel: in_turn(work, cancel))


async def among_decoders[T](work: Callable[[], T]) -> T:
    """For a short look at a file: a few at once, on threads that no other request needs."""
    return await asyncio.wrap_future(_decoding.submit(work))


@asynccontextmanager
async def open_task(
    jobs: Jobs, title: str, request: Request | None = None, *, is_question: bool = False
) -> AsyncIterator[Task]:
    job = jobs.create(title, is_question=is_question)
    try:
        yield Task(request, jobs, job)
    finally:
        await asyncio.to_thread(jobs.remove, job)
