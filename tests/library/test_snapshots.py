import subprocess
import sys

import duckdb
import pytest

from funny.core.errors import BadInput, FunnyError
from funny.library import importers, snapshots
from funny.library.reader import Library
from tests.library.support import sizes
from tests.support import written


def test_a_failed_or_killed_import_changes_nothing(own_library, corpus, tmp_path):
    importers.add("sitcom-corpus", corpus)
    before = sizes(own_library)
    with pytest.raises(BadInput, match="holds nothing"):
        importers.add("sitcom-corpus", written(tmp_path / "other" / "a.txt", "x").parent)
    code = """import os; from funny.library import snapshots
with snapshots.writing() as c:
    c.execute("DELETE FROM lines; CHECKPOINT"); os.kill(os.getpid(), 9)"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == -9
    assert sizes(Library()) == before
    importers.remove("sitcom-corpus")
    assert "sitcom-corpus" not in sizes(own_library)


def test_a_library_from_a_newer_version_is_left_alone(own_library):
    with snapshots.writing() as connection:
        connection.execute("UPDATE meta SET schema_version = 99")
    for use in (own_library.datasets, lambda: importers.remove("sample")):
        with pytest.raises(FunnyError, match="newer version"):
            use()


def test_a_read_only_library_is_read_but_never_written(own_library, configure):
    configure(read_only_library=True)
    assert "sample" in sizes(own_library)
    with pytest.raises(FunnyError, match="read-only"):
        importers.remove("sample")


def test_a_snapshot_opens_in_plain_duckdb(own_library):
    with duckdb.connect(snapshots.current(), read_only=True) as connection:
        assert connection.sql("SELECT count(*) FROM laughs WHERE line_id IS NULL").fetchall() == [
            (1,)
        ]
