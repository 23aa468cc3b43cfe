"""The Analyse tab's "Try jokes": several punchlines on one set-up, or a list of separate jokes."""

import threading
from typing import Annotated

from fastapi import APIRouter, Form, Request
from fastapi.responses import HTMLResponse

from funny.display.rendering import render
from funny.pipeline import drafts
from funny.runtime.model_thread import import_in_turn
from funny.web.site import in_queue

router = APIRouter(prefix="/ui/writer", default_response_class=HTMLResponse)

Text = Annotated[str, Form()]


@router.post("/punchlines")
async def try_punchlines(request: Request, set_up: Text = "", punchlines: Text = "") -> str:
    def work(cancel: threading.Event) -> str:
        import_in_turn("funny.pipeline.analysing")
        scored = drafts.score_punchlines(set_up, drafts.split_jokes(punchlines), cancel)
        return render("analyse/writer/drafts.html", drafts=scored)

    return await in_queue(request, work)


@router.post("/jokes")
async def score_jokes(request: Request, jokes: Text = "") -> str:
    def work(cancel: threading.Event) -> str:
        import_in_turn("funny.pipeline.analysing")
        scored = drafts.score_jokes(drafts.split_jokes(jokes), cancel)
        return render("analyse/writer/drafts.html", drafts=scored)

    return await in_queue(request, work)
