import pyarrow.parquet as pq
import pytest

from funny.core.errors import BadInput
from funny.library import browse, sql
from funny.library.filters import Filter
from funny.library.reader import Library


def test_in_public_a_restricted_dataset_gives_only_statistics(own_library, tmp_path):
    public, seinfeld = Library(public=True), Filter(dataset="seinfeld")
    line = browse.page(own_library, seinfeld)[0]
    assert browse.count(public, seinfeld).by_label == browse.count(own_library, seinfeld).by_label
    assert not browse.page(public, seinfeld)
    searched = browse.count(public, Filter(dataset="seinfeld", search=line["text"]))
    assert (searched.lines, searched.unsearched) == (0, browse.count(public, seinfeld).lines)
    with pytest.raises(BadInput, match="may not be shown"):
        browse.episode_of(public, line["line_id"])
    browse.export(public, Filter(), tmp_path / "a.parquet")
    assert set(pq.read_table(tmp_path / "a.parquet")["dataset"].to_pylist()) == {"sample"}
    assert sql.run(public, "SELECT DISTINCT dataset FROM lines WHERE text > ''")[1] == [["sample"]]
    assert browse.page(Library(public=True, allowed=["Seinfeld"]), seinfeld)[0] == line
