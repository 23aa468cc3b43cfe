"""Through a real server and a real client, with an analysis that needs no model."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError

from funny.core.records import Clip
from funny.server.background import Background
from funny.server.jobs import Jobs
from funny.web import application
from tests.support import Server, mock_server, wait_for, written

pytestmark = pytest.mark.models  # for the server


def echo(jobs, job, request, *, laughs_only=False):
    """In the place of an analysis: its name is the text. "Wait" lasts until a cancel."""

    def work():
        text = request.text or request.file.read_text()
        while text == "Wait":
            job.workspace.cancel.wait(0.02)
            jobs.queue.give_way(job.ticket)
        notes = (request.script_text, request.language, request.whisper)
        analysis = replace(job.clip.analysis, file=text, audience=request.audience)
        job.clip = Clip(replace(analysis, notes=tuple(filter(None, notes))))

    jobs.start(job, work)


@pytest.fixture(scope="module")
def site():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADIO_TEMP_DIR", "")  # The server sets it, and this puts it back.
        patch.setattr(Jobs, "analyse", echo)
        patch.setattr(Background, "start", lambda self: setattr(self.jobs, "loading", None))
        patch.setattr(application, "_build_library", lambda: None)
        with Server() as running:
            yield running


@pytest.fixture
def client(site):
    yield (made := Client(site.url, verbose=False))
    made.close()


def stored(site):
    return list(site.jobs.folder.parent.glob("*/*"))


def test_the_endpoints_and_their_parameters(client):
    endpoints = client.view_api(return_format="dict")["named_endpoints"]
    assert list(endpoints) == ["/analyze", "/laughs"]
    assert [p["parameter_name"] for p in endpoints["/laughs"]["parameters"]] == [
        "file",
        "audio_track",
        "audience",
    ]


@pytest.mark.parametrize("name", ["analyze", "laughs"])
def test_equal_uploads_at_once_get_the_http_answer_and_are_deleted(site, client, tmp_path, name):
    file = written(tmp_path / "a.txt", "Hello")
    expected = site.http.post(f"/api/{name}", files={"file": ("a.txt", b"Hello")}).json()

    def call(_):
        return client.predict(file=handle_file(file), api_name=f"/{name}")

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(call, range(6))) == [expected] * 6
    assert expected["file"] == "Hello" and not stored(site)


def test_text_and_the_options_reach_the_analysis(site, client):
    fields = {"text": "Hello", "script_text": "Hi", "language": "de", "whisper": "tiny"}
    answer = client.predict(**fields, audience=True, api_name="/analyze")
    assert (answer["file"], answer["notes"]) == ("Hello", ["Hi", "de", "tiny"])
    assert answer["audience"]
    assert answer == site.http.post("/api/analyze", data=fields | {"audience": "1"}).json()
    with pytest.raises(AppError, match="choose one of"):
        client.predict(text="Hello", whisper="someone/model", api_name="/analyze")
    with pytest.raises(AppError, match="either the field file"):
        client.predict(api_name="/analyze")


def test_a_long_text_is_taken_over_http_and_a_bad_form_is_refused_in_a_sentence(site):
    def post(text):
        return site.http.post("/api/analyze", files={"text": (None, text)})

    assert len(post("a" * 1_500_000).json()["file"]) == 1_500_000
    refused = post("a" * 7_000_000)
    assert refused.status_code == 413 and "2 MB for text" in refused.json()["error"]
    broken = site.http.post("/api/analyze", headers={"Content-Type": "multipart/form-data"})
    assert broken.status_code == 422 and "not a form" in broken.json()["error"]


def test_no_path_is_read_and_no_address_fetched(site, client, tmp_path):
    own, asked = written(tmp_path / "own.txt", "Private"), []
    uploads = site.jobs.folder.parent.resolve() / "uploads"
    beside = written(uploads.parent / "beside.txt", "Private")
    with mock_server(lambda *request: asked.append(request) or (200, b"")) as url:
        with pytest.raises(AppError, match="an address is not fetched"):
            client.predict(file=handle_file(f"{url}/a.txt"), api_name="/analyze")
        for path in (own, uploads / ".." / beside.name):
            with pytest.raises(AppError, match="a file of your own"):
                client.predict(file={"path": str(path)}, api_name="/analyze")
    with pytest.raises(AppError, match="field file"):
        client.predict(file=str(own), api_name="/laughs")
    assert not asked and own.exists() and beside.exists()


def test_a_full_queue_says_busy_and_keeps_no_upload(site, client, configure, tmp_path):
    configure(max_jobs=1)
    held = site.jobs.create("held")
    with pytest.raises(AppError, match="busy"):
        client.predict(file=handle_file(written(tmp_path / "a.txt", "Hi")), api_name="/analyze")
    site.jobs.remove(held)
    assert not stored(site)


def test_a_cancel_stops_the_job(site, client, tmp_path):
    call = client.submit(file=handle_file(written(tmp_path / "a.txt", "Wait")), api_name="/laughs")
    wait_for(call.outputs)
    call.cancel()
    wait_for(lambda: not site.jobs.queue.running and not stored(site), 30)


def test_a_caller_who_leaves_stops_the_job(site):
    (path,) = site.http.post("/gradio_api/upload", files={"files": ("a.txt", b"Wait")}).json()
    events = site.http.get("/config").json()["dependencies"]
    laughs = next(event["id"] for event in events if event["api_name"] == "laughs")
    call = {"data": [{"path": path}, None, False], "fn_index": laughs, "session_hash": "leaver"}
    site.http.post("/gradio_api/queue/join", json=call)
    with site.http.stream("GET", "/gradio_api/queue/data?session_hash=leaver"):
        wait_for(lambda: site.jobs.queue.running)
    wait_for(lambda: not site.jobs.queue.running and not stored(site), 30)


def test_an_answer_that_nobody_fetches_is_forgotten(site, configure):
    configure(grace_minutes=0.02)
    unread = site.app.routes[-1].app.get_blocks()._queue.pending_messages_per_session
    data = [None] * 3 + [False, None, None, False, "Hello", None, None, None, False]
    call = {"data": data, "fn_index": 0, "session_hash": "dead"}
    site.http.post("/gradio_api/queue/join", json=call).raise_for_status()
    wait_for(lambda: unread["dead"].qsize() > 2, 20)
    wait_for(unread["dead"].empty, 20)


def test_the_schema_has_the_http_api_alone(site):
    schema = site.http.get("/openapi.json").json()
    assert list(schema["paths"]) == ["/api/analyze", "/api/laughs", "/api/status"]
    assert set(schema["paths"]["/api/laughs"]["post"]["responses"]) == {"200", "4XX", "5XX"}
