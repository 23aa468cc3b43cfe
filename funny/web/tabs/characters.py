"""The Characters tab."""

from functools import partial

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from funny.core.ranking import Character
from funny.display import characters as charts
from funny.display.rendering import address, render
from funny.library import characters as queries
from funny.library.filters import Filter, Whole
from funny.web.site import Site

IN_CHARTS = 6

router = APIRouter(prefix="/ui", default_response_class=HTMLResponse)


class Choice(Filter, frozen=True):
    min_lines: Whole | None = None
    first: str | None = None
    second: str | None = None


@router.get("/characters")
def tab(site: Site, request: Request) -> str:
    library, (chosen, problems) = site.library, Choice.forgiving(request.query_params)
    if not (offer := queries.offer(library, chosen)):
        return render("characters/empty.html")
    scope = offer.scope
    ranked = queries.rank(library, scope, chosen.min_lines)
    by_key = {f"{one.name}, {one.show}": one for one in ranked.characters}
    pair = []
    for field, default in zip(("first", "second"), by_key, strict=False):
        key = getattr(chosen, field) if getattr(chosen, field) in by_key else default
        pair.append((field, key, by_key[key], queries.best_lines(library, scope, by_key[key])))
    cast = ranked.most_spoken(IN_CHARTS)
    set_ups = queries.set_ups(library, scope, cast) if cast else []
    return render(
        "characters/tab.html",
        offer=offer,
        problems=problems,
        min_lines=chosen.min_lines,
        ranked=ranked,
        link=partial(_link, scope),
        names={key: one.name for key, one in by_key.items()},
        pair=pair,
        by_season=charts.trends(cast, queries.trends(library, scope, cast)) if cast else None,
        set_ups=set_ups,
        set_up_map=charts.set_ups(cast, set_ups),
    )


def _link(scope: Filter, character: Character, **more: int) -> str:
    lines = queries.lines_by(scope, character).model_dump(exclude_defaults=True)
    return address(tab="explore", **lines, **more)
