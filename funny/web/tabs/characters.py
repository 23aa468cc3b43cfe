"""The Characters tab."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse

from funny.core.ranking import Character, Ranking
from funny.display import characters as display
from funny.display import markup
from funny.display.clip import score_bar
from funny.display.markup import escape
from funny.library import characters as queries
from funny.library.filters import Filter, Whole
from funny.library.reader import Row
from funny.web.site import Site

IN_CHARTS = 6

router = APIRouter(prefix="/ui", default_response_class=HTMLResponse)


class Choice(Filter, frozen=True):
    min_lines: Whole | None = None
    first: str | None = None
    second: str | None = None


@router.get("/characters")
def tab(site: Site, chosen: Annotated[Choice, Query()]) -> str:
    library = site.library
    known = library.rows(
        """SELECT dataset, series, list(DISTINCT season) AS seasons
        FROM episodes JOIN datasets ON dataset = datasets.name WHERE label = 'laugh'
        GROUP BY ALL ORDER BY count(*) DESC, dataset, series"""
    )
    if not known:
        return '<p class="card">The library has no dataset with laughs.</p>'
    shows = [row for row in known if row["dataset"] == chosen.dataset] or [
        row for row in known if row["dataset"] == known[0]["dataset"]
    ]
    own = next((row for row in shows if row["series"] == chosen.series), None)
    seasons = sorted({s for row in ([own] if own else shows) for s in row["seasons"]} - {None})
    season = chosen.season if chosen.season in seasons else None
    scope = Filter(
        dataset=shows[0]["dataset"], series=own["series"] if own else None, season=season
    )
    ranked = queries.rank(library, scope, chosen.min_lines)
    names = {row["series"]: row["series"] for row in shows}
    form = f"""<form class="card filters" id="cast-form" data-tab="characters">
{markup.select("dataset", "Dataset", {r["dataset"]: r["dataset"] for r in known}, scope.dataset)}
{markup.select("series", "Show", {"": "All"} | names, scope.series)}
{markup.select("season", "Season", {"": "All"} | {s: str(s) for s in seasons}, season)}
<label>Minimum of lines<input type="number" name="min_lines" min="1"
  placeholder="{ranked.min_lines}" value="{chosen.min_lines or ""}"></label>
<button hidden></button></form>"""
    table = display.ranking(ranked, lambda character: _link(scope, character))
    ranking = f'<section class="card"><h3>Who is funniest?</h3>{table}</section>'
    if not ranked.characters:
        return form + ranking
    cast = sorted(ranked.characters, key=lambda character: -character.lines)[:IN_CHARTS]
    set_ups = queries.set_ups(library, scope, cast)
    sections = [_pair(site, scope, ranked, chosen)]
    trends = queries.trends(library, scope, cast)
    if len({row["season"] for row in trends}) > 1:
        sections.append(f"<h3>By season</h3>{display.trends(cast, trends)}")
    if set_ups:
        sections.append(
            f"<h3>Who sets up whom</h3>{_best_pair(set_ups)}{display.set_ups(cast, set_ups)}"
        )
    cards = "".join(f'<section class="card">{section}</section>' for section in sections)
    return f'{form}<div class="columns">{ranking}{cards}</div>'


def _link(scope: Filter, character: Character, **more: int) -> str:
    place = {"dataset": scope.dataset, "series": character.show, "season": scope.season}
    return markup.address(tab="explore", **place, speaker=character.name, **more)


def _best_pair(set_ups: Sequence[Row]) -> str:
    best = set_ups[0]
    return f"""<p class="scope">{escape(best["speaker"])} gets {best["laughs"]:,} laughs in
{best["lines"]:,} lines that answer {escape(best["set_up_by"])}, the most of any pair.</p>"""


def _pair(site: Site, scope: Filter, ranked: Ranking, chosen: Choice) -> str:
    cast = {f"{one.name}, {one.show}": one for one in ranked.characters}
    columns = []
    for default, (field, key) in zip(
        cast, (("first", chosen.first), ("second", chosen.second)), strict=False
    ):
        one = cast[key := key if key and key in cast else default]
        low, high = (display.amount(one, value) for value in one.value_interval)
        lines = "".join(
            f'<a href="{_link(scope, one, row=line["line_id"])}#row"><span></span>'
            f"<span>{escape(line['text'])}</span>{_merit(line)}</a>"
            for line in queries.best_lines(site.library, scope, one)
        )
        picker = markup.select(field, "Character", {k: c.name for k, c in cast.items()}, key)
        figure = markup.verdict(
            "heard", f"{one.lines:,} lines", display.amount(one, one.value), f"{low} to {high}"
        )
        lines = lines or "<small>None can be listed: they are unscored, or not public.</small>"
        columns.append(
            f"""<div>{picker.replace("<select ", '<select form="cast-form" ')}
<div class="verdicts">{figure}</div><h4>Best lines</h4><div class="rows">{lines}</div></div>"""
        )
    by_length = ranked.characters[0].seconds_per_line is not None
    how = "got the longest laughs" if by_length else "got a laugh and the model’s highest scores"
    return f"""<h3>Side by side</h3><div class="columns pair">{"".join(columns)}</div>
<small>The best lines are those that {how}.</small>"""


def _merit(line: Row) -> str:
    if line["laugh_seconds"]:
        return f'<span class="chip heard">{line["laugh_seconds"]:.1f} s</span>'
    return score_bar(line["score"])
