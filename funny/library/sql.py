"""A visitor's own query, in a child process with caps on its time and memory.

The child copies the views and detaches the snapshot, so hidden text is out of its reach.
"""

import os
import threading
from typing import TYPE_CHECKING, Any

import duckdb

from funny.core import child
from funny.core.errors import BadInput, Busy, LimitExceeded

if TYPE_CHECKING:
    from funny.library.reader import Library

MAX_QUERY_CHARACTERS = 5000
MAX_CELL_CHARACTERS = 300
MAX_COLUMNS = 60

_running = threading.BoundedSemaphore(2)


def run(library: Library, query: str) -> tuple[list[str], list[list[str | None]], bool]:
    """The columns, the rows as text, and whether there were more rows than the cap."""
    from funny.core.settings import settings
    from funny.library.snapshots import OFFLINE

    if len(query) > MAX_QUERY_CHARACTERS:
        raise LimitExceeded(f"A query may have at most {MAX_QUERY_CHARACTERS:,} characters.")
    limits, set_up = settings(), library.definitions().copying(query)
    # DuckDB's own limit leaves out the memory of expressions, so the process has one too.
    config = OFFLINE | {"memory_limit": f"{limits.sql_memory_mb * 2 // 3}MB"}
    order = {"query": query, "set_up": set_up, "config": config, "rows": limits.sql_rows + 1}
    environment = {"SYSTEMROOT": os.getenv("SYSTEMROOT", "")}
    if not _running.acquire(blocking=False):
        raise Busy("Other queries are running; try again in a moment.")
    try:
        running = child.LimitedChild("query", __name__, order, limits.sql_memory_mb, environment)
        if not running.finished.wait(limits.sql_seconds):
            running.stop()
            raise LimitExceeded(f"The query took more than {limits.sql_seconds:g} s.")
    finally:
        _running.release()
    header, rows = running.result()
    return header, rows[: limits.sql_rows], len(rows) > limits.sql_rows


def _answer(query: str, set_up: list[str], config: dict[str, Any], rows: int) -> Any:
    config |= {"threads": 1, "temp_directory": "", "python_enable_replacements": False}
    try:
        connection = duckdb.connect(config=config)
        connection.execute(";".join(set_up))
        connection.execute("SET enable_external_access = false; SET lock_configuration = true")
        return _select(connection, query, rows)
    except duckdb.OutOfMemoryException:
        raise MemoryError from None


def _select(connection: duckdb.DuckDBPyConnection, query: str, rows: int) -> Any:
    """Only an error in here can be the query's fault."""
    try:
        statements = connection.extract_statements(query)
        if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
            raise BadInput("Give exactly one SELECT statement.")
        columns = [column[0] for column in connection.execute(query).description or ()]
        if len(columns) > MAX_COLUMNS:
            raise BadInput(f"Select at most {MAX_COLUMNS} columns.")
        return columns, [list(map(_cell, row)) for row in connection.fetchmany(rows)]
    except duckdb.OutOfMemoryException, duckdb.InternalException:
        raise
    except (duckdb.Error, UnicodeError, OverflowError) as error:
        raise BadInput(str(error)[:1000]) from None


def _cell(value: object) -> str | None:
    if value is None:
        return None
    text = str(value)
    return text[:MAX_CELL_CHARACTERS] + "…" if len(text) > MAX_CELL_CHARACTERS else text


if __name__ == "__main__":
    child.serve(_answer, lambda mb: LimitExceeded(f"The query needed more than {mb:,} MB."))
