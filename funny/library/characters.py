"""The queries of the Characters tab and of `funny characters`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from funny.core import ranking
from funny.core.errors import BadInput
from funny.core.ranking import Character, Ranking, Tally
from funny.library import people
from funny.library.filters import Filter
from funny.library.reader import Library, Row
from funny.library.snapshots import literal
from funny.library.views import WITHOUT_SCORES

BEST_LINES = 5
MAX_RANKED = 200
MIN_SEASON_LINES = 20  # with fewer, a season's figure is noise


@dataclass(frozen=True)
class Offer:
    """What can be ranked, and the scope nearest to the one that was asked for."""

    scope: Filter
    datasets: list[str]
    shows: list[str]
    seasons: list[int]
    shown: bool  # whether the dataset's words may be shown


def offer(library: Library, asked: Filter) -> Offer | None:
    """None if no dataset has laughs."""
    known = library.rows(
        """SELECT dataset, series, shown, list(DISTINCT season) AS seasons
        FROM episodes JOIN datasets ON dataset = datasets.name WHERE label = 'laugh'
        GROUP BY dataset, series, shown
        ORDER BY shown DESC, dataset = 'seinfeld' DESC, count(*) DESC, dataset, series"""
    )
    if not known:
        return None
    datasets = list(dict.fromkeys(row["dataset"] for row in known))
    dataset = asked.dataset if asked.dataset in datasets else datasets[0]
    shows = {row["series"]: row["seasons"] for row in known if row["dataset"] == dataset}
    series = asked.series if asked.series in shows else None
    seasons = sorted({s for show in shows if series in (None, show) for s in shows[show]} - {None})
    season = asked.season if asked.season in seasons else None
    scope = Filter(dataset=dataset, series=series, season=season)
    shown = next(row["shown"] for row in known if row["dataset"] == dataset)
    return Offer(scope, datasets, list(shows), seasons, shown)


def resolve(library: Library, name: str, show: str | None, season: int | None) -> Filter:
    """`name` is a dataset, or a show, which is taken from the dataset that has most of it."""
    known = library.rows("SELECT dataset, series FROM lines GROUP BY ALL ORDER BY count(*) DESC, 1")
    rows = [row for row in known if row["dataset"] == name.casefold()]
    if not rows:
        rows, show = known, name
    rows = [row for row in rows if not show or row["series"].casefold() == show.casefold()]
    if not rows:
        names = ", ".join(sorted({row[column] for row in known for column in row}))
        raise BadInput(f"The library has no dataset or show {show}; it has {names or 'none'}.")
    return Filter(
        dataset=rows[0]["dataset"], series=rows[0]["series"] if show else None, season=season
    )


def rank(library: Library, scope: Filter, min_lines: int | None = None) -> Ranking:
    if library.rows("FROM datasets WHERE name = ? AND label <> 'laugh'", [scope.dataset]):
        raise BadInput(
            f"The labels of {scope.dataset} are sarcasm, not laughter, so it is not ranked."
        )
    where, values = _labelled(scope)
    (whole,) = library.rows(
        f"""SELECT count(*) AS lines, count(laugh_seconds) AS timed,
        count(DISTINCT episode_id) AS episodes FROM {WITHOUT_SCORES} WHERE {where}""",
        values,
    )
    least = min_lines or ranking.default_min_lines(whole["lines"])
    by_episode = whole["episodes"] >= ranking.MIN_EPISODES
    nobody = ", ".join(map(literal, ("", *people.NOT_A_PERSON.get(scope.dataset or "", ()))))
    rows = library.rows(
        f"""SELECT speaker AS name, series AS "show", list(unit) AS groups, list(n) AS lines,
            list(laughs) AS laughs, list(seconds) AS seconds, sum(squares) AS squares
        FROM (
            SELECT {_show(scope)} AS series, speaker,
                {"episode_id" if by_episode else "line_id"} AS unit,
                count(*) AS n, count_if(laughed)::INT AS laughs,
                coalesce(sum(laugh_seconds), 0) AS seconds,
                coalesce(sum(laugh_seconds * laugh_seconds), 0) AS squares
            FROM {WITHOUT_SCORES} WHERE {where} GROUP BY ALL
        ) WHERE speaker NOT IN ({nobody})
        GROUP BY ALL HAVING sum(n) >= ? ORDER BY sum(n) DESC, name LIMIT {MAX_RANKED}""",
        [*values, least],
    )
    ranked = ranking.rank(
        [Tally(**row) for row in rows],
        has_lengths=whole["timed"] == whole["lines"] > 0,
        min_lines=least,
        drawn="episodes" if by_episode else "lines",
    )
    return ranked if whole["lines"] else replace(ranked, why_empty=_why_empty(library, scope))


def lines_by(scope: Filter, character: Character) -> Filter:
    show = scope.series if scope.dataset in people.ONE_CAST else character.show
    return scope.model_copy(update={"series": show, "speaker": character.name})


def trends(library: Library, scope: Filter, cast: Sequence[Character]) -> list[Row]:
    where, values = _labelled(scope.model_copy(update={"season": None}))
    return library.rows(
        f"""SELECT {_show(scope)} AS series, speaker, season, avg(laughed::INT) AS rate,
            avg(laugh_seconds) AS seconds
        FROM {WITHOUT_SCORES} WHERE {where} AND season IS NOT NULL AND speaker IN (SELECT unnest(?))
        GROUP BY ALL HAVING count(*) >= {MIN_SEASON_LINES} ORDER BY season""",
        [*values, [character.name for character in cast]],
    )


def set_ups(library: Library, scope: Filter, cast: Sequence[Character]) -> list[Row]:
    """How often each speaker gets a laugh in a turn that follows each other speaker's."""
    where, values = _labelled(scope)
    names = [character.name for character in cast]
    return library.rows(
        f"""SELECT set_up_by, speaker, count(*) AS lines, count_if(laughed) AS laughs
        FROM {WITHOUT_SCORES}
        WHERE {where} AND speaker IN (SELECT unnest(?)) AND set_up_by IN (SELECT unnest(?))
            AND speaker <> set_up_by
        GROUP BY ALL ORDER BY laughs DESC, set_up_by, speaker""",
        [*values, names, names],
    )


def best_lines(library: Library, scope: Filter, character: Character) -> list[Row]:
    """The longest laughs; without lengths, the laughed lines that the model scores highest.

    Lines that are not scored yet fill the list, starting with those long enough to stand alone.
    """
    where, values = _labelled(lines_by(scope, character))
    return library.rows(
        f"""SELECT line_id, text, laugh_seconds, score FROM lines
        WHERE {where} AND shown AND laughed
        ORDER BY laugh_seconds DESC NULLS LAST, score DESC NULLS LAST,
            strlen(text) BETWEEN 50 AND 140 DESC, hash(line_id)
        LIMIT {BEST_LINES}""",
        values,
    )


def _show(scope: Filter) -> str:
    """An expression for the show that, with a name, makes a character."""
    if scope.dataset in people.ONE_CAST:
        return literal(scope.series or scope.dataset or "")
    return "series"


def _why_empty(library: Library, scope: Filter) -> str:
    where, values = scope.where(0)
    (found,) = library.rows(
        f"SELECT count(*) AS lines, count(speaker) AS named FROM lines WHERE {where}", values
    )
    if not found["lines"]:
        return f"There are no lines {scope.words}."
    if not found["named"]:
        return (
            "No line has a named speaker, so nobody can be ranked. Index the episodes again with "
            "a script beside each, or open a line on the Explore tab and name the speakers."
        )
    return "No audience was heard where the speakers are named, so nobody can be ranked."


def _labelled(scope: Filter) -> tuple[str, list[object]]:
    where, values = scope.where(0)
    return f"{where} AND speaker IS NOT NULL AND laughed IS NOT NULL", values
