from pathlib import Path

import pytest

from funny.core.errors import BadInput
from funny.core.records import Analysis, Clip, Original
from funny.server import conversions
from funny.server.jobs import Jobs
from tests.support import SKETCH, wait_for, written


def finished_job(tmp_path, original):
    jobs = Jobs(tmp_path / "jobs")
    stills = tmp_path / "preview.mp4"
    clip = Clip(Analysis("a", 1), preview=stills, original=Original(Path(original), None, False))
    return conversions.Conversions(jobs), jobs.open(clip)


def test_a_conversion_stops_when_nobody_asks_and_leaves_nothing(tmp_path, monkeypatch):
    service, job = finished_job(tmp_path, SKETCH)
    monkeypatch.setattr(conversions, "PATIENCE_SECONDS", 0.02)
    monkeypatch.setattr(conversions, "HURRIED_SECONDS", 0.01)
    assert service.ask(job) < 1
    service.thread.shutdown()
    assert not list(tmp_path.rglob("*.mp4")) and not list(tmp_path.rglob("*.pcm"))


def test_a_failure_reaches_the_visitor(tmp_path):
    service, job = finished_job(tmp_path, written(tmp_path / "a.avi", "words"))
    with pytest.raises(BadInput, match="not a video"):
        wait_for(lambda: service.ask(job) == 1)


def test_a_visitor_who_has_left_gives_way_to_one_who_waits(tmp_path, monkeypatch):
    def convert(clip, step):
        begun.append(clip)
        wait_for(lambda: step(0.5))

    begun = []
    monkeypatch.setattr(conversions.conversion, "video", convert)
    monkeypatch.setattr(conversions, "HURRIED_SECONDS", 0.3)
    service, gone = finished_job(tmp_path, SKETCH)
    waiting = service.jobs.open(gone.clip)
    service.ask(gone)
    wait_for(lambda: service.ask(waiting) == 0.5, 20)
    service.stop()
    assert len(begun) == 2
