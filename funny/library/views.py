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
from funny.library.writer import LINES_PER_EPISODE, Score, run_with_rows
from funny.runtime.downloads import checkpoint_key

SHIPPED_SCORES = DATASETS / "seinfeld-scores.parquet"
WITHOUT_SCORES = "lines_without_scores"  # DuckDB would pay for the join even if it went unused.
# With `score`, `trained_on` and `validation`, side by side with no join: for reading all lines.
ALL_AT_ONCE = "lines_beside_scores"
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
        lines = f"SELECT * EXCLUDE (folded, repeated, stored_row) FROM ({self.views['lines']})"
        offered = {name: self.views[name] for name in ("datasets", "episodes", "laughs")}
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
        "validation_episodes": _ids(held_out.validation_episodes(connection)),
        "current_scores": _as_current(_scores()),
        "repeated_episodes": f"""SELECT episode_id FROM stored.episodes
            WHERE dataset IN {OVERLAPPING} QUALIFY 1 < dense_rank() OVER (
                PARTITION BY series, season, episode
                ORDER BY dataset = 'meld', {shown("dataset")} DESC, dataset)""",
    }
    lines = f"""SELECT * REPLACE ({masked("text", "folded")}, {named}, {show}),
        {shown("dataset")} AS shown, episode_id IN (FROM repeated_episodes) AS repeated,
        lines.rowid AS stored_row FROM stored.lines"""
    views = {
        "datasets": f"SELECT *, {shown('name')} AS shown FROM stored.datasets",
        "episodes": f"""SELECT * EXCLUDE (fingerprint) REPLACE ({masked("media")}, {show}),
            episode_id IN (FROM repeated_episodes) AS repeated FROM stored.episodes""",
        "laughs": "SELECT * FROM stored.laughs",
        WITHOUT_SCORES: lines,
        "lines": f"{lines} LEFT JOIN current_scores USING (line_id)",
        ALL_AT_ONCE: f"{lines} POSITIONAL JOIN scores_in_order",
    }
    return Definitions(file, helpers, views)


def create(connection: Connection, defined: Definitions) -> None:
    for name, query in defined.helpers.items():
        connection.execute(f"CREATE TABLE {name} AS {query}")
    connection.execute(
        """CREATE TABLE scores_in_order AS
        SELECT line_id AS scored_id, score, trained_on, validation
        FROM stored.lines LEFT JOIN current_scores USING (line_id) ORDER BY lines.rowid"""
    )
    for name, query in defined.views.items():
        connection.execute(f"CREATE VIEW {name} AS {query}")


def add_scores(connection: Connection, scores: Sequence[Score]) -> None:
    """To the views, for the lines that have none. The snapshot stays as it is."""
    new = _as_current(
        f"""FROM incoming WHERE c0 = {literal(checkpoint_key(settings().checkpoint))}
        AND c1 NOT IN (SELECT line_id FROM current_scores)"""
    )
    statements = f"""INSERT INTO current_scores {new};
        UPDATE scores_in_order AS old
        SET score = new.score, trained_on = new.trained_on, validation = new.validation
        FROM current_scores AS new
        WHERE scored_id = line_id AND old.score IS NULL AND line_id IN (SELECT c1 FROM incoming)"""
    run_with_rows(connection, statements, scores)


def _as_current(scores: str) -> str:
    """A query of rows like those in `scores`, as rows of `current_scores`."""
    return f"""SELECT * EXCLUDE (checkpoint),
        line_id // {LINES_PER_EPISODE} IN (FROM validation_episodes) AS validation
        FROM ({scores}) AS scores (checkpoint, line_id)"""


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
