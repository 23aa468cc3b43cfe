import csv

import pyarrow.parquet as pq
import pytest

from funny.core.settings import settings
from funny.library import browse, importers, sql
from funny.library.filters import Filter
from funny.library.reader import Library
from funny.library.unsaved_scores import unsaved_scores
from funny.runtime.downloads import checkpoint_key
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
    judged = browse.count(own_library, Filter(dataset="sitcom-corpus")).judged.total()
    assert judged == sum(not row["trained_on"] for row in rows)
    assert not browse.count(own_library, Filter(dataset="sample")).judged
    wrong = browse.page(own_library, Filter(dataset="sample", wrong=True))
    assert wrong and all((row["score"] > own_library.threshold) != row["laughed"] for row in wrong)
    assert all(row["vision_share"] > 0 for row in wrong)


def test_exports_follow_the_filter_and_start_no_formula(own_library, corpus, tmp_path):
    importers.add("sitcom-corpus", corpus)
    for name in ("a.csv", "a.parquet"):
        browse.export(own_library, Filter(series="Tiny", label="laugh"), tmp_path / name)
    with (tmp_path / "a.csv").open(encoding="utf-8") as file:
        assert [row["text"] for row in csv.DictReader(file)] == ["'=1+1 is 100% true"] * 2
    names = pq.read_table(tmp_path / "a.parquet").select(["episode_name", "episode_title"])
    assert names.to_pylist()[1] == {"episode_name": "Tiny 1x02", "episode_title": "Title"}
    assert pq.read_table(tmp_path / "a.parquet")["text"].to_pylist() == ["=1+1 is 100% true"] * 2


def test_an_episode_in_two_datasets_counts_once(own_library, corpus):
    before = browse.count(own_library, Filter(series="Seinfeld")).lines
    written(corpus / "Seinfeld.S08E08.merged", EPISODE)
    importers.add("sitcom-corpus", corpus)
    assert browse.count(own_library, Filter(series="Seinfeld")).lines == before
    assert browse.count(own_library, Filter(series="Seinfeld", dataset="sitcom-corpus")).lines == 2
    query = "SELECT count(*) FROM lines WHERE series = 'Seinfeld'"
    assert sql.run(own_library, query)[1] == [[str(before)]]
    importers.remove("seinfeld")
    assert browse.count(own_library, Filter(series="Seinfeld")).lines == 2


def test_validation_episodes_are_not_unseen(own_library, corpus):
    for season in (8, 9):  # Episode 12 is for validation, but all of season 9 is held out.
        written(corpus / f"Seinfeld.S0{season}E12.merged", EPISODE)
    importers.add("seinfeld", corpus)
    key = checkpoint_key(settings().checkpoint)
    lines = browse.page(own_library, Filter(dataset="seinfeld"))
    unsaved_scores().add([(key, line["line_id"], 0.9, 1, 0, 0, 1, False) for line in lines])
    validation, unseen = (
        browse.count(own_library, Filter(dataset="seinfeld", season=season)) for season in (8, 9)
    )
    assert (validation.scored, validation.judged.total()) == (2, 0)
    assert (unseen.scored, unseen.judged.total(), unseen.accuracy) == (2, 2, 0.5)


def test_the_game_repeats_no_line(own_library):
    public, played = Library(public=True), []
    while line_id := browse.quiz_line(public, 1, played):
        assert line_id not in played and browse.episode_of(public, line_id).line["laughed"]
        played.append(line_id)
    assert len(played) > 5
    first = browse.episode_of(own_library, browse.quiz_line(own_library, 1))
    assert first.line["dataset"] == "seinfeld"


def test_a_bad_value_leaves_the_other_filters():
    chosen, (problem,) = Filter.forgiving({"min_score": "150", "search": "hat", "speaker": " "})
    assert chosen == Filter(search="hat") and "“150” is not valid for the lowest score" in problem
