import csv
import io
import json
import subprocess
import sys
import tarfile
import zipfile

import duckdb
import numpy as np
import pyarrow.parquet as pq
import pytest

from funny.core import ranking
from funny.core.errors import BadInput, FunnyError, LimitExceeded
from funny.library import browse, characters, importers, snapshots, sql
from funny.library.filters import Filter
from funny.library.reader import Library
from tests.support import SKETCH, mock_server, written

EPISODE = "# ANA\n1.0\n=1+1 is 100% true\n2.0\n2.1\n**LOL**\n# BEN\n3.0\nIt’s NOT.\n4.0\n"
SPEECH = "Remarks at a dinner\nTHE PRESIDENT: I am brief. (Laughter.) Thank you.\n"
SARCASM = {"utterance": "Oh, great.", "speaker": "ANA", "context": ["It rains."], "show": "BBT"}
SARCASM |= {"context_speakers": ["BEN"], "sarcasm": True}


@pytest.fixture
def corpus(tmp_path):
    for number in (1, 2):
        written(tmp_path / "corpus" / f"Tiny.S01E0{number}.Title.merged", EPISODE)
    return tmp_path / "corpus"


def sizes(library):
    return {row["name"]: (row["episodes"], row["lines"]) for row in library.datasets()}


def archive(name, text):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:gz") as tar:
        (member := tarfile.TarInfo(name)).size = len(text.encode())
        tar.addfile(member, io.BytesIO(text.encode()))
    return file.getvalue()


def test_the_first_start_has_the_sample_and_seinfeld(command):
    _, rows = command("datasets", "list", "--json")
    assert {row["name"]: row["episodes"] for row in rows if row["installed"]} == {
        "sample": 4,
        "seinfeld": 96,
    }
    assert all(row["source"] and row["licence"] and row["labelled_by"] for row in rows)


def test_adding_is_repeatable_keeps_scores_and_reaches_an_open_reader(own_library, corpus, command):
    before = sizes(own_library)
    command("datasets", "add", "sitcom-corpus", "--from", corpus)
    assert command("datasets", "score", "sitcom-corpus") == (0, "Scored 4 lines.\n")
    command("datasets", "add", "sitcom-corpus", "--from", corpus)
    assert sizes(own_library) == before | {"sitcom-corpus": (2, 4)}
    assert command("datasets", "score", "sitcom-corpus") == (0, "Scored 0 lines.\n")
    command("datasets", "remove", "sitcom-corpus")
    assert sizes(own_library) == before and not own_library.rows("FROM stored.scores")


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


def test_downloads(own_library, configure, tmp_path, monkeypatch):
    with zipfile.ZipFile(clips := io.BytesIO(), "w") as zipped:
        zipped.write(SKETCH, "utterances_final/1_1.mp4")
    files = {
        importers.ON_GITHUB["sitcom-corpus"]: archive("x/the_corpus/Tiny.S01E01.merged", EPISODE),
        importers.ON_GITHUB["white-house"]: archive("x/a_MASTER_President/2011-01-02.txt", SPEECH),
        importers.ON_GITHUB["mustard"]: json.dumps({"1_1": SARCASM}).encode(),
    }
    with mock_server(
        lambda _, path, *__: (200, files[path[1:]]) if path[1:] in files else (404, {})
    ) as url:
        configure(github_url=url, cache_dir=tmp_path / "cache")
        monkeypatch.setenv("HF_ENDPOINT", url)
        with pytest.raises(FunnyError, match="could not be downloaded"):
            importers.add("mustard")
        files[importers.MUSTARD_CLIPS] = clips.getvalue()
        for name in importers.ON_GITHUB:
            importers.add(name)
    assert [sizes(own_library)[name] for name in importers.ON_GITHUB] == [(1, 2)] * 3
    (row,) = browse.page(own_library, Filter(dataset="mustard", media=True))
    assert (row["sarcastic"], row["laughed"]) == (True, None)
    assert (
        snapshots.media_folder(row["episode_id"]) / "source.mp4"
    ).read_bytes() == SKETCH.read_bytes()
    with pytest.raises(BadInput, match="sarcasm, not laughter"):
        characters.rank(own_library, Filter(dataset="mustard"))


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


def test_in_public_a_restricted_dataset_gives_only_statistics(own_library, tmp_path):
    public, seinfeld = Library(public=True), Filter(dataset="seinfeld")
    line = browse.page(own_library, seinfeld)[0]
    assert browse.count(public, seinfeld).by_label == browse.count(own_library, seinfeld).by_label
    assert not browse.page(public, seinfeld)
    assert not browse.count(public, Filter(dataset="seinfeld", search=line["text"][:20])).lines
    with pytest.raises(BadInput, match="may not be shown"):
        browse.episode_of(public, line["line_id"])
    browse.export(public, Filter(), tmp_path / "a.parquet")
    assert set(pq.read_table(tmp_path / "a.parquet")["dataset"].to_pylist()) == {"sample"}
    assert sql.run(public, "SELECT DISTINCT dataset FROM lines WHERE text > ''")[1] == [["sample"]]
    assert browse.page(Library(public=True, allowed=["Seinfeld"]), seinfeld)[0] == line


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


def test_a_snapshot_opens_in_plain_duckdb(own_library):
    with duckdb.connect(snapshots.current(), read_only=True) as connection:
        assert connection.sql("SELECT count(*) FROM laughs WHERE line_id IS NULL").fetchall() == [
            (1,)
        ]


def test_the_friends_ranking(data, own_library, command):
    command("datasets", "add", "sitcom-corpus", "--from", data / "sitcom-corpus")
    _, (result,) = command("characters", "Friends", "--json")
    rates = {
        "Chandler": 0.405,
        "Joey": 0.376,
        "Phoebe": 0.365,
        "Ross": 0.310,
        "Rachel": 0.275,
        "Monica": 0.247,
    }
    assert {c["name"]: c["laugh_rate"] for c in result["characters"]} == pytest.approx(
        rates, abs=0.005
    )
    assert [c["name"] for c in result["characters"]] == list(rates)
    assert all(c["interval"][0] < c["laugh_rate"] < c["interval"][1] for c in result["characters"])
    assert (
        result["measure"] == ranking.BY_RATE and result["characters"][0]["seconds_per_line"] is None
    )


def test_the_two_measures_can_crown_different_characters():
    def tally(name, laughs, seconds):
        return ranking.Tally(name, "", range(40), [10] * 40, [laughs] * 40, np.resize(seconds, 40))

    cast = [
        tally("Often", 6, [5, 7]),
        tally("Long", 3, [8, 10]),
        ranking.Tally("Guest", "", [0], [2], [2], [9]),
    ]
    ranked = ranking.rank(cast, has_lengths=True, min_lines=5, drawn="episodes")
    assert [(c.name, c.value) for c in ranked.characters] == [("Long", 0.9), ("Often", 0.6)]
    assert "Long is the funniest" in ranked.verdict and "Often leads" in ranked.verdict
    assert ranked.characters[0].value_interval == pytest.approx((0.869, 0.931), abs=0.005)
    twins = [tally("A", 3, [5, 7]), tally("B", 3, [7, 5.1])]
    assert (
        "too close" in ranking.rank(twins, has_lengths=True, min_lines=5, drawn="episodes").verdict
    )
