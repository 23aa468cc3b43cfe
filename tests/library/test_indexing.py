import os
import re
import signal
import threading

import pytest

from funny.core import sample
from funny.library import browse, indexing, snapshots
from funny.library.filters import Filter
from funny.pipeline import saved
from funny.text.subtitles import read_subtitles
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
