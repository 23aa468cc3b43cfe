"""A server of a benchmark's own on loopback, and what a visitor does with it."""

import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import psutil

from funny.server.disk import size_of

POLL_SECONDS = 0.3  # as the page does
PATIENCE_SECONDS = 900
# A score depends a little on what else was in its batch.
SCORE_TOLERANCE, SECONDS_TOLERANCE = 0.02, 0.15

Result = dict[str, Any]  # the JSON of an analysis


class Served:
    def __init__(self, folder: Path, variables: dict[str, str]) -> None:
        """The server keeps all its temporary files under `folder`."""
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.address = free.getsockname()
        self.folder = folder
        self.variables = {"TMPDIR": str(folder), "FUNNY_BACKGROUND_SCORING": "0", **variables}
        self.http = httpx.Client(
            base_url=f"http://127.0.0.1:{self.address[1]}",
            timeout=PATIENCE_SECONDS,
            limits=httpx.Limits(max_keepalive_connections=0),
            trust_env=False,
        )
        self.peak_memory = self.peak_disk = 0
        self.slowest_poll = 0.0

    def start(self) -> None:
        host, port = self.address
        arguments = [sys.executable, "-m", "funny", "serve", "--host", host, "--port", str(port)]
        variables = os.environ | self.variables
        self.process = psutil.Popen(arguments, env=variables, stdout=subprocess.DEVNULL)
        while self.process.poll() is None:
            with suppress(httpx.TransportError):
                status = self.http.get("/api/status").json()
                if status["error"]:
                    raise SystemExit(status["error"])
                if status["ready"]:
                    threading.Thread(target=self._watch, args=[self.process], daemon=True).start()
                    return
            time.sleep(POLL_SECONDS)
        raise SystemExit("The server did not start.")

    def memory(self) -> int:
        """The resident size of the server and its children, in bytes."""
        total = 0
        with suppress(psutil.Error):
            for process in (self.process, *self.process.children(recursive=True)):
                with suppress(psutil.Error):
                    total += process.memory_info().rss
        return total

    def disk(self) -> int:
        return size_of(self.folder)

    def post(self, path: str, **options: Any) -> httpx.Response:
        return self.http.post(path, **options).raise_for_status()

    def analyse(self, file: Path) -> Result:
        """Over the HTTP API."""
        return self.post("/api/analyze", files={"file": (file.name, file.read_bytes())}).json()

    def upload(self, file: Path) -> str:
        query = {"name": file.name, "tracks": True}
        return self.post("/ui/uploads", params=query, content=file.read_bytes()).json()["key"]

    def analyse_as_the_page(self, file: Path) -> str:
        """The address of the job, once it has finished."""
        order = {"title": file.name, "file": self.upload(file)}
        job = f"/jobs/{self.post('/ui/analyse', json=order).json()['job']}"
        while not self.poll(job)["finished"]:
            time.sleep(POLL_SECONDS)
        return job

    def poll(self, job: str) -> dict[str, Any]:
        start = time.perf_counter()
        view = self.http.get(job).raise_for_status().json()
        self.slowest_poll = max(self.slowest_poll, time.perf_counter() - start)
        return view

    def export(self, job: str, name: str) -> httpx.Response:
        return self.post(f"{job}/export", data={"name": name})

    def what_if(self, job: str, text: str) -> str:
        return self.post(f"{job}/moments/0/what-if", data={"text": text, "use": "text"}).text

    def _watch(self, process: psutil.Popen) -> None:
        while process.returncode is None:
            self.peak_memory = max(self.peak_memory, self.memory())
            self.peak_disk = max(self.peak_disk, self.disk())
            time.sleep(POLL_SECONDS)


@contextmanager
def served(**variables: str) -> Iterator[Served]:
    with TemporaryDirectory() as folder:
        server = Served(Path(folder), variables)
        try:
            server.start()
            yield server
        finally:
            with suppress(psutil.NoSuchProcess):
                server.process.terminate()
            server.process.wait()


def spoken_clips(server: Served, data: Path, count: int) -> dict[Path, Result]:
    """Real videos with different words, each with the result that it gets on an idle server."""
    found: dict[Path, Result] = {}
    files = sorted((data / "meld").rglob("*.mp4"))
    for file in files[:: max(1, len(files) // (3 * count))]:
        result = server.analyse(file)
        if any(_words(result)) and _words(result) not in map(_words, found.values()):
            found[file] = result
        if len(found) == count:
            return found
    raise SystemExit(f"{data / 'meld'} has fewer than {count} clips with speech.")


def is_same(result: Result, reference: Result) -> bool:
    """The same recording, with the same words, scores and laughs."""

    def near(part: str, field: str, tolerance: float) -> bool:
        ours, theirs = ([one[field] for one in each[part]] for each in (result, reference))
        pairs = zip(ours, theirs, strict=False)
        return len(ours) == len(theirs) and all(abs(a - b) <= tolerance for a, b in pairs)

    return (
        all(result[field] == reference[field] for field in ("file", "recording"))
        and _words(result) == _words(reference)
        and near("moments", "score", SCORE_TOLERANCE)
        and all(near("laughs", field, SECONDS_TOLERANCE) for field in ("start", "end"))
    )


def _words(result: Result) -> list[str]:
    return [moment["text"] for moment in result["moments"]]
