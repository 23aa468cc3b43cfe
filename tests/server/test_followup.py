"""Changes to a finished job, and their history, without a model."""

import threading
from dataclasses import replace
from functools import partial

import pytest

from funny.core.errors import BadInput
from funny.core.records import Clip
from funny.server import editing
from funny.server.followup import FollowUp
from funny.server.jobs import Jobs
from tests.web.scripted import night


@pytest.fixture
def follow_up(tmp_path):
    return FollowUp(Jobs(tmp_path))


@pytest.fixture
def job(follow_up):
    return follow_up.jobs.open(Clip(night()))


@pytest.fixture
def record(follow_up, job):
    def change(function, **arguments):
        history = follow_up.state(job).history
        follow_up.change(job, history.recorded(partial(function, **arguments)))

    return change


def speakers(job):
    return [moment.speaker for moment in job.clip.analysis.moments[:3]]


def test_a_name_keeps_its_key_and_renaming_to_a_known_name_joins_the_two(follow_up, job, record):
    history = follow_up.state(job).history
    record(editing.named, places=[2], speaker=" de  la Cruz ")
    record(editing.named, places=[0, 1], speaker="JD")
    record(editing.renamed, old="de la Cruz", new="Ana")
    assert history.names == ("Ana", "JD") and speakers(job) == ["JD", "JD", "Ana"]
    record(editing.renamed, old="Ana", new="JD")
    assert history.names == ("JD",) and speakers(job) == ["JD"] * 3
    follow_up.change(job, history.undo)
    assert history.names == ("Ana", "JD") and speakers(job) == ["JD", "JD", "Ana"]


def test_undo_skips_what_changed_nothing_and_a_new_change_ends_redo(follow_up, job, record):
    history = follow_up.state(job).history
    for _ in range(2):
        record(editing.named, places=[0], speaker="JD")
    follow_up.change(job, history.undo)
    assert speakers(job) == [None] * 3
    with pytest.raises(BadInput, match="nothing to undo"):
        follow_up.change(job, history.undo)
    record(editing.named, places=[1], speaker="Ana")
    with pytest.raises(BadInput, match="nothing to redo"):
        follow_up.change(job, history.redo)


def test_a_slow_change_holds_up_no_poll_and_keeps_what_the_llm_said_since(follow_up, job, record):
    started, go_on = threading.Event(), threading.Event()

    def slow(version):
        started.set()
        assert go_on.wait(20)
        return editing.named(version, [0], "JD")

    (changing := threading.Thread(target=record, args=[slow])).start()
    assert started.wait(20)
    follow_up.watch(job)
    judged = tuple(replace(moment, llm_score=0.55) for moment in job.clip.analysis.moments)
    job.show(Clip(replace(job.clip.analysis, moments=judged)))
    go_on.set()
    changing.join()
    assert speakers(job)[0] == "JD"
    follow_up.change(job, follow_up.state(job).history.undo)
    assert job.clip.analysis.moments == judged
