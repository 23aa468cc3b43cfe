"""Put the page and the API on one server."""

import asyncio
import logging
import os
import threading
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import gradio as gr
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from funny.core import errors
from funny.core.settings import MEGABYTE, settings
from funny.library import importers
from funny.library.reader import Library
from funny.server.background import Background
from funny.server.jobs import Jobs, for_visitor
from funny.web import api, gradio_api, gradio_files, guard, page
from funny.web.site import new_site
from funny.web.tabs import analyse, characters, explore, learn, row, scenes, sql, viewer, why

EXPIRY_CHECK_SECONDS = 5
STATUS_CODES = {
    errors.BadInput: 422,
    errors.NotFound: 404,
    errors.LimitExceeded: 413,
    errors.Cancelled: 409,
    errors.Busy: 503,
    errors.ModelUnavailable: 503,
}

log = logging.getLogger(__name__)


def create_app(*, public: bool = False, allowed: Sequence[str] = ()) -> FastAPI:
    folder = TemporaryDirectory(prefix="funny-", ignore_cleanup_errors=True)
    # Gradio's own folder is shared with other apps and users, and outlives the server.
    uploads = Path(folder.name).resolve() / "uploads"
    os.environ["GRADIO_TEMP_DIR"] = str(uploads)
    jobs = Jobs(Path(folder.name) / "jobs")
    background = Background(jobs)

    async def expire() -> None:
        while True:
            await asyncio.sleep(EXPIRY_CHECK_SECONDS)
            await asyncio.to_thread(jobs.expire)
            await asyncio.to_thread(_delete_old, uploads)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        background.start()
        threading.Thread(target=_build_library, daemon=True).start()
        expiry = asyncio.create_task(expire())
        yield
        background.stop.set()
        expiry.cancel()
        jobs.cancel_all()
        folder.cleanup()

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.state.site = new_site(jobs, Library(public=public, allowed=allowed))
    app.add_middleware(gradio_files.OnlyUploads, uploads=uploads)
    app.add_middleware(guard.Guard, background=background, public=public)
    for module in (api, page, analyse, why, explore, row, sql, characters, learn, viewer, scenes):
        app.include_router(module.router)
    app.add_api_route("/openapi.json", api.schema)
    app.router.routes.append(gradio_files.ClientUploads(uploads))
    app.add_exception_handler(errors.FunnyError, _refuse)
    app.add_exception_handler(OSError, _refuse)

    @app.exception_handler(RequestValidationError)
    def refuse_field(_: Request, error: RequestValidationError) -> JSONResponse:
        return guard.refusal(
            422, f"The field {error.errors()[0]['loc'][-1]} is missing or not valid."
        )

    blocks = page.build(jobs, uploads)
    gradio_api.add_endpoints(blocks, app.state.site)
    return gr.mount_gradio_app(
        app,
        blocks,
        "/",
        max_file_size=round(settings().max_upload_mb * MEGABYTE),
        footer_links=[],
        run_history=False,
        show_error=False,
        enable_monitoring=False,
        ssr_mode=False,
        **page.look(),
    )


def _refuse(_: Request, error: Exception) -> JSONResponse:
    shown = for_visitor(error)
    return guard.refusal(STATUS_CODES.get(type(shown), 500), str(shown))


def _build_library() -> None:
    try:
        importers.ensure()
    except (errors.FunnyError, OSError) as error:
        log.error("The library is not available. %s", error)


def _delete_old(uploads: Path) -> None:
    oldest = time.time() - 60 * settings().keep_minutes
    for file in uploads.glob("*/*"):
        with suppress(OSError):
            if file.stat().st_mtime < oldest:
                file.unlink()
                file.parent.rmdir()
