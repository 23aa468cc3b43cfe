"""Every feature through the page, the HTTP API, the command line and Python."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
from playwright.sync_api import Page, sync_playwright

import funny
from benchmarks import clips
from benchmarks.common import data_folder, seconds
from funny.core.figures import Table
from funny.files.archives import members

Timing = tuple[str, float]
COMMAND = [sys.executable, "-m", "funny"]


@contextmanager
def serving() -> Iterator[tuple[httpx.Client, float]]:
    """A client, once the server is idle, and the seconds until its page first answered."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    client, start = (
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=900),
        time.perf_counter(),
    )
    variables, answered = os.environ | {"FUNNY_BACKGROUND_SCORING": "0"}, 0.0
    arguments = [*COMMAND, "serve", "--port", str(port)]
    with subprocess.Popen(arguments, env=variables, stdout=subprocess.DEVNULL) as server:
        try:
            while not answered:
                with suppress(httpx.TransportError):
                    client.get("/")
                    answered = time.perf_counter() - start
                time.sleep(0.05)
            client.get("/ui/learn/maps")  # It waits for the models and the examples.
            yield client, answered
        finally:
            server.terminate()


def analysed(page: Page, clip: Path, name: str) -> Iterator[Timing]:
    """Counted from the end of the upload."""
    page.click("text=New analysis")
    page.set_input_files("#upload-file input", clip)
    page.wait_for_selector("#upload-file[data-state=arrived]", state="attached")
    start = time.perf_counter()
    page.click("#analyse")
    page.wait_for_function(
        f"document.querySelector('#heading').textContent.includes({clip.name!r})"
    )
    for step, condition in (
        ("first timeline", "document.querySelector('#timeline .scatterlayer path')"),
        ("all scores", "document.querySelector('#exports button')"),
        ("ready to play", "document.querySelector('#player video')?.readyState >= 2"),
    ):
        page.wait_for_function(condition, polling=50)
        yield f"{step}, {name}", time.perf_counter() - start


def on_the_page(page: Page, data: Path, clip: Path) -> Iterator[Timing]:
    def until(selector: str) -> object:
        return page.wait_for_function(f"document.querySelector({selector!r})")

    def after(action: Callable[[], object], selector: str) -> float:
        return seconds(lambda: (action(), until(selector)))

    click = partial(partial, page.click)
    page.goto("/?example=open-mic")
    until("#dissent .lead:first-child")
    page.click("text=New analysis")
    yield "open an example", after(click("text=The Shelf"), "#lines .silent")
    until("#dissent .lead:first-child")
    yield from analysed(page, clips.filmed(data, "phone"), "a phone's minute")
    until("#dissent .lead:first-child")
    yield from analysed(page, clip, "60 s at 720p")
    yield "the LLM after it", seconds(partial(until, "#dissent .lead:first-child"))
    select = """(async () => { const $ = (selector) => document.querySelector(selector);
        const before = $('#moment').innerHTML; $('#lines .line').click();
        while ($('#moment').innerHTML === before) await new Promise(requestAnimationFrame); })()"""
    yield "select a moment", seconds(partial(page.evaluate, select))
    yield "open “Why this score?”", after(click("#why-box summary"), "#why .js-plotly-plot")
    off = "#what-if [data-modality=audio][data-share='0.0']"
    yield "switch a modality off", after(click("#why [value=audio]"), off)
    edit = partial(page.fill, "#why textarea", "")
    yield "edit the words", after(edit, off.replace("audio", "text"))
    for name, button in (("HTML report", "HTML report"), ("Highlight reel", "Make it")):
        start = time.perf_counter()
        with page.expect_download():
            page.click(f"#rest button:text('{button}')")
        yield f"{name} of 60 s", time.perf_counter() - start
    tabs = {
        "Explore": "table.lines",
        "Characters": ".ranking",
        "Learn": ".tour",
        "Scenes": "#objects",
    }
    for name, content in tabs.items():
        yield f"open {name}", after(click(f"#tabs >> text={name}"), content)
    page.click("#tabs >> text=Viewer")
    page.set_input_files("#tab-viewer [name=file]", data / "faces" / "crying-then-smiling.mp4")
    yield "smiles in 20 s of video", after(click("button:text('Measure')"), "#reaction h4")


def commands(data: Path, clip: Path, folder: Path) -> dict[str, list[str | Path]]:
    (folder / "a.json").write_text('{"objects": [{"name": "cup", "x": 0, "y": 0}]}')
    picture = next(members(data / "faces" / "genki.tar", lambda file: file.suffix == ".jpg"))
    (folder / "a.jpg").write_bytes(picture[1])
    saved = folder / "saved.json"
    return {
        "--help": ["--help"],
        "laughs, 60 s": ["laughs", clip],
        "speakers, an episode": ["speakers", folder / "0406.srt", folder / "0406.html"],
        "characters, 46,000 lines": ["characters", "seinfeld"],
        "analyse and cut a reel, 60 s": ["export", clip, "-o", folder / "a.mp4", "-o", saved],
        "a reel of a saved analysis": [
            "export",
            saved,
            "--recording",
            clip,
            "-o",
            folder / "b.mp4",
        ],
        "smile, 20 s of video": ["smile", data / "faces" / "crying-then-smiling.mp4"],
        "scene, a layout": ["scene", folder / "a.json"],
        "scene, a picture": ["scene", folder / "a.jpg"],
        "study, 960 trials": [
            "study",
            *sorted((data / "viewers").iterdir()),
            "-o",
            folder / "a.html",
        ],
    }


def run(*arguments: str | Path) -> float:
    return seconds(partial(subprocess.run, [*COMMAND, *arguments], check=True, capture_output=True))


def main(data: Path, folder: Path) -> None:
    for file, content in members(data / "scripts", lambda file: file.stem == "0406"):
        (folder / file.name).write_bytes(content)
    # The text encoder keeps what it has just read, so the clip that warms it up is not timed.
    clip, warm_up = clips.minute(data, "sketch"), clips.minute(data, "lecture")
    inputs = {
        "a 4 s clip": sorted((data / "mustard" / "utterances_final").iterdir())[3],
        "60 s at 720p": clip,
        "a phone's minute": clips.filmed(data, "phone"),
        "an episode's subtitles": folder / "0406.srt",
    }
    with serving() as (client, answered), sync_playwright() as playwright:

        def post(file: Path) -> None:
            client.post(
                "/api/analyze", files={"file": (file.name, file.read_bytes())}
            ).raise_for_status()

        post(warm_up)
        api = [seconds(partial(post, file)) for file in inputs.values()]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=str(client.base_url))
        on_page = [("first answer after launch", answered), *on_the_page(page, data, clip)]
        browser.close()
    funny.analyze(warm_up)
    analyses = [
        {"input": name, "Python": seconds(partial(funny.analyze, file)), "HTTP_API": posted}
        | {"command_line": run("analyze", file)}
        for (name, file), posted in zip(inputs.items(), api, strict=True)
    ]
    others = [(name, run(*arguments)) for name, arguments in commands(data, clip, folder).items()]
    print(Table("Seconds for an analysis", analyses).markdown())  # type: ignore[arg-type]
    for title, timings in (("The page", on_page), ("Other commands", others)):
        print(
            "", Table(title, [{"step": n, "seconds": s} for n, s in timings]).markdown(), sep="\n"
        )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(data_folder(), Path(scratch))
