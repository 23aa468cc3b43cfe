import os
import re
import signal
import threading
from pathlib import Path

import pytest

from funny.core import sample
from funny.core.errors import BadInput, NotFound
from funny.library import analysed, browse, characters, indexing, own_episodes, snapshots
from funny.library.episode_names import episode_at
from funny.library.filters import Filter
from funny.library.reader import Library
from funny.pipeline import saved
from funny.text.subtitles import read_subtitles
from tests.library.support import analyse_without_models, stored_analysis
from tests.support import SKETCH, SUBTITLES, sound_of, wait_for, write_media, written


@pytest.mark.models
def test_a_folder_is_indexed_once_past_a_bad_file(own_library, tmp_path, command):
    folder, truth = tmp_path / "show", read_subtitles(SUBTITLES)
    written(folder / "Show.S01E01.mp4", "not a video")
    write_media(folder / "Show.S02E03.The.Fridge.wav", sound_of(SKETCH))
    written(
        folder / "Show.S02E03.The.Fridge.EN.srt", re.sub(r"[A-Z]+: ", "", SUBTITLES.read_text())
    )
    written(
        folder / "Show.S02E03.The.Fridge.txt", "\n".join(f"{x.speaker}: {x.text}" for x in truth)
    )
    status, (done,) = command("index", folder, "--name", "Seinfeld", "--json")
    assert (status, done["dataset"], done["indexed"], len(done["failed"])) == (
        1,
        "my-seinfeld",
        1,
        1,
    )
    rows = browse.page(own_library, Filter(dataset="my-seinfeld", season=2, episode=3))
    assert [row["speaker"] for row in rows] == [line.speaker for line in truth]
    assert sum(row["laughed"] for row in rows) == len(sample.sketches()["smart-fridge"].laughs)
    assert {row["label_origin"] for row in rows} == {"detected"}
    clip = saved.open_clip(snapshots.media_folder(rows[0]["episode_id"]))
    assert [m.score for m in clip.analysis.moments] == [
        row["score"] for row in rows
    ] and clip.preview
    assert command("index", folder, "--name", "Seinfeld", "--json")[1][0]["skipped"] == 1
    assert (
        command("characters", "my-seinfeld", "--json")[1][0]["measure"] == "laugh seconds per line"
    )
    command("datasets", "remove", "my-seinfeld")
    assert not clip.preview.exists() and (folder / "Show.S02E03.The.Fridge.wav").exists()


@pytest.mark.models
def test_dask_finishes_although_a_worker_is_killed(own_library, tmp_path, caplog):
    from distributed import Client, LocalCluster

    (folder := tmp_path / "show").mkdir()
    for number in range(1, 5):
        write_media(folder / f"S01E0{number}.wav", sound_of(SKETCH, 0, 7 + number))
        written(folder / f"S01E0{number}.srt", "1\n00:00:03,500 --> 00:00:05,600\nAn interview.\n")
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path / "dask"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        processes, killed = client.run(os.getpid), []

        def kill_one():
            busy = wait_for(
                lambda: [w.address for w in cluster.scheduler.workers.values() if w.processing]
            )
            os.kill(processes[busy[0]], signal.SIGKILL)
            killed.append(busy[0])

        threading.Thread(target=kill_one).start()
        done = indexing.index(folder, "Show", cluster.scheduler_address)
    assert killed and (done.indexed, done.failed) == (4, {})
    assert [row["episode"] for row in browse.page(own_library, Filter(dataset="show"))] == [
        1,
        2,
        3,
        4,
    ]
    assert "names the speakers" in caplog.text


@pytest.fixture
def show(own_library, tmp_path, monkeypatch):
    """Two seasons of one episode each, indexed as Taxi."""
    monkeypatch.setattr(analysed, "analyse", analyse_without_models)
    written(tmp_path / "a" / "Season 1" / "01.mp4", "One.\nTwo.\nThree.\nFour.")
    written(tmp_path / "a" / "Season 2" / "01.mp4", "Five.\nSix.")
    before = int(snapshots.current().stem[-9:])
    assert indexing.index(tmp_path / "a", "Taxi").indexed == 2
    assert int(snapshots.current().stem[-9:]) == before + 1  # one copy of the library for both
    return tmp_path / "a"


def names():
    return [row["name"] for row in own_episodes.listed(Library(), "taxi")]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("Season 2/01.mp4", (2, 1, "")),
        ("Taxi S03/Disc 1/Episode 7 - The Cab.mkv", (3, 7, "The Cab")),
        ("Series 4/12. Home.mp4", (4, 12, "Home")),
        ("Season 9/Taxi.S01E03.Pilot.mp4", (1, 3, "Pilot")),
        ("Season 1/1080p extras.mp4", (1, None, "1080p extras")),
        ("Extras/01.mp4", (None, None, "01")),
    ],
)
def test_season_and_number_come_from_the_path(path, expected):
    episode = episode_at(Path("videos", path), Path("videos"), "Taxi")
    assert (episode.season, episode.number, episode.title) == expected


def test_a_recording_is_known_by_its_content(show, tmp_path):
    assert names() == ["Taxi 1x01", "Taxi 2x01"]
    assert indexing.index(show / "Season 2", "taxi").skipped == 1
    (show / "Season 1" / "01.mp4").rename(show / "pilot.mp4")
    (show / "Season 2" / "01.mp4").rename(show / "Season 2" / "05.mp4")
    assert indexing.index(show, "TAXI").indexed == 0 and names() == ["Taxi 1x01", "Taxi 2x05"]
    written(tmp_path / "b" / "S01E01.mp4", "Another.")
    assert indexing.index(tmp_path / "b", "taxi").indexed == 1
    assert names() == ["Taxi 1x01", "Taxi 1x01 (2)", "Taxi 2x05"]
    assert browse.count(Library(), Filter(series="Taxi")).lines == 7


def test_new_subtitles_replace_their_episode(show):
    written(show / "Season 1" / "01.srt", SUBTITLES.read_text())
    assert indexing.index(show, "Taxi").indexed == 1 and len(names()) == 2


def test_what_version_0_1_indexed_is_not_done_again(show):
    stat = (show / "Season 1" / "01.mp4").stat()
    with snapshots.writing() as connection:
        old = repr(["Season 1/01", (stat.st_size, int(stat.st_mtime))])
        connection.execute("UPDATE episodes SET fingerprint = ? WHERE name = 'Taxi 1x01'", [old])
    assert indexing.index(show, "Taxi").skipped == 2


def test_a_killed_run_analyses_nothing_twice(show, monkeypatch):
    written(show / "Season 3" / "01.mp4", "Seven.")
    with monkeypatch.context() as patch:
        patch.setattr(indexing, "_save", lambda *_: None)
        indexing.index(show, "Taxi")
    monkeypatch.setattr(analysed, "analyse", None)
    assert indexing.index(show, "Taxi").indexed == 1 and names()[-1] == "Taxi 3x01"


def test_one_episode_is_removed(show, command):
    assert "no episode" in command("datasets", "remove", "taxi", "--episode", "x01")[0]
    command("datasets", "remove", "Taxi", "--episode", "1x01")
    assert [row["name"] for row in command("datasets", "episodes", "taxi", "--json")[1]] == [
        "Taxi 2x01"
    ]


def test_the_owner_names_the_speakers_and_everything_follows(show, own_library, command):
    scope = Filter(dataset="taxi")
    assert "No line has a named speaker" in characters.rank(own_library, scope).verdict
    episode = own_episodes.listed(own_library, "taxi")[0]["episode_id"]
    own_episodes.name_speakers(own_library, episode, {0: "JD", 1: "Al", 2: "Alex", 3: "Alex"})
    command("datasets", "rename-speaker", "taxi", "Al", "Alex")
    (alex,) = characters.rank(own_library, scope).characters
    assert (alex.name, alex.lines, alex.seconds_per_line) == ("Alex", 3, 0.3333)
    assert [row["set_up_by"] for row in browse.page(own_library, scope)][:4] == [None, *["JD"] * 3]
    moments = stored_analysis(own_library, episode=episode).moments
    assert [moment.speaker for moment in moments] == ["JD", "Alex", "Alex", "Alex"]
    with pytest.raises(BadInput, match="no such line"):
        own_episodes.name_speakers(own_library, episode, {4: "Bob"})
    for library, dataset in (
        (Library(public=True, allowed=["taxi"]), "taxi"),
        (own_library, "sample"),
    ):
        with pytest.raises(NotFound):
            own_episodes.rename(library, dataset, "Alex", "Bob")
