"""Thirty visitors at once, each with another real video; then an analysis beside 60 what-ifs."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import httpx

from benchmarks import clips
from benchmarks.common import data_folder, seconds
from benchmarks.served import Result, Served, is_same, served, spoken_clips
from funny.core.figures import Cell, Table

VISITORS, WHAT_IFS = 30, 60


def all_at_once(server: Served, references: dict[Path, Result]) -> dict[str, Cell]:
    def visit(file: Path) -> tuple[bool, float]:
        job = server.analyse_as_the_page(file)
        waited = time.perf_counter() - start
        is_own = is_same(server.export(job, "json").json(), references[file])
        server.http.delete(job).raise_for_status()
        return is_own, waited

    start, idle = time.perf_counter(), server.memory()
    with ThreadPoolExecutor(len(references)) as pool:
        right, waits = zip(*pool.map(visit, references), strict=True)
    return {
        "visitors": len(references),
        "got_their_own": sum(right),
        "first_seconds": min(waits),
        "last_seconds": max(waits),
        "slowest_poll_seconds": server.slowest_poll,
        "idle_GB": idle / 1e9,
        "peak_GB": server.peak_memory / 1e9,
    }


def beside_what_ifs(server: Served, asked_about: Path, clip: Path) -> dict[str, Cell]:
    job, statuses = server.analyse_as_the_page(asked_about), Counter[int]()
    server.post(f"{job}/cancel")  # The LLM's opinion would start by itself.

    def ask(number: int) -> None:
        try:
            server.what_if(job, f"Take {number}: my landlord says the ceiling is a feature.")
            statuses[200] += 1
        except httpx.HTTPStatusError as error:
            statuses[error.response.status_code] += 1

    def analyse() -> None:
        server.http.delete(server.analyse_as_the_page(clip))

    analyse()
    alone = seconds(analyse)
    server.slowest_poll = 0
    with ThreadPoolExecutor(WHAT_IFS) as pool:
        asking = pool.map(ask, range(WHAT_IFS))
        beside = seconds(analyse)
        rest = seconds(partial(list, asking))
    return {
        "alone_seconds": alone,
        "beside_seconds": beside,
        "slowest_poll_seconds": server.slowest_poll,
        "answered": statuses[200],
        "told_busy": statuses[503],
        "last_answer_seconds": beside + rest,
    }


def main(data: Path) -> None:
    minute = clips.minute(data, "sitcom")
    with served() as server:
        references = spoken_clips(server, data, VISITORS)
        together = all_at_once(server, references)
        print(Table("Visitors at once", [together]).markdown(), flush=True)
        crowded = beside_what_ifs(server, next(iter(references)), minute)
        print(
            "",
            Table(f"A minute of video beside {WHAT_IFS} what-ifs", [crowded]).markdown(),
            sep="\n",
        )
    if together["got_their_own"] != VISITORS:
        raise SystemExit("A visitor got a wrong result.")


if __name__ == "__main__":
    main(data_folder())
