import errno
import os
import threading
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from funny.core.errors import BadInput, Busy, DiskFull
from funny.core.records import Analysis, Clip, Original
from funny.pipeline import saved
from funny.server import editing, memory
from funny.server.disk import Disk
from funny.server.followup import FollowUp
from funny.server.housekeeping import Housekeeping
from funny.server.jobs import Jobs
from funny.server.uploads import Uploads
from tests.server.test_jobs import endless, finished
from tests.support import RELEASED, written


@pytest.fixture
def house(configure, tmp_path):
    configure(visitors_disk_mb=1, visitors_memory_mb=2)
    uploads = Uploads(tmp_path / "uploads")
    jobs = Jobs(tmp_path / "jobs", Disk(tmp_path, uploads))
    yield Housekeeping(jobs, uploads, tmp_path)
    jobs.cancel_all()


def uploaded(uploads, size, seconds_ago=0):
    with uploads.receiving("a.mp4") as path:
        path.write_bytes(bytes(size))
    os.utime(path, (path.stat().st_mtime - seconds_ago,) * 2)
    return path


def clip_of(megabytes):
    return Clip(Analysis("a", 1), ((np.zeros(round(megabytes * 1e6), np.uint8),),))


def test_idle_uploads_make_room_the_oldest_first_and_a_fresh_one_stays(house):
    files = [uploaded(house.uploads, 300_000, seconds) for seconds in (100, 200, 0)]
    house.do_round()
    house.jobs.disk.check(300_000)
    assert [file.exists() for file in files] == [True, False, True]
    with pytest.raises(Busy, match="no room for more files"):
        house.jobs.disk.check(800_000)
    assert files[2].exists()


def test_the_number_of_uploads_is_bounded_too(house, monkeypatch):
    monkeypatch.setattr("funny.server.uploads.MAX_WAITING", 2)
    idle, *_ = (uploaded(house.uploads, 0, seconds) for seconds in (100, 0, 0))
    assert not idle.exists()
    with pytest.raises(Busy, match="other uploads"):
        uploaded(house.uploads, 0)


@pytest.mark.parametrize("lacking", ["files", "results"])
def test_the_job_that_outgrows_a_limit_is_stopped_and_keeps_nothing(house, lacking):
    small, large = endless(house.jobs), endless(house.jobs)
    for job, megabytes in ((small, 0.2), (large, 2)):
        if lacking == "files":
            written(job.workspace.folder / "frames.raw", "a" * round(megabytes * 1e6))
        else:
            job.show(clip_of(megabytes))
    house.do_round()
    assert large.finished.wait(20) and f"no room for more {lacking}" in str(large.error)
    assert not large.workspace.folder.exists() and not large.clip.tokens
    house.do_round()
    assert not small.workspace.cancel.is_set()
    assert finished(house.jobs, lambda: 1).result == 1


def test_results_fill_the_memory_until_one_goes_and_a_shared_one_counts_once(house):
    jobs, example = house.jobs, clip_of(1)
    for _ in range(3):
        jobs._open_shared("example", lambda: example)
    own = jobs.open(clip_of(1))
    for more in (lambda: jobs.open(clip_of(0)), lambda: jobs.create("a", preview=True)):
        with pytest.raises(Busy, match="no room for more results"):
            more()
    jobs.remove(own)
    assert jobs.open(clip_of(0))


def test_the_history_of_changes_counts(house, saved_clip):
    follow_up, job = FollowUp(house.jobs), house.jobs.open(saved_clip)
    before, places = job.memory, range(len(saved_clip.analysis.moments))
    change = follow_up.state(job).history.recorded(lambda now: editing.named(now, places, "Ann"))
    follow_up.change(job, change)
    assert job.memory - before >= memory.MOMENT_BYTES * len(places)


def test_the_estimate_of_memory_is_near_the_truth():
    saved.read_analysis(file := RELEASED / "analysis.json")  # What it imports is not the clip's.
    tracemalloc.start()
    clips = [Clip(saved.read_analysis(file)) for _ in range(20)]
    taken, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert 0.8 < memory.size_of(clips) / taken < 2


@pytest.mark.parametrize(
    ("error", "playable", "kept"),
    [
        (BadInput("No."), None, set()),
        (BadInput("No."), "preview", {"preview.mp4", "stills.mp4"}),
        (BadInput("No."), "original", {"preview.mp4", "stills.mp4", "a.mp4"}),
        (OSError(errno.ENOSPC, "No space"), "preview", set()),
    ],
)
def test_a_failed_job_keeps_only_what_can_be_played(house, error, playable, kept):
    def work():
        for name in ("file/a.mp4", "features/a.npy", "audio.pcm", "preview.mp4", "stills.mp4"):
            written(folder / name, "a")
        if playable:
            job.show(replace(job.clip, preview=folder / "preview.mp4"))
        if playable == "original":
            job.show(replace(job.clip, original=Original(folder / "file" / "a.mp4", None, True)))
        raise error

    folder = (job := house.jobs.create("a")).workspace.folder
    house.jobs.start(job, work)
    assert job.finished.wait(20)
    assert {file.name for file in folder.rglob("*.*")} == kept


def test_a_folder_that_is_made_again_after_its_job_is_deleted(house):
    kept, removed = house.jobs.create("kept"), house.jobs.create("removed")
    house.jobs.remove(removed)
    written(removed.workspace.folder / "late.mp4", "a")
    house.do_round()
    assert list(house.jobs.folder.iterdir()) == [kept.workspace.folder]


def test_models_are_loaded_again_after_a_full_disk(house, monkeypatch):
    errors = []

    def load():
        errors.append(house.jobs.load_error)
        if len(errors) == 1:
            raise DiskFull

    monkeypatch.setattr("funny.server.jobs.import_in_turn", lambda _: None)
    monkeypatch.setattr("funny.server.jobs.LOADERS", {"a model": load})
    monkeypatch.setattr("funny.server.jobs.RETRY_SECONDS", 0)
    house.jobs.load_models(threading.Event())
    assert "disk is full" in errors[1] and house.jobs.load_error is None
