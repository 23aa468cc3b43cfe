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
from funny.library import importers, snapshots
from funny.library.snapshots import Connection
from funny.runtime.downloads import CONFIG, checkpoint_key, fetch

Row = dict[str, Any]


def literal(value: str | bool | float) -> str:
    """For the statements that take no parameters."""
    return str(duckdb.ConstantExpression(value))


class Library:
    """With `public`, a dataset whose card forbids public display has no text and no media."""

    def __init__(self, *, public: bool = False, allowed: Sequence[str] = ()) -> None:
        self.public, self.allowed = public, [name.strip().casefold() for name in allowed]
        self.lock = threading.Lock()
        self.opened: tuple[Path, Connection, dict[str, str]] | None = None

    @cached_property
    def threshold(self) -> float:
        return float(json.loads((fetch(settings().checkpoint) / CONFIG).read_text())["threshold"])

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[Row]:
        with self.cursor() as cursor:
            found = cursor.execute(sql, parameters).fetchall()
            names = [column[0] for column in cursor.description or ()]
        return [dict(zip(names, row, strict=True)) for row in found]

    def cursor(self) -> Connection:
        return self._open()[1].cursor()

    def definitions(self) -> tuple[Path, dict[str, str]]:
        """The snapshot, and the query behind each view once it is attached as `stored`."""
        file, _, views = self._open()
        return file, views

    def columns(self) -> dict[str, list[str]]:
        """Of each view, without the one that serves only the search."""
        return {
            view: [
                row["column_name"]
                for row in self.rows(f"DESCRIBE {view}")
                if row["column_name"] != "folded"
            ]
            for view in self.definitions()[1]
        }

    def datasets(self) -> list[Row]:
        return self.rows(
            """SELECT datasets.*, count(DISTINCT episode_id) AS episodes,
                count(line_id) AS lines, count(score) AS scored
            FROM datasets LEFT JOIN lines ON dataset = name GROUP BY ALL ORDER BY name"""
        )

    def _open(self) -> tuple[Path, Connection, dict[str, str]]:
        file = importers.ensure()
        with self.lock:
            if not self.opened or self.opened[0] != file:
                connection = duckdb.connect(config=snapshots.OFFLINE | {"temp_directory": ""})
                try:
                    connection.execute(f"ATTACH {literal(str(file))} AS stored (READ_ONLY)")
                    snapshots.check_version(connection, "stored.meta")
                except duckdb.Error as error:
                    raise FunnyError(f"The library cannot be read: {error}") from None
                views = self._views(connection)
                for name, query in views.items():
                    connection.execute(f"CREATE VIEW {name} AS {query}")
                self.opened = file, connection, views
            return self.opened

    def _views(self, connection: Connection) -> dict[str, str]:
        flags = connection.execute("SELECT name, public FROM stored.datasets").fetchall()
        hidden = [n for n, public in flags if self.public and not public and n not in self.allowed]

        def shown(column: str) -> str:
            return f"{column} NOT IN ({', '.join(map(literal, hidden))})" if hidden else "true"

        def masked(*columns: str) -> str:
            return ", ".join(f"CASE WHEN {shown('dataset')} THEN {c} END AS {c}" for c in columns)

        return {
            "datasets": f"SELECT *, {shown('name')} AS shown FROM stored.datasets",
            "episodes": f"""SELECT * EXCLUDE (fingerprint) REPLACE ({masked("media")})
                FROM stored.episodes""",
            "laughs": "SELECT * FROM stored.laughs",
            "lines": f"""SELECT * EXCLUDE (checkpoint) REPLACE ({masked("text", "folded")}),
                    {shown("dataset")} AS shown
                FROM stored.lines LEFT JOIN (
                    FROM stored.scores
                    WHERE checkpoint = {literal(checkpoint_key(settings().checkpoint))}
                ) USING (line_id)""",
        }
