"""Query a library that holds every dataset, each line with a score. The aim is under 100 ms.

A second argument names a folder in which the library is kept, so that a later run only queries.
"""

import os
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import data_folder, seconds
from funny.core.figures import Cell, Table
from funny.core.settings import settings
from funny.library import browse, characters, importers, snapshots
from funny.library.filters import Filter
from funny.library.reader import Library
from funny.runtime.downloads import checkpoint_key

DATASETS = ("lehrer", "white-house", "sitcom-corpus", "meld", "mustard")
REPEATS = 7
VIEWS = {
    "no filter": Filter(),
    "filter": Filter(series="Friends", speaker="Joey", label="laugh", min_score=50),
    "search for a rare word": Filter(search="sandwich"),
    "search for “hat”": Filter(search="hat"),
    "search for “the”": Filter(search="the"),
    "search for a phrase": Filter(search="thank you"),
    "search for “of the”": Filter(search="of the"),
    "search for “it's”": Filter(search="it's"),
    "search for parts of words": Filter(search="hat", partial=True),
    "search, sorted by score": Filter(search="the", sort="score"),
    "clips": Filter(gallery=True),
    "sort by score": Filter(sort="score", descending=True),
    "sort by text": Filter(sort="text"),
}


def queries(library: Library) -> dict[str, Callable[[], object]]:
    work: dict[str, Callable[[], object]] = {}
    for name, chosen in VIEWS.items():
        work[f"{name}: counts"] = partial(browse.count, library, chosen)
        work[f"{name}: rows"] = partial(browse.page, library, chosen)
    work["the filters' choices"] = partial(browse.choices, library, Filter())
    line_id = browse.page(library, Filter(dataset="white-house"))[0]["line_id"]
    work["opening a row"] = partial(browse.episode_of, library, line_id)
    work["a round of the game"] = partial(browse.quiz_line, library, 1)
    for dataset in ("sitcom-corpus", "white-house"):
        work[f"ranking {dataset}"] = partial(characters.rank, library, Filter(dataset=dataset))
    speeches = Filter(dataset="white-house")
    cast = characters.rank(library, speeches).characters
    work["speakers by season"] = partial(characters.trends, library, speeches, cast)
    work["who sets up whom"] = partial(characters.set_ups, library, speeches, cast)
    work["a speaker's best lines"] = partial(characters.best_lines, library, speeches, cast[0])
    work["the list of datasets"] = library.datasets
    return work


def timing(name: str, work: Callable[[], object]) -> dict[str, Cell]:
    """The processor's time is summed over the cores, and says more on a busy machine."""
    walls, used = [], []
    for _ in range(REPEATS):
        start = time.process_time()
        walls.append(seconds(work))
        used.append(time.process_time() - start)
    wall, cpu = (round(1000 * statistics.median(times)) for times in (walls, used))
    return {"query": name, "ms": wall, "processor ms": cpu}


def make_up_scores() -> None:
    """For every line, since the queries must pay for the join."""
    with snapshots.writing() as connection:
        connection.execute("DELETE FROM scores")
        connection.execute(
            "INSERT INTO scores SELECT ?, line_id, random(), 1, 0, 0, 1, false FROM lines",
            [checkpoint_key(settings().checkpoint)],
        )


def build(data: Path) -> dict[str, float]:
    """Whatever the library still lacks, and the seconds that each step took."""
    took = {} if snapshots.current() else {"the first start": seconds(importers.ensure)}
    present = {dataset["name"] for dataset in Library().datasets()}
    for name in DATASETS:
        if name not in present:
            took[name] = seconds(partial(importers.add, name, data / name))
    if any(dataset["scored"] < dataset["lines"] for dataset in Library().datasets()):
        make_up_scores()
    return took


if __name__ == "__main__":
    data = data_folder()
    with TemporaryDirectory() as scratch:
        kept = sys.argv[2] if len(sys.argv) > 2 else scratch
        # In a folder of its own, so that made-up scores never reach a library that is in use.
        os.environ["FUNNY_DATA_DIR"] = str(Path(kept, "benchmark"))
        took = build(data)
        library = Library()
        took["opening a changed library"] = seconds(library.definitions)
        first_search = partial(browse.count, library, Filter(search="a"))
        took["the first search, which indexes the words"] = seconds(first_search)
        rows = [timing(name, work) for name, work in queries(library).items()]
        lines = sum(dataset["lines"] for dataset in library.datasets())
    note = "Seconds for " + ", ".join(f"{name}: {spent:.1f}" for name, spent in took.items()) + "."
    print(Table(f"Median time of a query over {lines:,} lines", rows, [note]).markdown())
