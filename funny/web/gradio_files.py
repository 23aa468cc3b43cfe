"""How files reach Gradio's handlers: as uploads, and never as a server's path or an address."""

import asyncio
import json
import shutil
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from starlette.datastructures import UploadFile
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from funny.server.uploads import Uploads
from funny.web.guard import UPLOAD_FORM_LIMITS, refusal
from funny.web.site import harmless_name

CALL = "/gradio_api/queue/join"  # the only way to a handler that the guard lets through
UPLOAD = "/gradio_api/upload"


class OnlyUploads:
    """Given an address in the place of a file, Gradio would fetch it before any handler runs.

    So a call's files that are not uploads become one that is missing, which its handler reports.
    """

    def __init__(self, app: ASGIApp, uploads: Path) -> None:
        self.app, self.uploads = app, uploads

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or (scope["method"], scope["path"]) != ("POST", CALL):
            return await self.app(scope, receive, send)
        try:
            call = json.loads(await Request(scope, receive).body(), object_hook=self._confined)
            unread = [{"type": "http.request", "body": json.dumps(call).encode()}]
        except ValueError, RecursionError:
            return await refusal(422, "The request is not valid JSON.")(scope, receive, send)

        async def receive_confined() -> Message:
            return unread.pop() if unread else await receive()

        await self.app(scope, receive_confined, send)

    def _confined(self, value: dict[str, Any]) -> dict[str, Any]:
        if "path" not in value:
            return value
        path = Path(str(value["path"]))
        if path.parent.parent != self.uploads or ".." in path.parts:
            path = self.uploads / "missing" / "upload"
        return value | {"path": str(path)}


class ClientUploads(Route):
    """Gives each upload of a program a folder of its own, so that its call may delete it.

    Gradio would store equal files only once.
    """

    def __init__(self, uploads: Uploads) -> None:
        super().__init__(UPLOAD, self._store, methods=["POST"])
        self.uploads = uploads

    async def _store(self, request: Request) -> JSONResponse:
        async with request.form(**UPLOAD_FORM_LIMITS) as form:
            files = [part for part in form.getlist("files") if isinstance(part, UploadFile)]
            return JSONResponse(await asyncio.to_thread(self._write, files))

    def _write(self, files: list[UploadFile]) -> list[str]:
        """All of them, or none."""
        paths = []
        with ExitStack() as stack:
            for upload in files:
                path = stack.enter_context(self.uploads.receiving(harmless_name(upload.filename)))
                with path.open("wb") as file:
                    shutil.copyfileobj(upload.file, file)
                paths.append(str(path))
        return paths
