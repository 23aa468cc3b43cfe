import io
import json
import tarfile
import zipfile

import pytest

from funny.core.errors import BadInput, FunnyError
from funny.library import browse, characters, importers, snapshots
from funny.library.filters import Filter
from tests.library.support import EPISODE, sizes
from tests.support import SKETCH, mock_server

SPEECH = "Remarks at a dinner\nTHE PRESIDENT: I am brief. (Laughter.) Thank you.\n"
SARCASM = {"utterance": "Oh, great.", "speaker": "ANA", "context": ["It rains."], "show": "BBT"}
SARCASM |= {"context_speakers": ["BEN"], "sarcasm": True}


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
