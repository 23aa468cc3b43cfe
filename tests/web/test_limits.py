"""Uploads that fail, and a server without room. No browser and no model."""

import errno
import os
import shutil
import socket
from contextlib import contextmanager

import duckdb
import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError

from funny.core.errors import FunnyError
from funny.server import whisper_sizes
from tests.support import wait_for
from tests.web.scripted import opened, scripted_server

pytestmark = pytest.mark.models  # for the server

FULL = {"error": "The server's disk is full; try again later."}
LARGE = bytes(1_500_000)  # A smaller file of a form stays in memory.
FORMS = [
    "/api/analyze",
    "/api/laughs",
    "/gradio_api/upload",
    "/ui/scenes",
    "{job}/reaction",
    "{job}/export",
]


@pytest.fixture(scope="module")
def server():
    with scripted_server() as running:
        yield running


def stored(server):
    return [file for file in server.app.state.folder.path.rglob("*") if file.is_file()]


def post(server, path, content=LARGE):
    address = path.format(job=f"/jobs/{opened(server).token}")
    if path.startswith("/ui/uploads"):
        return server.http.post(address, content=content)
    return server.http.post(address, files={"file": ("a.mp4", content)})


@contextmanager
def half_sent(server, path, kind):
    with socket.create_connection(server.socket.getsockname()) as client:
        headers = f"Host: localhost\r\nContent-Type: {kind}\r\nContent-Length: {2 * len(LARGE)}"
        part = '--x\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
        client.sendall(f"POST {path} HTTP/1.1\r\n{headers}\r\n\r\n{part}".encode() + LARGE)
        yield client


def test_a_dropped_upload_is_deleted_and_counts_no_more(server):
    with half_sent(server, "/ui/uploads?name=a", "video/mp4"):
        wait_for(lambda: stored(server), 20)
    wait_for(lambda: not stored(server), 20)
    for path in ("/api/analyze", "/gradio_api/upload"):
        with half_sent(server, path, "multipart/form-data; boundary=x"):
            wait_for(lambda: server.jobs.disk.spooled > len(LARGE), 20)
        wait_for(lambda: not server.jobs.disk.spooled, 20)


def test_a_stalled_upload_is_dropped(server, monkeypatch):
    monkeypatch.setattr("funny.server.uploads.IDLE_SECONDS", 0.2)
    with half_sent(server, "/ui/uploads?name=a", "video/mp4") as client:
        assert b" 409 " in client.recv(1000) and not stored(server)


def test_past_the_limit_of_disk_it_is_busy_until_a_file_goes(server, configure):
    configure(visitors_disk_mb=2)
    key = post(server, "/ui/uploads?name=a").json()["key"]
    for path in (*FORMS, "/ui/uploads?name=a"):
        refused = post(server, path)
        assert refused.status_code == 503 and "no room" in refused.json()["error"]
    assert post(server, "/api/analyze", LARGE * 2).status_code == 413
    server.http.delete(f"/ui/uploads/{key}")
    assert post(server, "/api/analyze").status_code == 200
    assert not stored(server)


def test_a_disk_that_is_full_is_said_everywhere_until_it_has_room(server, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _: (10**9, 10**9, 0))
        answers = [post(server, path) for path in (*FORMS, "/ui/uploads?name=a")]
        answers.append(server.http.post("/ui/analyse", json={"title": "a", "text": "Hello"}))
        answers.append(server.http.get("/ui/lines.csv"))
        assert [(one.status_code, one.json()) for one in answers] == [(503, FULL)] * len(answers)
        status = server.http.get("/api/status").json()
        assert not status["ready"] and status["error"] == FULL["error"]
        client = Client(server.url, verbose=False)
        with pytest.raises(AppError, match="disk is full"):
            client.predict(text="Hello", api_name="/analyze")
        client.close()
    assert server.http.get("/api/status").json()["ready"]
    assert post(server, "/api/analyze").status_code == 200


def test_a_disk_that_fills_midway_gives_the_same_answer(server, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def export(_library, _chosen, file):
        file.write_text("half")
        raise duckdb.IOException(f'Could not write file "{file}": {os.strerror(errno.ENOSPC)}')

    monkeypatch.setattr("tempfile.SpooledTemporaryFile.rollover", fail)
    monkeypatch.setattr("funny.library.browse.export", export)
    answers = [*(post(server, path) for path in FORMS), server.http.get("/ui/lines.csv")]
    assert [(one.status_code, one.json()) for one in answers] == [(503, FULL)] * len(answers)
    assert not stored(server)


def test_a_public_server_offers_only_small_whispers_unless_told(configure):
    assert whisper_sizes.offered(public=True) == ("tiny", "base")
    assert "medium" in whisper_sizes.offered(public=False)
    configure(whisper_sizes="huge")
    with pytest.raises(FunnyError, match="FUNNY_WHISPER_SIZES"):
        whisper_sizes.offered(public=True)
    configure(whisper_sizes="base, small")
    with scripted_server() as server:
        assert "Whisper small" in (page := server.http.get("/config").text)
        assert "Whisper medium" not in page
        order = {"title": "a", "text": "Hello", "whisper": "medium"}
        for answer in (
            server.http.post("/api/analyze", data=order),
            server.http.post("/ui/analyse", json=order),
        ):
            assert answer.status_code == 422 and "base, small" in answer.json()["error"]
