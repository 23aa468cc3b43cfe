"""Read the current snapshot, through views that hide what may not be shown."""

import json
import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import duckdb

from funny.core.errors import FunnyError
from funny.core.settings import settings
from funny.library import importers, snapshots, views
from funny.library.snapshots import Connection, literal
from funny.library.unsaved_scores import unsaved_scores
from funny.library.views import ALL_AT_ONCE, WITHOUT_SCORES, Definitions
from funny.library.word_index import Phrase, WordIndex
from funny.runtime.downloads import CONFIG, fetch

LINES_INDEXED_AT_ONCE = 50_000

Row = dict[str, Any]


class Library:
    """With `public`, a dataset whose card forbids public display has no text and no media."""

    def __init__(self, *, public: bool = False, allowed: Sequence[str] = ()) -> None:
        self.public, self.allowed = public, [name.strip().casefold() for name in allowed]
        self.lock = threading.Lock()
        self.opened: tuple[Connection, Definitions] | None = None
        self.scores_taken = 0  # the version of the unsaved scores that the connection has
        self.index_lock = threading.Lock()
        self.indexed: tuple[object, WordIndex] | None = None  # with a digest of its lines

    @cached_property
    def threshold(self) -> float:
        return float(json.loads((fetch(settings().checkpoint) / CONFIG).read_text())["threshold"])

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[Row]:
        with self.cursor() as cursor:
            values = [
                self._index(cursor).bitmap(value) if isinstance(value, Phrase) else value
                for value in parameters
            ]
            found = cursor.execute(sql, values).fetchall()
            names = [column[0] for column in cursor.description or ()]
        return [dict(zip(names, row, strict=True)) for row in found]

    def cursor(self) -> Connection:
        return self._open()[0].cursor()

    def definitions(self) -> Definitions:
        return self._open()[1]

    def columns(self) -> dict[str, list[str]]:
        """Of each table in the SQL box."""
        return {
            name: [row["column_name"] for row in self.rows(f"DESCRIBE {query}")]
            for name, query in self.definitions().tables.items()
        }

    def datasets(self) -> list[Row]:
        return self.rows(
            f"""SELECT datasets.*, coalesce(episodes, 0) AS episodes, coalesce(lines, 0) AS lines,
                coalesce(scored, 0) AS scored
            FROM datasets LEFT JOIN (
                SELECT dataset AS name, count(DISTINCT episode_id) AS episodes, count(*) AS lines,
                    count(score) AS scored
                FROM {ALL_AT_ONCE} GROUP BY ALL
            ) USING (name) ORDER BY name"""
        )

    def prepare_search(self) -> None:
        """Otherwise the first search builds the index, which takes a second in a large library."""
        with self.cursor() as cursor:
            self._index(cursor)

    def _index(self, cursor: Connection) -> WordIndex:
        """Of the cursor's snapshot. It outlasts a change of scores or speakers, but not of rows."""
        ((size, digest),) = cursor.execute(
            f"""SELECT coalesce(max(stored_row) + 1, 0), bit_xor(hash(stored_row, line_id, shown))
            FROM {WITHOUT_SCORES}"""
        ).fetchall()
        with self.index_lock:
            if not self.indexed or self.indexed[0] != digest:
                texts = cursor.sql(f"SELECT stored_row, folded FROM {WITHOUT_SCORES} WHERE shown")
                self.indexed = digest, WordIndex(texts.to_arrow_reader(LINES_INDEXED_AT_ONCE), size)
            return self.indexed[1]

    def _open(self) -> tuple[Connection, Definitions]:
        file = importers.ensure()
        with self.lock:
            if not self.opened or self.opened[1].file != file:
                self.opened, self.scores_taken = self._connect(file), 0
            if (unsaved := unsaved_scores()).version != self.scores_taken:
                self.scores_taken = unsaved.version
                views.add_scores(self.opened[0], unsaved.rows())
            return self.opened

    def _connect(self, file: Path) -> tuple[Connection, Definitions]:
        connection = duckdb.connect(config=snapshots.OFFLINE | {"temp_directory": ""})
        try:
            connection.execute(f"ATTACH {literal(str(file))} AS stored (READ_ONLY)")
            snapshots.check_version(connection, "stored.meta")
        except duckdb.Error as error:
            raise FunnyError(f"The library cannot be read: {error}") from None
        flags = connection.execute("SELECT name, public FROM stored.datasets").fetchall()
        hidden = [n for n, public in flags if self.public and not public and n not in self.allowed]
        defined = views.define(connection, file, hidden)
        views.create(connection, defined)
        return connection, defined
