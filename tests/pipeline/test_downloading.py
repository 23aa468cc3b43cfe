import threading
from pathlib import Path

import pytest

from funny.core.errors import Cancelled, ModelUnavailable
from funny.core.records import Request
from funny.media.recording import Workspace
from funny.pipeline import downloading
from funny.runtime.model_thread import in_turn
from tests.support import SKETCH, SUBTITLES


@pytest.fixture
def arrived(monkeypatch):
    """The text model is on its way until this is set."""
    event = threading.Event()
    monkeypatch.setattr("funny.scoring.text_model_is_here", event.is_set)
    monkeypatch.setattr("funny.scoring.download_text_model", event.wait)
    yield event
    event.set()


def test_a_download_is_shared_leaves_the_models_free_and_outlives_a_cancel(arrived):
    download, cancel = downloading.start_text_model(), threading.Event()
    assert downloading.start_text_model() is download and in_turn(lambda: "free") == "free"
    cancel.set()
    with pytest.raises(Cancelled):
        downloading.wait_for(download, cancel)
    arrived.set()
    assert download.result(60) and downloading.start_text_model() is None


def test_the_detectors_encoder_is_downloaded_beside_the_models_thread(monkeypatch):
    threads = {}

    def fetch(name):
        threads[name] = threading.current_thread()
        return Path(name)

    monkeypatch.setattr("funny.laughter.fetch", fetch)
    downloading.fetch_detector(threading.Event())
    assert threads["openai/whisper-base"] is not in_turn(threading.current_thread)


def test_a_failed_download_is_reported_and_tried_again(monkeypatch):
    tries = []

    def fetch(name):
        tries.append(name)
        raise ModelUnavailable("No connection.")

    monkeypatch.setattr("funny.runtime.downloads.fetch", fetch)
    for _ in range(2):
        with pytest.raises(ModelUnavailable):
            downloading.fetch("a/model", threading.Event())
    assert len(tries) == 2


@pytest.mark.models
def test_laughs_and_lines_are_shown_before_the_text_model_arrives(arrived, tmp_path):
    from funny.pipeline import analysing

    steps = analysing.stream(Request(SKETCH, SUBTITLES), Workspace(tmp_path))
    early = next(step.clip for step in steps if step.clip.unscored)
    assert early.analysis.laughs and not early.analysis.moments
    arrived.set()
    *_, last = steps
    lines, moments = (
        [x for x in xs if x.text] for xs in (early.unscored, last.clip.analysis.moments)
    )
    assert [(x.text, x.words) for x in lines] == [(x.text, x.words) for x in moments]
    assert all(line.words for line in lines) and not last.clip.unscored
