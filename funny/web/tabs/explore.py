"""The Explore tab. Its whole state is in the address, and its parts are loaded one by one."""

from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Request
from fastapi.responses import FileResponse, HTMLResponse

from funny.core.errors import BadInput
from funny.display import explore as display
from funny.display.rendering import address, render
from funny.library import browse, clips, search
from funny.library.filters import Filter
from funny.web import page_parameter
from funny.web.site import Download, Site
from funny.web.tabs import examples, shown_scores, speakers

parts = APIRouter(prefix="/ui", default_response_class=HTMLResponse)


def _chosen(request: Request) -> Filter:
    chosen, problems = Filter.forgiving(request.query_params)
    if problems:
        raise BadInput(" ".join([*problems, "Correct it, or clear the filters."]))
    return chosen


Chosen = Annotated[Filter, Depends(_chosen)]


@parts.get("/explore/frame")
def frame() -> str:
    return render("explore/tab.html")


@parts.get("/explore/filters")
def filters(site: Site, request: Request) -> str:
    """Whatever is wrong with the address, so that it can be put right here."""
    chosen, _ = Filter.forgiving(request.query_params)
    return render(
        "explore/filters.html",
        chosen=chosen,
        typed=request.query_params,
        choices=browse.choices(site.library, chosen),
    )


@parts.get("/explore")
def found(site: Site, chosen: Chosen) -> str:
    library = site.library
    counts = browse.count(library, chosen)
    chosen = chosen.model_copy(update={"page": max(1, min(chosen.page, counts.pages)), "row": None})
    return render(
        "explore/found.html",
        chosen=chosen,
        counts=counts,
        threshold=library.threshold,
        by_score=display.by_score(counts.by_score, browse.BINS),
        by_season=display.by_season(counts.by_season),
        lines=browse.page(library, chosen) if counts.shown else [],
        episode_title=display.episode_title,
        pieces=partial(search.pieces, search=chosen.search, partial=chosen.partial),
        playback=clips.playback,
        opening=clips.opening,
        link=partial(_link, chosen),
    )


@parts.get("/datasets")
def datasets(site: Site) -> str:
    return render("explore/datasets.html", datasets=site.library.datasets())


@parts.get("/lines.{ending}")
async def export(
    site: Site, ending: Literal["csv", "parquet"], chosen: Chosen, work: Download
) -> FileResponse:
    file = work.job.workspace.folder / f"lines.{ending}"
    await work.run(lambda: browse.export(site.library, chosen, file))
    return FileResponse(file, filename=file.name)


def _link(chosen: Filter, **changes: Any) -> str:
    fields = chosen.model_copy(update=changes).model_dump(exclude_defaults=True)
    return address(tab="explore", **fields)


router = APIRouter()
for included in (
    parts,
    page_parameter.router,
    examples.router,
    shown_scores.router,
    speakers.router,
):
    router.include_router(included)
