"""Visitors of every kind for 20 minutes, with a kill in the middle. `--minutes` changes that.

Afterwards disk and memory must be back at their starting level, and no result may have been wrong.
"""

import argparse
import io
import random
import re
import socket
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import av
import httpx
import psutil

from benchmarks.common import data_folder
from benchmarks.served import SCORE_TOLERANCE, Served, is_same, served, spoken_clips
from funny.core.figures import Table

CLIPS, VISITORS = 8, 4
KEEP_SECONDS = 45  # in place of an hour, so that what visitors leave expires during the run
QUIET_SECONDS = 10  # The server gives memory back after a few quiet seconds.
MEMORY_TOLERANCE = 0.05
OTHER_WORDS = "My landlord says the hole in the ceiling is a skylight."


class Visits:
    """Each visit says whether what it got was right."""

    def __init__(self, server: Served, data: Path) -> None:
        self.server, self.references = server, spoken_clips(server, data, CLIPS)
        self.counts, self.wrong = Counter[str](), Counter[str]()
        self.what_ifs: dict[Path, list[int]] = {}  # the percentages that an idle server showed
        self.was_killed = False
        self.kinds: list[Callable[[Path], bool]] = [
            self.api,
            self.page_with_what_if_and_exports,
            self.result_left_to_expire,
            self.upload_never_analysed,
            self.dropped_upload,
            self.bad_file,
            self.example,
        ]

    def api(self, file: Path) -> bool:
        return is_same(self.server.analyse(file), self.references[file])

    def page_with_what_if_and_exports(self, file: Path) -> bool:
        server, reference = self.server, self.references[file]
        job = server.analyse_as_the_page(file)
        shown = [int(n) for n in re.findall(r">(\d+)%", server.what_if(job, OTHER_WORDS))]
        pairs = zip(shown, self.what_ifs.setdefault(file, shown), strict=False)
        is_own = bool(shown) and all(abs(a - b) <= 100 * SCORE_TOLERANCE for a, b in pairs)
        order = {"jokes": "ticked", "line": 0}
        with av.open(io.BytesIO(server.post(f"{job}/clips", data=order).content), "r") as reel:
            plays = next(reel.decode(video=0)).width > 0
        is_unchanged = is_same(server.export(job, "json").json(), reference)
        server.http.delete(job)
        return is_own and plays and is_unchanged

    def result_left_to_expire(self, file: Path) -> bool:
        job = self.server.analyse_as_the_page(file)
        return is_same(self.server.export(job, "json").json(), self.references[file])

    def upload_never_analysed(self, file: Path) -> bool:
        return bool(self.server.upload(file))

    def dropped_upload(self, file: Path) -> bool:
        part = '--x\r\nContent-Disposition: form-data; name="file"; filename="a.mp4"\r\n\r\n'
        content = part.encode() + file.read_bytes() + bytes(3_000_000)
        headers = (
            f"Host: localhost\r\nContent-Length: {2 * len(content)}\r\n"
            "Content-Type: multipart/form-data; boundary=x"
        )
        for path in ("/ui/uploads?name=a.mp4", "/api/analyze", "/gradio_api/upload"):
            with socket.create_connection(self.server.address) as client:
                client.sendall(f"POST {path} HTTP/1.1\r\n{headers}\r\n\r\n".encode() + content)
                time.sleep(0.2)
        return True

    def bad_file(self, file: Path) -> bool:
        backwards = {"file": (file.name, file.read_bytes()[::-1])}
        return self.server.http.post("/api/analyze", files=backwards).status_code == 422

    def example(self, _: Path) -> bool:
        job = f"/jobs/{self.server.post('/jobs?example=the-shelf').json()['job']}"
        return self.server.export(job, "json").json()["file"] == "The Shelf"

    def visit(self, kind: Callable[[Path], bool], file: Path) -> None:
        name = kind.__name__.replace("_", " ")
        try:
            is_right = kind(file)
        except (httpx.HTTPError, OSError) as error:
            if self.was_killed:
                return
            print(f"{name}, {file.name}: {error!r}")
            is_right = False
        self.counts[name] += 1
        self.wrong[name] += int(not is_right)

    def go_on(self, seed: int, until: float) -> None:
        chance = random.Random(seed)
        while time.monotonic() < until and not self.was_killed:
            self.visit(chance.choice(self.kinds), chance.choice(list(self.references)))

    def warm_up(self) -> None:
        """So that all that is loaded on first use, the LLM too, belongs to the starting level."""
        for file in self.references:
            self.visit(self.page_with_what_if_and_exports, file)
        job = self.server.analyse_as_the_page(file)
        while self.server.poll(job)["working"]:
            time.sleep(1)
        for kind in self.kinds:
            kind(file)


def level(server: Served, when: str) -> dict[str, Any]:
    """Once all that visitors have left has had the time to expire."""
    time.sleep(KEEP_SECONDS + QUIET_SECONDS)
    return {"when": when, "disk_bytes": server.disk(), "memory_GB": server.memory() / 1e9}


def kill(visits: Visits) -> dict[str, Any]:
    """While a decoder is at work, if one starts soon. The server's other child is its sweeper."""
    server, until = visits.server, time.monotonic() + QUIET_SECONDS
    while len(children := server.process.children()) < 2 and time.monotonic() < until:
        time.sleep(0.02)
    visits.was_killed = True
    server.process.kill()
    server.process.wait()
    before = server.disk()
    time.sleep(QUIET_SECONDS)
    alive = 0
    for child in children:
        with suppress(psutil.NoSuchProcess):
            alive += int(child.status() != psutil.STATUS_ZOMBIE)
    return {
        "disk_bytes_at_kill": before,
        "disk_bytes_after": server.disk(),
        "children_at_kill": len(children),
        "children_after": alive,
    }


def soak(server: Served, data: Path, seconds: float) -> list[str]:
    """Prints the figures, and gives what went wrong."""
    visits = Visits(server, data)
    visits.warm_up()
    levels = [level(server, "start")]
    with ThreadPoolExecutor(VISITORS) as pool:
        until = time.monotonic() + seconds
        going = [pool.submit(visits.go_on, seed, until) for seed in range(VISITORS)]
        time.sleep(seconds / 2)
        killed = kill(visits)
        for visitor in going:
            visitor.result()
        server.start()
        visits.was_killed = False
        visits.warm_up()
        levels.append(level(server, "after the restart"))
        until = time.monotonic() + seconds / 2
        list(pool.map(lambda seed: visits.go_on(seed, until), range(VISITORS, 2 * VISITORS)))
    levels.append(level(server, "end"))
    peak = {"when": "peak", "disk_bytes": server.peak_disk, "memory_GB": server.peak_memory / 1e9}
    counts: list[dict[str, Any]] = [
        {"visit": k, "times": n, "wrong": visits.wrong[k]} for k, n in visits.counts.items()
    ]
    for title, rows in (("Visits", counts), ("The kill", [killed]), ("Levels", [*levels, peak])):
        print(Table(title, rows).markdown(), end="\n\n")
    start, restart, end = levels
    allowed_memory = (1 + MEMORY_TOLERANCE) * max(start["memory_GB"], restart["memory_GB"])
    checks = {
        "A result was wrong.": not visits.wrong.total(),
        "Files outlived the kill.": killed["disk_bytes_after"] <= start["disk_bytes"],
        "A child outlived the kill.": not killed["children_after"],
        "The disk is not back at its starting level.": end["disk_bytes"] <= start["disk_bytes"],
        "Memory is not back at its starting level.": end["memory_GB"] <= allowed_memory,
    }
    return [failure for failure, holds in checks.items() if not holds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", help="the data folder")
    parser.add_argument("--minutes", type=float, default=20)
    minutes, data = parser.parse_args().minutes, data_folder()
    with served(FUNNY_KEEP_MINUTES=str(KEEP_SECONDS / 60)) as server:
        if failures := soak(server, data, 60 * minutes):
            raise SystemExit(" ".join(failures))
    print(f"No result was wrong. Disk is back, and memory to within {MEMORY_TOLERANCE:.0%}.")


if __name__ == "__main__":
    main()
