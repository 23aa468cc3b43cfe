"""The Analyse tab's "Try jokes": several punchlines on one set-up, or a list of separate jokes."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, Request
from fastapi.responses import HTMLResponse

from funny.display.rendering import render
from funny.pipeline import drafts
from funny.runtime.model_thread import import_in_turn
from funny.web.site import question

router = APIRouter(prefix="/ui/writer", default_response_class=HTMLResponse)

Text = Annotated[str, Form()]


@router.post("/punchlines")
async def try_punchlines(request: Request, set_up: Text = "", punchlines: Text = "") -> str:
    endings = drafts.split_jokes(punchlines)
    return await _ranked(request, partial(drafts.score_punchlines, set_up, endings))


@router.post("/jokes")
async def score_jokes(request: Request, jokes: Text = "") -> str:
    return await _ranked(request, partial(drafts.score_jokes, drafts.split_jokes(jokes)))


async def _ranked(request: Request, score: Callable[..., list[drafts.Draft]]) -> str:
    """It gives way to other work after each draft."""

    def work() -> str:
        import_in_turn("funny.pipeline.analysing")
        scored = score(running.job.workspace.cancel, running.step)
        return render("analyse/writer/drafts.html", drafts=scored)

    async with question(request) as running:
        return await running.run(work)
