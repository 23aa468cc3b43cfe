"""Put the page and the API on one server."""

import logging
import os
import threading
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import gradio as gr
from fastapi import FastAPI

from funny.core import errors
from funny.core.settings import MEGABYTE, settings
from funny.files.scratch import OwnedFolder
from funny.library import importers
from funny.library.reader import Library
from funny.server import whisper_sizes
from funny.server.background import Background
from funny.server.conversions import Conversions
from funny.server.disk import Disk
from funny.server.followup import FollowUp
from funny.server.housekeeping import Housekeeping
from funny.server.jobs import Jobs
from funny.server.uploads import Uploads
from funny.web import api, gradio_api, gradio_files, guard, intake, page, refusals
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
    player,
    results,
    row,
    scenes,
    sql,
    viewer,
    why,
    writer,
)

ANALYSE_TAB = (form, results, analyse, player, edits, why, exports, compare, writer)

log = logging.getLogger(__name__)


def create_app(*, public: bool = False, allowed: Sequence[str] = ()) -> FastAPI:
    sizes, folder = whisper_sizes.offered(public=public), OwnedFolder()
    # Gradio's own folder is shared with other apps and users, and outlives the server.
    uploads = Uploads(folder.path / "uploads")
    os.environ["GRADIO_TEMP_DIR"] = str(uploads.folder)
    jobs = Jobs(folder.path / "jobs", Disk(folder.path, uploads))
    library, conversions = Library(public=public, allowed=allowed), Conversions(jobs)
    background = Background(jobs, library)
    housekeeping = Housekeeping(jobs, uploads, folder.root.parent)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        housekeeping.start()
        background.start()
        threading.Thread(target=_build_library, daemon=True).start()
        yield
        background.stop.set()
        conversions.stop()
        housekeeping.stop()
        jobs.cancel_all()
        folder.delete()

    field_bytes = round(guard.max_form_bytes())  # By default, a field of text may have only 1 MB.
    app = FastAPI(lifespan=lifespan, openapi_url=None, form_limits={"max_part_size": field_bytes})
    app.state.folder = folder
    app.state.site = Services(jobs, FollowUp(jobs), conversions, library, uploads, sizes)
    app.add_middleware(gradio_files.OnlyUploads, uploads=uploads.folder)
    app.add_middleware(intake.Intake, jobs=jobs)
    refusals.install(app)
    app.add_middleware(guard.Guard, background=background, public=public)
    for module in (api, page, *ANALYSE_TAB, explore, row, sql, characters, learn, viewer, scenes):
        app.include_router(module.router)
    app.add_api_route("/openapi.json", api.schema)
    app.router.routes.append(gradio_files.ClientUploads(uploads))
    blocks = page.build(sizes)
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


def _build_library() -> None:
    try:
        importers.ensure()
    except (errors.FunnyError, OSError) as error:
        log.error("The library is not available. %s", error)
