"""Score the library's lines that a visitor has in view. The page asks once it has shown them."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Body, Request

from funny.display.rendering import render
from funny.library import browse, scoring
from funny.library.filters import Whole
from funny.web.site import Site, question

MAX_LINES = 40
PARTS = ("bar", "card")  # templates in explore/scores/

LineIds = Annotated[list[Whole], Body(max_length=MAX_LINES)]

router = APIRouter(prefix="/ui")


@router.post("/scores")
async def score(request: Request, site: Site, line_ids: LineIds) -> dict[str, dict[str, str]]:
    """By each line's id, the HTML of every part that shows its score."""
    async with question(request) as work:

        def run() -> None:
            for _ in scoring.score_shown(site.library, line_ids, work.job.workspace.cancel):
                work.step()

        await work.run(run)
    lines = await asyncio.to_thread(browse.lines_by_id, site.library, line_ids)
    return {
        str(line["line_id"]): {p: render(f"explore/scores/{p}.html", line=line) for p in PARTS}
        for line in lines
    }
