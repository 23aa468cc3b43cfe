from dataclasses import replace

import pytest

from funny.core.errors import BadInput, InternalError, LimitExceeded
from funny.library import snapshots, sql
from tests.support import written


def test_the_sql_box_answers_one_select_within_its_caps(own_library, configure):
    from funny.web.tabs.sql import EXAMPLES

    assert all(sql.run(own_library, query)[0] for query in EXAMPLES.values())
    columns, rows, more = sql.run(own_library, "select speaker, NULL, speaker from LINES; -- all")
    assert (len(columns), len(rows), more, rows[0][1]) == (3, 500, True, None)
    configure(sql_seconds=2)
    with pytest.raises(LimitExceeded, match="2 s"):
        sql.run(own_library, "SELECT sum(hash(range)) FROM range(100000000000)")
    configure(sql_seconds=60, sql_memory_mb=500)
    with pytest.raises(LimitExceeded, match="500 MB"):
        sql.run(own_library, "SELECT md5(repeat('x', 1500000000))")


@pytest.mark.parametrize(
    "query",
    [
        "",
        "DELETE FROM lines",
        "SELECT 1; SELECT 2",
        "SET enable_external_access = true",
        "COPY (SELECT 1) TO '{folder}/out.csv'",
        "FROM read_text('{folder}/own.txt')",
        "FROM glob('{folder}/*')",
        "FROM read_blob('{snapshot}')",
        "FROM stored.lines",
    ],
)
def test_the_sql_box_does_nothing_else(own_library, tmp_path, query):
    written(tmp_path / "own.txt", "private")
    with pytest.raises(BadInput):
        sql.run(own_library, query.format(folder=tmp_path, snapshot=snapshots.current()))
    assert not (tmp_path / "out.csv").exists()


def test_a_failure_of_ours_is_neither_the_querys_nor_lack_of_memory(own_library, caplog):
    defined = own_library.definitions()
    own_library.definitions = lambda: replace(defined, file=defined.file.with_name("gone.duckdb"))
    with pytest.raises(InternalError, match="fault in funny"):
        sql.run(own_library, "SELECT 1")
    assert "gone.duckdb" in caplog.text


def test_the_tables_are_listed_and_a_cut_cell_is_marked(own_library):
    tables = [name for (name,) in sql.run(own_library, "SHOW TABLES")[1]]
    assert tables == ["datasets", "episodes", "laughs", "lines", "repeats"]
    (cells,) = sql.run(own_library, "SELECT repeat('a', 300), repeat('a', 301)")[1]
    assert cells == ["a" * 300, "a" * 300 + "…"]
