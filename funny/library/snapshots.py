"""The library's files. The highest-numbered snapshot is the library, and it never changes.

In DuckDB a writer locks readers out, so the writer works on a copy and renames it when it is whole.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb
from filelock import FileLock

from funny.core.errors import FunnyError
from funny.core.settings import settings

SCHEMA_VERSION = 1
SCHEMA = Path(__file__).with_name("schema.sql")
OFFLINE: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}
STORAGE_VERSION = "v1.0.0"  # of DuckDB's file format, so that users' own tools open a snapshot
PORTABLE = OFFLINE | {"storage_compatibility_version": STORAGE_VERSION}

Connection = duckdb.DuckDBPyConnection


def literal(value: str | bool | float) -> str:
    """For the statements that take no parameters."""
    return str(duckdb.ConstantExpression(value))


def folder() -> Path:
    return settings().data_dir / "library"


def media_folder(episode_id: int) -> Path:
    return folder() / "media" / str(episode_id)


def current() -> Path | None:
    return max(_snapshots(), default=None)


def check_version(connection: Connection, table: str = "meta") -> None:
    if connection.execute(f"SELECT schema_version FROM {table}").fetchall() != [(SCHEMA_VERSION,)]:
        raise FunnyError(f"The library in {folder()} is from a newer version of funny; upgrade.")


def check_writable() -> None:
    """Long work asks first, so that it is not done in vain."""
    if settings().read_only_library:
        raise FunnyError("The library is read-only, since FUNNY_READ_ONLY_LIBRARY is set.")


@contextmanager
def writing() -> Iterator[Connection]:
    """The next snapshot. If the block fails or the process dies, nothing has changed."""
    check_writable()
    folder().mkdir(parents=True, exist_ok=True)
    with FileLock(folder() / "lock"):
        last, draft = current(), folder() / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        file = draft / "next.duckdb"
        try:
            if last:
                _copy(last, file)
            with duckdb.connect(file, config=PORTABLE) as connection:
                if not last:
                    connection.execute(SCHEMA.read_text(encoding="utf-8"))
                    connection.execute("INSERT INTO meta VALUES (?)", [SCHEMA_VERSION])
                check_version(connection)
                yield connection
                used = connection.execute("SELECT episode_id FROM episodes").fetchall()
                connection.execute("CHECKPOINT")
            with file.open("r+b") as written:
                os.fsync(written.fileno())
            number = int(last.stem.rpartition("-")[2]) + 1 if last else 1
            file.rename(folder() / f"library-{number:09}.duckdb")
        except duckdb.IOException as error:
            raise FunnyError(
                f"The library could not be written, and is unchanged: {error}"
            ) from None
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        _tidy({media_folder(episode_id) for (episode_id,) in used}, first=not last)


def _copy(snapshot: Path, target: Path) -> None:
    """A file keeps its storage version, so one of another version is copied row by row."""
    source = shutil.copyfile(snapshot, target.with_name("previous.duckdb"))
    with duckdb.connect(source, read_only=True, config=OFFLINE) as connection:
        tags = connection.execute("SELECT tags FROM duckdb_databases() WHERE path IS NOT NULL")
        version = tags.fetchall()[0][0]["storage_version"]
    if version.startswith(STORAGE_VERSION):
        source.rename(target)
        return
    with duckdb.connect(target, config=PORTABLE) as connection:
        connection.execute(f"ATTACH {literal(str(source))} AS old (READ_ONLY)")
        connection.execute(f'COPY FROM DATABASE old TO "{target.stem}"')


def _snapshots() -> list[Path]:
    return sorted(folder().glob(f"library-{'[0-9]' * 9}.duckdb"))


def _tidy(used: set[Path], *, first: bool) -> None:
    """The snapshot before this one stays, for a reader that is about to open it."""
    for old in _snapshots()[:-2]:
        with suppress(OSError):  # Windows refuses while a reader has it open.
            old.unlink()
    for media in () if first else set(folder().glob("media/*")) - used:
        shutil.rmtree(media, ignore_errors=True)
