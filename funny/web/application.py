"""Put the page and the API on one server."""

import asyncio
import logging
import os
import threading
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import gradio as gr
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from funny.core import errors
from funny.core.settings import MEGABYTE, settings
from funny.library import importers
from funny.library.reader import Library
from funny.server.background import Background
from funny.server.followup import FollowUp
from funny.server.jobs import Jobs, for_visitor
from funny.server.uploads import Uploads
from funny.web import api, gradio_api, gradio_files, guard, page
from funny.web.site import Services
from funny.web.tabs import (
    analyse,
    characters,
    compare,
    edits,
    explore,
    exports,
    form,
    learn,
    results,
    row,
    scenes,
    sql,
    viewer,
    why,
    writer,
)

ANALYSE_TAB = (form, results, analyse, edits, why, exports, compare, writer)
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
    uploads = Uploads(Path(folder.name).resolve() / "uploads")
    os.environ["GRADIO_TEMP_DIR"] = str(uploads.folder)
    jobs = Jobs(Path(folder.name) / "jobs")
    background = Background(jobs)

    async def expire() -> None:
        while True:
            await asyncio.sleep(EXPIRY_CHECK_SECONDS)
            await asyncio.to_thread(jobs.expire)
            await asyncio.to_thread(uploads.delete_old)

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

    field_bytes = round(guard.max_form_bytes())  # By default, a field of text may have only 1 MB.
    app = FastAPI(lifespan=lifespan, openapi_url=None, form_limits={"max_part_size": field_bytes})
    app.state.site = Services(
        jobs, FollowUp(jobs), Library(public=public, allowed=allowed), uploads
    )
    app.add_middleware(gradio_files.OnlyUploads, uploads=uploads.folder)
    app.add_middleware(guard.Guard, background=background, public=public)
    for module in (api, page, *ANALYSE_TAB, explore, row, sql, characters, learn, viewer, scenes):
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

    @app.exception_handler(400)
    def refuse_form(_: Request, error: HTTPException) -> JSONResponse:
        if "exceeded maximum size" in error.detail:
            limit = settings().max_text_mb
            return guard.refusal(413, f"A field is larger than the limit of {limit:g} MB for text.")
        return guard.refusal(422, "The request is not a form that can be read.")

    blocks = page.build()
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
