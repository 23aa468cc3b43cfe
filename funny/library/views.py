"""What readers see of a snapshot: hidden text masked, repeats marked, and the scores joined on.

Nothing here writes, so a library that is read-only, or from an earlier version, gets all of it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from funny.core.sample import DATASETS
from funny.core.settings import settings
from funny.library import held_out, people
from funny.library.catalogue import OWN_SOURCE
from funny.library.snapshots import Connection, literal
from funny.library.writer import LINES_PER_EPISODE
from funny.runtime.downloads import checkpoint_key

SHIPPED_SCORES = DATASETS / "seinfeld-scores.parquet"
WITHOUT_SCORES = "lines_without_scores"  # DuckDB would pay for the join even if it went unused.
# Where several of these have an episode, only one counts. MELD has only parts of episodes.
OVERLAPPING = "('seinfeld', 'sitcom-corpus', 'meld')"


@dataclass(frozen=True)
class Definitions:
    """Queries by name, for a connection to which the snapshot is attached as `stored`."""

    file: Path
    helpers: dict[str, str]  # small tables, which the views use
    views: dict[str, str]

    @property
    def tables(self) -> dict[str, str]:
        """What the SQL box offers. A plain count over its `lines` counts no line twice."""
        lines = f"SELECT * EXCLUDE (folded, repeated) FROM ({self.views['lines']})"
        offered = {name: query for name, query in self.views.items() if name != WITHOUT_SCORES}
        return offered | {
            "lines": f"{lines} WHERE NOT repeated",
            "repeats": f"{lines} WHERE repeated",
        }

    def copying(self, query: str) -> list[str]:
        """Statements that leave only `tables`, with rows in those that the query names."""
        statements = [f"ATTACH {literal(str(self.file))} AS stored (READ_ONLY)"]
        statements += [f"CREATE TABLE {name} AS {rows}" for name, rows in self.helpers.items()]
        for name, rows in self.tables.items():
            limit = "" if name in query.lower() else "LIMIT 0"
            statements.append(f"CREATE TABLE {name} AS FROM ({rows}) {limit}")
        return [*statements, *(f"DROP TABLE {name}" for name in self.helpers), "DETACH stored"]


def define(connection: Connection, file: Path, hidden: Sequence[str]) -> Definitions:
    def shown(column: str) -> str:
        return f"{column} NOT IN ({', '.join(map(literal, hidden))})" if hidden else "true"

    def masked(*columns: str) -> str:
        return ", ".join(f"CASE WHEN {shown('dataset')} THEN {c} END AS {c}" for c in columns)

    aliases = people.aliases(connection, "stored")
    named = ", ".join(f"{people.renamed(c, aliases)} AS {c}" for c in ("speaker", "set_up_by"))
    show = f"{_one_spelling(connection)} AS series"
    helpers = {
        "current_scores": _scores(),
        "validation_episodes": _ids(held_out.validation_episodes(connection)),
        "repeated_episodes": f"""SELECT episode_id FROM stored.episodes
            WHERE dataset IN {OVERLAPPING} QUALIFY 1 < dense_rank() OVER (
                PARTITION BY series, season, episode
                ORDER BY dataset = 'meld', {shown("dataset")} DESC, dataset)""",
    }
    lines = f"""SELECT * REPLACE ({masked("text", "folded")}, {named}, {show}),
        {shown("dataset")} AS shown, episode_id IN (FROM repeated_episodes) AS repeated
        FROM stored.lines"""
    views = {
        "datasets": f"SELECT *, {shown('name')} AS shown FROM stored.datasets",
        "episodes": f"""SELECT * EXCLUDE (fingerprint) REPLACE ({masked("media")}, {show}),
            episode_id IN (FROM repeated_episodes) AS repeated FROM stored.episodes""",
        "laughs": "SELECT * FROM stored.laughs",
        WITHOUT_SCORES: lines,
        "lines": f"""{lines} LEFT JOIN (
                SELECT * EXCLUDE (checkpoint),
                    line_id // {LINES_PER_EPISODE} IN (FROM validation_episodes) AS validation
                FROM current_scores
            ) USING (line_id)""",
    }
    return Definitions(file, helpers, views)


def _scores() -> str:
    """The stored ones, then the shipped. A line's id holds a digest of its episode's words."""
    ours = f"checkpoint = {literal(checkpoint_key(settings().checkpoint))}"
    stored = f"FROM stored.scores WHERE {ours}"
    if not SHIPPED_SCORES.exists():
        return stored
    return f"""{stored} UNION ALL FROM read_parquet({literal(str(SHIPPED_SCORES))})
        WHERE {ours} AND line_id NOT IN (SELECT line_id {stored})"""


def _one_spelling(connection: Connection) -> str:
    """An expression for the show. Version 0.1.0 could store both Taxi and taxi in one dataset."""
    misspelt = connection.execute(
        """SELECT DISTINCT dataset, d.title FROM stored.episodes JOIN stored.datasets AS d
        ON dataset = d.name WHERE source = ? AND series <> d.title""",
        [OWN_SOURCE],
    ).fetchall()
    cases = " ".join(f"WHEN {literal(name)} THEN {literal(title)}" for name, title in misspelt)
    return f"CASE dataset {cases} ELSE series END" if cases else "series"


def _ids(episode_ids: Iterable[int]) -> str:
    return f"SELECT unnest({literal(str(list(episode_ids)))}::BIGINT[]) AS episode_id"
