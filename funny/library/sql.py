"""A visitor's own query, in a child process with caps on its time and memory.

The child copies the views and detaches the snapshot, so hidden text is out of its reach.
"""

import json
import os
import subprocess
import sys
import threading
from typing import TYPE_CHECKING, Any

import duckdb

from funny.core.errors import BadInput, Busy, LimitExceeded

if TYPE_CHECKING:
    from funny.library.reader import Library

MAX_QUERY_CHARACTERS = 5000
MAX_CELL_CHARACTERS = 300
MAX_COLUMNS = 60

_running = threading.BoundedSemaphore(2)


def run(library: "Library", query: str) -> tuple[list[str], list[list[str | None]], bool]:
    """The columns, the rows as text, and whether there were more rows than the cap."""
    from funny.core.settings import settings
    from funny.library.reader import literal
    from funny.library.snapshots import OFFLINE
    from funny.media.child import PACKAGE_PARENT

    if len(query) > MAX_QUERY_CHARACTERS:
        raise LimitExceeded(f"A query may have at most {MAX_QUERY_CHARACTERS:,} characters.")
    limits, (file, views) = settings(), library.definitions()
    set_up = [f"ATTACH {literal(str(file))} AS stored (READ_ONLY)"]
    for name, view in views.items():
        columns = "* EXCLUDE (folded)" if name == "lines" else "*"
        set_up += [f"CREATE TABLE {name} AS SELECT {columns} FROM ({view})"] * (
            name in query.lower()
        )
    order = {"query": query, "set_up": set_up, "config": OFFLINE}
    order |= {"rows": limits.sql_rows, "memory_mb": limits.sql_memory_mb}  # type: ignore[dict-item]
    if not _running.acquire(blocking=False):
        raise Busy("Other queries are running; try again in a moment.")
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=json.dumps(order).encode(),
            capture_output=True,
            timeout=limits.sql_seconds,
            env={"PYTHONPATH": str(PACKAGE_PARENT), "SYSTEMROOT": os.getenv("SYSTEMROOT", "")},
        )
    except subprocess.TimeoutExpired:
        raise LimitExceeded(f"The query took more than {limits.sql_seconds:g} s.") from None
    finally:
        _running.release()
    if child.returncode:
        raise LimitExceeded(f"The query needed more than {limits.sql_memory_mb:,} MB.")
    answer = json.loads(child.stdout)
    if "error" in answer:
        raise BadInput(answer["error"])
    return (
        answer["columns"],
        answer["rows"][: limits.sql_rows],
        len(answer["rows"]) > limits.sql_rows,
    )


def _answer(
    query: str, set_up: list[str], config: dict[str, Any], rows: int, memory_mb: int
) -> Any:
    if sys.platform == "linux":  # DuckDB's own limit leaves out the memory of expressions.
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (memory_mb * 10**6,) * 2)
    config |= {"memory_limit": f"{memory_mb * 2 // 3}MB", "threads": 1, "temp_directory": ""}
    connection = duckdb.connect(config=config | {"python_enable_replacements": False})
    try:
        statements = connection.extract_statements(query)
        if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
            return {"error": "Give exactly one SELECT statement."}
        connection.execute(";".join([*set_up, "DETACH stored"]))
        connection.execute("SET enable_external_access = false; SET lock_configuration = true")
        columns = [column[0] for column in connection.execute(query).description or ()]
        if len(columns) > MAX_COLUMNS:
            return {"error": f"Select at most {MAX_COLUMNS} columns."}
        cells = [
            [None if value is None else str(value)[:MAX_CELL_CHARACTERS] for value in row]
            for row in connection.fetchmany(rows + 1)
        ]
        return {"columns": columns, "rows": cells}
    except duckdb.OutOfMemoryException:
        raise
    except (duckdb.Error, UnicodeError) as error:
        return {"error": str(error)[:1000]}


if __name__ == "__main__":
    print(json.dumps(_answer(**json.load(sys.stdin))))
