import errno
import threading

import pytest

from funny.core import sample
from funny.core.errors import Busy, Cancelled
from funny.core.records import Analysis, Clip
from funny.pipeline import clip_cache
from funny.pipeline.preloading import LOADERS
from funny.server.jobs import TEXT_MODEL, Jobs
from tests.support import wait_for, written


@pytest.fixture
def jobs(configure, tmp_path):
    configure(workers=1, max_jobs=4)
    yield (made := Jobs(tmp_path))
    made.cancel_all()


def endless(jobs, *, is_long=False):
    def work():
        while True:
            job.workspace.cancel.wait(0.01)
            jobs.queue.give_way(job.ticket)

    job = jobs.create("endless")
    job.ticket.is_long = is_long
    jobs.start(job, work)
    wait_for(lambda: job.ticket in jobs.queue.running | jobs.queue.waiting)
    return job


def finished(jobs, work):
    jobs.start(job := jobs.create("quick"), work)
    assert job.finished.wait(20)
    return job


def test_each_has_a_place_a_full_queue_is_busy_and_a_cancel_moves_it_on(jobs):
    started = [endless(jobs) for _ in range(4)]
    assert [jobs.queue.place(job.ticket) for job in started] == [None, 1, 2, 3]
    with pytest.raises(Busy, match="busy"):
        jobs.create("one too many")
    for job in (started[0], started[2]):
        job.workspace.cancel.set()
        assert job.finished.wait(20) and isinstance(job.error, Cancelled)
    wait_for(lambda: jobs.queue.running == {started[1].ticket})
    assert jobs.queue.place(started[3].ticket) == 1


def test_a_short_job_overtakes_a_long_one_which_then_goes_on(jobs):
    long = endless(jobs, is_long=True)
    assert finished(jobs, lambda: 42).result == 42
    wait_for(lambda: long.ticket in jobs.queue.running)


def test_background_work_waits_until_nothing_runs(jobs):
    job, ran = endless(jobs), threading.Event()

    def background():
        with jobs.queue.when_idle(threading.Event()):
            ran.set()

    threading.Thread(target=background).start()
    assert not ran.wait(0.3)
    job.workspace.cancel.set()
    assert ran.wait(20)


def test_leaving_cancels_after_the_grace_period_and_files_expire(jobs):
    job = endless(jobs)
    jobs.expire()
    assert not job.workspace.cancel.is_set()
    job.watched_at -= 301
    jobs.expire()
    assert job.finished.wait(20) and job.was_abandoned
    written(job.workspace.folder / "preview.mp4", "what can still be played")
    job.finished_at -= 3601
    jobs.expire()
    assert job.workspace.folder.exists(), "It was used within the hour."
    job.watched_at -= 3601
    jobs.expire()
    assert not job.workspace.folder.exists() and not jobs.get(job.token)


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (OSError(errno.ENOSPC, "No space", "/secret"), "disk is full"),
        (KeyError("/secret"), "its log"),
    ],
)
def test_a_failure_costs_one_job_and_names_no_path(jobs, error, words):
    def fail():
        raise error

    message = str(finished(jobs, fail).error)
    assert words in message and "secret" not in message
    assert finished(jobs, lambda: 1).result == 1


def test_any_failure_to_load_a_model_is_kept_for_the_status(jobs, monkeypatch):
    def load():
        raise RuntimeError("/secret")

    monkeypatch.setattr("funny.server.jobs.import_in_turn", lambda _: None)
    monkeypatch.setattr("funny.scoring.text_model_is_here", lambda: True)
    monkeypatch.setattr("funny.server.jobs.LOADERS", {"the text model": load})
    jobs.load_models(threading.Event())
    assert jobs.loading is None and "the text model" in jobs.load_error
    assert "RuntimeError" in jobs.load_error and "secret" not in jobs.load_error
    monkeypatch.setattr("funny.server.jobs.LOADERS", {"the text model": lambda: None})
    jobs.load_models(threading.Event())
    assert jobs.load_error is None


def test_the_text_model_downloads_after_whisper_and_off_the_models_thread(jobs, monkeypatch):
    events = []
    loaders = {name: lambda name=name: events.append(name) for name in LOADERS}
    monkeypatch.setattr("funny.server.jobs.import_in_turn", lambda _: None)
    monkeypatch.setattr("funny.server.jobs.LOADERS", loaders)
    monkeypatch.setattr("funny.laughter.download_detector", lambda: events.append("download"))
    monkeypatch.setattr("funny.scoring.text_model_is_here", lambda: False)
    monkeypatch.setattr(
        "funny.scoring.download_text_model",
        lambda: events.append((threading.current_thread(), jobs.loading)),
    )
    jobs.load_models(threading.Event())
    assert events.pop(0) == "download"
    detector, whisper, (thread, status), text, *_ = events
    assert (detector, whisper, text) == ("the laughter detector", "speech recognition", TEXT_MODEL)
    assert thread is threading.current_thread() and "text model, which is downloading" in status


def test_visitors_share_one_copy_of_an_example_until_the_last_is_gone(jobs, monkeypatch):
    monkeypatch.setattr(clip_cache, "sketch_is_ready", lambda _: True)
    monkeypatch.setattr(clip_cache, "sketch_clip", lambda _: Clip(Analysis("a", 1), ([],)))
    first, second = (jobs.open_sketch(sample.sketches()["the-shelf"]) for _ in range(2))
    assert first.clip.tokens is second.clip.tokens and first.token != second.token
    assert first.address == {"example": "the-shelf"} and not list(jobs.folder.iterdir())
    jobs.remove(first)
    jobs.remove(second)
    del first, second
    assert not jobs.shared


def test_questions_neither_keep_an_analysis_out_nor_make_it_wait_behind_them(jobs, monkeypatch):
    monkeypatch.setattr("funny.server.job_queue.REST_FACTOR", 10**6)
    order, held = [], endless(jobs)
    questions = [jobs.create("question", is_question=True) for _ in range(4)]
    with pytest.raises(Busy, match="other questions"):
        jobs.create("one too many", is_question=True)
    for job in questions:
        jobs.start(job, lambda: order.append("question"))
    jobs.start(jobs.create("analysis"), lambda: order.append("analysis"))
    wait_for(lambda: len(jobs.queue.waiting) == 5)
    held.workspace.cancel.set()
    assert all(job.finished.wait(20) for job in questions)
    assert order == ["question", "analysis", "question", "question", "question"]
