"""Importing the sitcom corpus, and querying it at its own size and at ten times that."""

import os
from collections.abc import Callable
from functools import partial
from tempfile import TemporaryDirectory

from benchmarks.common import data_folder, seconds
from funny.core.figures import Cell, Table
from funny.core.settings import settings
from funny.library import browse, characters, importers, snapshots
from funny.library.filters import Filter
from funny.library.reader import Library
from funny.runtime.downloads import checkpoint_key

VIEWS = {
    "no filter": Filter(),
    "filter": Filter(series="Friends", speaker="Joey", label="laugh", min_score=50),
    "search": Filter(search="sandwich"),
    "sort by score": Filter(sort="score", descending=True),
    "sort by text": Filter(sort="text"),
}


def explore(library: Library, chosen: Filter) -> object:
    return [query(library, chosen) for query in (browse.count, browse.choices, browse.page)]


def timings(library: Library) -> dict[str, Cell]:
    work: dict[str, Callable[[], object]] = {
        n: partial(explore, library, f) for n, f in VIEWS.items()
    }
    work["ranking"] = partial(characters.rank, library, Filter(dataset="sitcom-corpus"))
    lines = browse.count(library, Filter()).lines
    return {"lines": lines} | {name: round(1000 * seconds(run, 7)) for name, run in work.items()}


def multiply(times: int) -> None:
    """With a made-up score for every line, since the queries must pay for the join."""
    with snapshots.writing() as connection:
        for table, ids in (("episodes", ""), ("lines", ", line_id + (n << 56) AS line_id")):
            connection.execute(
                f"""INSERT INTO {table}
                SELECT * EXCLUDE (n) REPLACE (episode_id + (n << 40) AS episode_id{ids})
                FROM {table}, range(1, {times}) AS copies(n)"""
            )
        connection.execute("DELETE FROM scores")
        connection.execute(
            "INSERT INTO scores SELECT ?, line_id, random(), 1, 0, 0, 1, false FROM lines",
            [checkpoint_key(settings().checkpoint)],
        )


if __name__ == "__main__":
    corpus = data_folder() / "sitcom-corpus"
    with TemporaryDirectory() as scratch:
        os.environ["FUNNY_DATA_DIR"] = scratch
        first_start = seconds(importers.ensure)
        importers.remove("seinfeld")
        importing = seconds(partial(importers.add, "sitcom-corpus", corpus))
        rows = []
        for times in (1, 10):
            multiply(times)
            rows.append(timings(Library()))
    note = f"The first start takes {first_start:.1f} s, and the import {importing:.1f} s."
    print(Table("Milliseconds for counts, choices and a page of rows", rows, [note]).markdown())
