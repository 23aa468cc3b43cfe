import hashlib
import io
import json
import threading
import zipfile
from dataclasses import replace
from types import SimpleNamespace

import pytest

from funny.core.errors import BadInput, FunnyError, NotFound
from funny.library import browse, characters, importers, sources
from funny.library import clips as library_clips
from funny.library.filters import Filter
from funny.library.reader import Library
from funny.server.background import Background
from funny.server.job_queue import Queue
from tests.library.support import EPISODE, archive, sizes
from tests.support import SKETCH, wait_for, written

SPEECH = "Remarks at a dinner\nTHE PRESIDENT: I am brief. (Laughter.) Thank you.\n"
SARCASM = {"utterance": "Oh, great.", "speaker": "ANA", "context": ["It rains."], "show": "BBT"}
SARCASM |= {"context_speakers": ["BEN"], "sarcasm": True}


def test_the_first_start_has_the_sample_and_seinfeld(command):
    _, rows = command("datasets", "list", "--json")
    assert {row["name"]: row["episodes"] for row in rows if row["installed"]} == {
        "sample": 4,
        "seinfeld": 96,
    }
    assert all(row["source"] and row["licence"] and row["labelled_by"] for row in rows)


@pytest.mark.models
def test_adding_is_repeatable_keeps_scores_and_reaches_an_open_reader(own_library, corpus, command):
    before = sizes(own_library)
    command("datasets", "add", "sitcom-corpus", "--from", corpus)
    assert command("datasets", "score", "sitcom-corpus") == (0, "Scored 4 lines.\n")
    command("datasets", "add", "sitcom-corpus", "--from", corpus)
    assert sizes(own_library) == before | {"sitcom-corpus": (2, 4)}
    assert command("datasets", "score", "sitcom-corpus") == (0, "Scored 0 lines.\n")
    command("datasets", "remove", "sitcom-corpus")
    assert sizes(own_library) == before and not own_library.rows("FROM stored.scores")


def test_downloads(own_library, mirror, monkeypatch, caplog):
    with zipfile.ZipFile(clips := io.BytesIO(), "w") as zipped:
        zipped.write(SKETCH, "utterances_final/1_1.mp4")
    (corpus,), (speeches,), (labels, videos) = sources.DOWNLOADS.values()
    mirror[corpus.path] = archive("x/the_corpus/Tiny.S01E01.merged", EPISODE)
    mirror[speeches.path] = archive("x/a_MASTER_President/2011-01-02.txt", SPEECH)
    mirror[labels.path] = json.dumps({"1_1": SARCASM}).encode()
    with pytest.raises(FunnyError, match="could not be downloaded"):
        importers.add("mustard")
    assert "1.4 GB" in caplog.text
    mirror[videos.path] = clips.getvalue()
    with pytest.raises(FunnyError, match="not the file that was expected"):
        importers.add("mustard")
    ours = replace(videos, sha256=hashlib.sha256(clips.getvalue()).hexdigest())
    monkeypatch.setitem(sources.DOWNLOADS, "mustard", [labels, ours])
    for name in sources.DOWNLOADS:
        importers.add(name)
    assert [sizes(own_library)[name] for name in sources.DOWNLOADS] == [(1, 2)] * 3
    (row,) = browse.page(own_library, Filter(dataset="mustard", media=True))
    assert (row["sarcastic"], row["laughed"]) == (True, None)
    opened = library_clips.to_open(own_library, **library_clips.opening(row, row["line_id"]))
    assert opened.request.file.read_bytes() == SKETCH.read_bytes()
    with pytest.raises(NotFound):
        library_clips.to_open(Library(public=True), **library_clips.opening(row, row["line_id"]))
    with pytest.raises(BadInput, match="sarcasm, not laughter"):
        characters.rank(own_library, Filter(dataset="mustard"))


def test_mustard_without_its_clips_says_so(own_library, tmp_path, caplog):
    written(tmp_path / "m" / "sarcasm_data.json", json.dumps({"1_1": SARCASM}))
    importers.add("mustard", tmp_path / "m")
    assert "1 of MUStARD's 1 clips were not found" in caplog.text


def test_meld_has_a_clip_for_each_line_and_the_corpus_s_laughs(own_library, tmp_path):
    said = ["I bought a very large hat today.", "Does it come with a garage?", "Nobody wrote this."]
    cues = f"# ANA\n1.0\n{said[0]}\n2.0\n# BEN\n3.0\n{said[1]}\n4.0\n4.1\n**LOL**\n"
    corpus = written(tmp_path / "sitcom-corpus" / "Friends.S01E01.merged", cues).parent
    table = ["Utterance,Speaker,Dialogue_ID,Utterance_ID,Season,Episode,StartTime,EndTime"]
    for n, (text, who) in enumerate(zip(said, ("Ana", "Ben", "Ana"), strict=True)):
        table.append(f"{text},{who},0,{n},1,1,00:00:0{n}.000,00:00:0{n}.900")
    written(tmp_path / "meld" / "train_sent_emo.csv", "\n".join(table))
    for n in (1, 2):
        written(tmp_path / "meld" / "train_splits" / f"dia0_utt{n}.mp4", f"clip {n}")
    importers.add("meld", tmp_path / "meld")
    importers.add("sitcom-corpus", corpus)
    rows = browse.page(own_library, Filter(dataset="meld"))
    assert [(row["speaker"], row["laughed"], row["has_media"]) for row in rows] == [
        ("Ana", False, False),
        ("Ben", True, True),
        ("Ana", None, True),
    ]
    opened = library_clips.to_open(own_library, f"line-{rows[2]['line_id']}")
    assert opened.request.file.read_text() == "clip 2"
    assert browse.count(own_library, Filter(series="Friends")).lines == 2
    assert browse.count(own_library, Filter(series="Friends", gallery=True)).lines == 2


def test_starters_without_a_network_give_one_warning(own_library, mirror, configure, caplog):
    before = sizes(own_library)
    importers.add_starters(before)
    assert not caplog.records  # The setting is off.
    configure(starter_datasets=True)
    importers.add_starters(before)
    (warning,) = caplog.records
    assert "lehrer and white-house" in warning.message and sizes(own_library) == before


def test_a_server_adds_the_starters_in_the_background(own_library, mirror, configure):
    configure(starter_datasets=True, background_scoring=True)
    (speeches,) = sources.DOWNLOADS["white-house"]
    mirror[speeches.path] = archive("x/a_MASTER_President/2011-01-02.txt", SPEECH)
    jobs = SimpleNamespace(load_models=lambda _: None, load_error="none here", queue=Queue(1))
    background = Background(jobs, own_library)
    (thread := threading.Thread(target=background._run)).start()
    try:
        assert wait_for(lambda: sizes(own_library).get("white-house")) == (1, 2)
    finally:
        background.stop.set()
        thread.join()


def test_a_starter_that_was_removed_stays_away(own_library, mirror, configure):
    configure(starter_datasets=True)
    (speeches,) = sources.DOWNLOADS["white-house"]
    mirror[speeches.path] = archive("x/a_MASTER_President/2011-01-02.txt", SPEECH)
    importers.add_starters(sizes(own_library))
    assert (
        browse.page(own_library, Filter(dataset="white-house"))[0]["speaker"] == "President Obama"
    )
    importers.remove("white-house")
    importers.add_starters(sizes(own_library))
    assert "white-house" not in sizes(own_library)
