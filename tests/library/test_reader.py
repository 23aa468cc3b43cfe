import pyarrow.parquet as pq
import pytest

from funny.core.errors import BadInput
from funny.core.settings import settings
from funny.library import browse, importers, sql
from funny.library.filters import Filter
from funny.library.reader import Library
from funny.library.unsaved_scores import unsaved_scores
from funny.runtime.downloads import checkpoint_key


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


def test_searches_and_scores_keep_to_their_lines_as_the_library_changes(own_library, corpus):
    def found():
        chosen = Filter(search="100% true", sort="score", descending=True)
        return [(row["episode"], row["score"]) for row in browse.page(own_library, chosen)]

    assert found() == []
    importers.add("sitcom-corpus", corpus)
    first, second = browse.page(own_library, Filter(search="is 100 true"))
    key, index = checkpoint_key(settings().checkpoint), own_library.indexed
    unsaved_scores().add([(key, second["line_id"], 0.2, 1, 0, 0, 1, False)])
    assert found() == [(2, 0.2), (1, None)]
    unsaved_scores().save()
    unsaved_scores().add([(key, first["line_id"], 0.7, 1, 0, 0, 1, False)])
    assert found() == [(1, 0.7), (2, 0.2)] and own_library.indexed is index
    for name in ("sample", "seinfeld"):
        importers.remove(name)
        assert found() == [(1, 0.7), (2, 0.2)]
    importers.remove("sitcom-corpus")
    assert found() == []
