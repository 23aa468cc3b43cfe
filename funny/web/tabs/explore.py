"""The Explore tab. Its whole state is in the address."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from fastapi.responses import FileResponse, HTMLResponse
from starlette.background import BackgroundTask

from funny.display import explore as display
from funny.display.rendering import address, render
from funny.library import browse
from funny.library.filters import Filter
from funny.web.site import Site

router = APIRouter(prefix="/ui", default_response_class=HTMLResponse)

Chosen = Annotated[Filter, Query()]


@router.get("/explore")
def tab(site: Site, chosen: Chosen) -> str:
    library = site.library
    counts = browse.count(library, chosen)
    return render(
        "explore/tab.html",
        chosen=chosen,
        choices=browse.choices(library, chosen),
        counts=counts,
        threshold=library.threshold,
        by_score=display.by_score(counts.by_score, browse.BINS),
        by_season=display.by_season(counts.by_season),
        lines=browse.page(library, chosen),
        episode_title=display.episode_title,
        link=partial(_link, chosen),
    )


@router.get("/datasets")
def datasets(site: Site) -> str:
    return render("explore/datasets.html", datasets=site.library.datasets())


@router.get("/lines.{ending}")
def export(site: Site, ending: Literal["csv", "parquet"], chosen: Chosen) -> FileResponse:
    folder = TemporaryDirectory(prefix="funny-")
    browse.export(site.library, chosen, file := Path(folder.name, f"lines.{ending}"))
    return FileResponse(file, filename=file.name, background=BackgroundTask(folder.cleanup))


def _link(chosen: Filter, **changes: Any) -> str:
    fields = chosen.model_copy(update=changes).model_dump(exclude_defaults=True)
    return address(tab="explore", **fields)
