"""What a request must pass before any route sees it, and the headers of every answer."""

import ipaddress
import re
import time
from typing import Any
from urllib.parse import urlsplit

from fastapi.responses import JSONResponse
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from funny.core.settings import MEGABYTE, settings
from funny.server.background import Background

MAX_FORM_BYTES = 4 * MEGABYTE  # beyond the pasted text, for a request that is no upload
# A form's fields, unlike its files, are held in memory.
UPLOAD_FORM_LIMITS: Any = {"max_fields": 20, "max_files": 10}
UPLOADS = re.compile(
    r"/gradio_api/upload|/api/\w+|/ui/(?:uploads|scenes)|/jobs/[^/]+/(?:reaction|export)"
)
# The rest of Gradio's routes proxy, redirect, record or run code, and the page needs none of them.
GRADIO_ROUTES = re.compile(
    r"/gradio_api/(?:upload|queue/join|queue/data|heartbeat/\w+|info/?|cancel|reset/?|app_id/?)"
)
HEADERS = {
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:",
    "Referrer-Policy": "same-origin",  # The address holds the job's token.
    "X-Content-Type-Options": "nosniff",
}


def refusal(status: int, message: str) -> JSONResponse:
    return JSONResponse({"error": message}, status)


def max_form_bytes() -> float:
    return settings().max_text_mb * MEGABYTE + MAX_FORM_BYTES


def max_upload_mb() -> float:
    return min(settings().max_upload_mb, settings().visitors_disk_mb)


def is_upload(scope: Scope) -> bool:
    return scope["method"] == "POST" and bool(UPLOADS.fullmatch(scope["path"]))


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    def __init__(self, app: ASGIApp, background: Background, public: bool) -> None:
        self.app, self.background, self.public = app, background, public

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        if scope["path"] != "/api/status":
            self.background.requested_at = time.monotonic()
        await (self._refusal(scope) or self.app)(scope, receive, with_headers)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers, path = Headers(scope=scope), scope["path"]
        # A proxy, or another site's script that has rebound its name, would get hidden datasets.
        if not self.public and ("x-forwarded-for" in headers or not _names_loopback(headers)):
            return refusal(
                403, "This server is for its own machine; set FUNNY_PUBLIC=1 to share it."
            )
        if path.startswith("/gradio_api/") and not GRADIO_ROUTES.fullmatch(path):
            return refusal(404, "There is nothing at this address.")
        if scope["method"] in ("GET", "HEAD"):
            return None
        if headers.get("sec-fetch-site") == "cross-site":
            return refusal(403, "Another site may not send requests here.")
        # The HTTP server reads no more than this length, so a header that lies gains nothing.
        if "transfer-encoding" in headers:
            return refusal(411, "Send the upload with a Content-Length header.")
        limit = max_upload_mb() * MEGABYTE if is_upload(scope) else max_form_bytes()
        if int(headers.get("content-length", 0)) > limit:
            return refusal(413, f"The upload is larger than the limit of {limit / MEGABYTE:g} MB.")
        return None


def _names_loopback(headers: Headers) -> bool:
    try:
        return is_loopback(urlsplit(f"//{headers.get('host', '')}").hostname or "")
    except ValueError:
        return False
