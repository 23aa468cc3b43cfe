"""An upload on its way in: it needs room from its first byte to its last, and may not stall."""

import asyncio

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from funny.core.errors import Cancelled
from funny.server import uploads
from funny.server.disk import Disk
from funny.server.jobs import Jobs
from funny.web.guard import is_upload


class Intake:
    def __init__(self, app: ASGIApp, jobs: Jobs) -> None:
        self.app, self.jobs = app, jobs

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not is_upload(scope):
            return await self.app(scope, receive, send)
        if not scope["path"].startswith("/gradio_api/"):  # Its client shows only a call's refusal.
            self.jobs.check_queue()
        body = _Body(self.jobs.disk, Headers(scope=scope), receive)
        await body.check_room()
        try:
            await self.app(scope, body.receive, send)
        finally:
            body.unspool()


class _Body:
    """Bytes count as they arrive, so a client that only announces them holds no room."""

    def __init__(self, disk: Disk, headers: Headers, receive: Receive) -> None:
        self.disk, self.source = disk, receive
        self.missing = int(headers.get("content-length", 0))
        self.is_spooled = headers.get("content-type", "").lower().startswith("multipart/")
        self.spooled = 0

    async def check_room(self) -> None:
        if self.disk.refusal(self.missing):
            await asyncio.to_thread(self.disk.check, self.missing)

    async def receive(self) -> Message:
        if self.missing <= 0:
            return await self.source()
        try:
            async with asyncio.timeout(uploads.IDLE_SECONDS):
                message = await self.source()
        except TimeoutError:  # A phone that loses its signal closes no connection.
            raise Cancelled("The upload stalled, so it was dropped.") from None
        await self.check_room()
        size = len(message.get("body", b""))
        self.missing -= size
        self.disk.used += size
        if self.is_spooled:
            self.spooled += size
            self.disk.spooled += size
        if self.missing <= 0:  # The route now copies the files to where they are measured.
            self.unspool()
        return message

    def unspool(self) -> None:
        self.disk.spooled -= self.spooled
        self.spooled = 0
