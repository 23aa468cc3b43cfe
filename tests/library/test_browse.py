import csv

import pyarrow.parquet as pq
import pytest

from funny.library import browse, importers
from funny.library.filters import Filter
from tests.library.support import EPISODE, sizes
from tests.support import written


def test_filters_combine_and_search_is_literal(own_library, corpus):
    importers.add("sitcom-corpus", corpus)

    def found(**fields):
        chosen = Filter(dataset="sitcom-corpus", **fields)
        rows = browse.page(own_library, chosen)
        assert browse.count(own_library, chosen).lines == len(rows)
        return [(row["episode"], row["speaker"]) for row in rows]

    assert found(label="laugh", episode=2) == [(2, "Ana")]
    assert found(search="it's not", season=1, descending=True) == [(2, "Ben"), (1, "Ben")]
    assert found(search="%") == [(1, "Ana"), (2, "Ana")]
    assert found(search="_") == found(speaker="' OR 1=1 --") == found(media=True) == []


def test_pages_neither_repeat_nor_skip_a_line(own_library):
    pages = [
        browse.page(own_library, Filter(dataset="sample", sort="speaker", page=n))
        for n in (1, 2, 3)
    ]
    rows = [row for page in pages for row in page]
    assert len({row["line_id"] for row in rows}) == len(rows) == sizes(own_library)["sample"][1]
    assert [row["speaker"] for row in rows] == sorted(row["speaker"] for row in rows)


@pytest.mark.models
def test_accuracy_leaves_out_what_the_model_was_trained_on(own_library, corpus, command):
    written(corpus / "Friends.S01E01.merged", EPISODE.replace("true", "false"))
    written(corpus / "Friends.S01E02.merged", EPISODE.replace("true", "wrong"))
    importers.add("sitcom-corpus", corpus)
    command("datasets", "score", "sitcom-corpus")
    command("datasets", "score", "sample")
    rows = browse.page(own_library, Filter(dataset="sitcom-corpus"))
    assert {row["series"] for row in rows if row["trained_on"]} == {"Friends"}
    assert browse.count(own_library, Filter()).judged.total() == sum(
        not r["trained_on"] for r in rows
    )
    wrong = browse.page(own_library, Filter(dataset="sample", wrong=True))
    assert wrong and all((row["score"] > own_library.threshold) != row["laughed"] for row in wrong)
    assert all(row["vision_share"] > 0 for row in wrong)


def test_exports_follow_the_filter_and_start_no_formula(own_library, corpus, tmp_path):
    importers.add("sitcom-corpus", corpus)
    for name in ("a.csv", "a.parquet"):
        browse.export(own_library, Filter(series="Tiny", label="laugh"), tmp_path / name)
    with (tmp_path / "a.csv").open(encoding="utf-8") as file:
        assert [row["text"] for row in csv.DictReader(file)] == ["'=1+1 is 100% true"] * 2
    assert pq.read_table(tmp_path / "a.parquet")["text"].to_pylist() == ["=1+1 is 100% true"] * 2
