import json
import os
import shutil
import socket
import ssl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from gradio_client import Client, handle_file

from funny.library import browse
from funny.library.filters import Filter
from funny.library.reader import Library
from funny.web import launch
from tests.support import SCRIPT, SKETCH, SUBTITLES, Server, mock_server, need, wait_for, written

pytestmark = pytest.mark.models


def analyse(server, name, content, **fields):
    return server.http.post("/api/analyze", files={"file": (name, content)}, data=fields)


def test_the_api_gives_what_the_command_does(server, command):
    files = {"file": SKETCH.read_bytes(), "subtitles": ("a.srt", SUBTITLES.read_bytes())}
    answer = server.http.post("/api/analyze", files=files).json()
    _, (printed,) = command("analyze", SKETCH, "--subtitles", SUBTITLES, "--json")
    assert answer | {"file": ""} == printed | {"file": ""}
    assert server.http.post("/api/laughs", files=files).json()["laughs"] == answer["laughs"]
    assert not list(server.jobs.folder.glob("*/subtitles/a.srt"))
    assert all(
        m["llm_score"] for m in analyse(server, "a.txt", SCRIPT, llm="true").json()["moments"]
    )


def test_gradio_client_gets_what_the_api_gives(server, tmp_path):
    client = Client(server.url, verbose=False)
    file = handle_file(written(tmp_path / "a.txt", SCRIPT))
    answer = client.predict(file=file, api_name="/analyze")
    client.close()
    assert len(answer["moments"]) == 3 and answer == analyse(server, "a.txt", SCRIPT).json()


def test_bad_input_gets_a_sentence_and_the_server_goes_on(server, configure):
    assert analyse(server, "a.mp4", b"").json() == {"error": "a.mp4 is empty."}
    assert analyse(server, "../../a.mp4", b"words").status_code == 422
    assert server.http.post("/api/analyze", data={"file": str(SKETCH)}).status_code == 422
    assert server.http.post("/api/analyze", content=iter([b"x"])).status_code == 411
    configure(max_upload_mb=0.01)
    assert "0.01 MB" in analyse(server, "a.mp4", bytes(20_000)).json()["error"]
    assert len(analyse(server, "a.txt", SCRIPT).json()["moments"]) == 3


def test_thirty_visitors_each_get_their_own_result(server):
    def visit(number):
        return analyse(server, f"{number}.txt", f"I am visitor {number}.").json()

    with ThreadPoolExecutor(30) as pool:
        texts = [answer["moments"][0]["text"] for answer in pool.map(visit, range(30))]
    assert texts == [f"I am visitor {number}." for number in range(30)]


def test_a_full_queue_says_busy(server, configure):
    configure(max_jobs=1)
    held = server.jobs.create("held")
    refused = analyse(server, "a.txt", SCRIPT)
    server.jobs.remove(held)
    assert refused.status_code == 503 and "busy" in refused.json()["error"]


def test_a_result_needs_its_token(server):
    token = server.http.post("/jobs?example=the-shelf").json()["job"]
    assert len(token) >= 32 and server.http.get(f"/jobs/{token}").status_code == 200
    for path in ("/jobs", f"/jobs/{token[:-1]}", f"/jobs/{token}/moments/99"):
        assert server.http.get(path).status_code in (404, 405)


def test_gradio_serves_no_file_and_has_no_event_but_the_clients(server, tmp_path):
    own, asked = written(tmp_path / "own.txt", SCRIPT), []
    with mock_server(lambda *request: asked.append(request) or (200, b"")) as url:
        for path in (own, f"{url}/a.txt"):
            for route in ("file", "proxy"):
                assert server.http.get(f"/gradio_api/{route}={path}").status_code == 404
    assert not asked
    events = server.http.get("/config").json()["dependencies"]
    assert [event["api_name"] for event in events] == ["analyze", "laughs"]


def test_a_private_server_refuses_other_names_and_other_sites(server):
    for headers in ({"Host": "example.org"}, {"X-Forwarded-For": "192.0.2.1"}):
        assert server.http.get("/ui/explore", headers=headers).status_code == 403
    assert server.http.post("/ui/sql", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403


def test_no_address_of_a_public_server_shows_a_restricted_line():
    line = browse.page(Library(), Filter(dataset="seinfeld", label="laugh", search="because"))[0]
    words = max(line["text"].split("'"), key=len)
    with Server(public=True) as public:
        for path in (
            "/ui/explore?dataset=seinfeld&label=laugh&search=because",
            "/ui/lines.csv?dataset=seinfeld",
            *(f"/ui/rows/{line['line_id']}{part}" for part in ("", "/verdicts", "/llm")),
        ):
            assert words not in public.http.get(path).text
        answer = public.http.post(
            "/ui/learn/answer", data={"line_id": line["line_id"], "laughed": 1}
        )
        assert answer.status_code == 422
        assert "From Sketches" in public.http.get("/ui/learn/guess").text
        assert "statistics only" in public.http.get("/ui/explore?dataset=seinfeld").text
        assert "Kramer" in public.http.get("/ui/characters?dataset=seinfeld").text


def test_a_shared_address_is_announced_with_a_qr_code(capsys):
    launch.announce("192.0.2.7", 7860, secure=False, shared=True)
    printed = capsys.readouterr().out
    assert "http://192.0.2.7:7860" in printed and "█" in printed and "HTTPS" in printed


def test_serving_over_https_and_a_model_that_cannot_be_downloaded(tmp_path):
    need(shutil.which("openssl"), "openssl is not installed")
    key, certificate = tmp_path / "key.pem", tmp_path / "cert.pem"
    making = (
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=x -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(
        [*making.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    arguments = ["serve", "--port", str(port), "--certificate", certificate, "--key", key]
    client = httpx.Client(verify=ssl.create_default_context(cafile=certificate), trust_env=False)

    def error():
        try:
            return json.loads(client.get(f"https://127.0.0.1:{port}/api/status").text)["error"]
        except httpx.TransportError:
            return None

    with mock_server(lambda *_: (404, {})) as hub:
        variables = os.environ | {"HF_ENDPOINT": hub, "HF_HUB_CACHE": str(tmp_path / "hub")}
        with subprocess.Popen([sys.executable, "-m", "funny", *arguments], env=variables) as child:
            try:
                message = wait_for(error)
                assert client.get(f"https://127.0.0.1:{port}/", timeout=60).status_code == 200
            finally:
                child.terminate()
    assert "openai/whisper-base" in message and "try again" in message
    assert not list(tmp_path.glob("hub/**/*.safetensors"))


@pytest.mark.parametrize("query", ["season=x", "sort=1;DROP", "page=0", "min_score=nan"])
def test_a_bad_link_gets_a_message(server, query):
    assert "not valid" in server.http.get(f"/ui/explore?{query}").json()["error"]
