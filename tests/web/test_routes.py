"""The Analyse tab's addresses, without a browser or a model."""

import io
import socket

import av
import pytest

from funny.core.records import Analysis, Clip
from tests.server.test_jobs import endless
from tests.support import wait_for
from tests.web.scripted import opened, scripted_server

pytestmark = pytest.mark.models  # for the server


@pytest.fixture(scope="module")
def server():
    with scripted_server() as running:
        yield running


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("POST", "{moment}/what-if"),
        ("GET", "{moment}/inside"),
        ("POST", "{moment}/correct"),
        ("POST", "/ui/writer/jokes"),
        ("POST", "/ui/writer/punchlines"),
    ],
)
def test_model_work_waits_in_the_queue_and_leaves_it_with_its_client(server, method, path):
    job, held = opened(server), [endless(server.jobs) for _ in range(2)]
    address, known = path.format(moment=f"/jobs/{job.token}/moments/0"), set(server.jobs.jobs)
    with socket.create_connection(server.socket.getsockname()) as client:
        client.sendall(f"{method} {address} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        wait_for(lambda: server.jobs.queue.waiting, 20)
        assert server.http.get(f"/jobs/{job.token}").json()["finished"]
    wait_for(lambda: set(server.jobs.jobs) == known and not server.jobs.queue.waiting, 20)
    for one in held:
        server.jobs.remove(one)


def test_a_key_names_only_an_upload_and_a_refused_start_keeps_the_others(server):
    key = server.http.post("/ui/uploads?name=../a.txt", content=b"Hello").json()["key"]
    known = set(server.jobs.jobs)
    for bad in ("..", "../jobs", "0" * 48):
        order = {"title": "a.txt", "file": key, "subtitles": bad}
        assert server.http.post("/ui/analyse", json=order).status_code == 404
    assert set(server.jobs.jobs) == known
    token = server.http.post("/ui/analyse", json={"title": "a.txt", "file": key}).json()["job"]
    assert server.jobs.get(token).finished.wait(20)
    assert server.asked[-1].file.read_text() == "Hello"
    assert server.asked[-1].file.is_relative_to(server.jobs.folder / token)


def test_listing_results_puts_off_no_expiry_and_shows_nobody_elses(server):
    own, _ = opened(server), opened(server)
    own.finished_at -= 3500
    own.watched_at -= 3500
    for _ in range(2):
        (result,) = server.http.post("/ui/results", json=[own.token, "gone"]).json()["results"]
        assert result["token"] == own.token and result["expiring"]


def test_only_an_empty_list_says_that_there_are_no_lines(server):
    empty, full = server.jobs.open(Clip(Analysis("a.mp4", 2))), opened(server)
    assert "No lines were found" in server.http.get(f"/jobs/{empty.token}").text
    assert "No lines were found" not in server.http.get(f"/jobs/{full.token}").text


def test_a_tall_reel_keeps_to_its_length(server):
    job, before = opened(server), set(server.jobs.folder.glob("*"))
    order = {"jokes": "length", "seconds": 9, "shape": "cropped", "captions": 1}
    answer = server.http.post(f"/jobs/{job.token}/clips", data=order)
    with av.open(io.BytesIO(answer.content)) as reel:
        picture = reel.streams.video[0].cctx
        assert picture.width / picture.height == pytest.approx(9 / 16, abs=0.01)
        assert 3 < reel.duration / av.time_base <= 9.1
    wait_for(lambda: set(server.jobs.folder.glob("*")) <= before, 20)
    refused = server.http.post(f"/jobs/{job.token}/clips", data=order | {"seconds": ""})
    assert refused.status_code == 422 and "whole seconds" in refused.json()["error"]
