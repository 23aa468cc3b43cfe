"""The Viewer tab in Chromium, with scripted analyses."""

import pytest
from playwright.sync_api import expect

from funny.amusement import reaction
from funny.core.records import Clip
from funny.pipeline import clip_cache
from tests.support import SKETCH, written
from tests.web.real_example import TRACK, library_with
from tests.web.scripted import night, opened, scripted_server
from tests.web.steps import upload

pytestmark = pytest.mark.models


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with (
        library_with(Clip(night(), (), SKETCH), tmp_path_factory.mktemp("viewer")),
        scripted_server() as running,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setattr(clip_cache, "sketch_is_ready", lambda _: True)
        patch.setattr(clip_cache, "sketch_clip", lambda s: Clip(night(file=s.title), (), SKETCH))
        yield running


def expect_clip(page, title):
    expect(page.locator("#tab-viewer .card:has(#stimulus) h3")).to_have_text(title)


def test_each_example_that_is_picked_is_shown(page):
    page.goto("/?tab=viewer")
    for title in ("The Shelf", "Good News", TRACK.title):
        page.locator("#tab-viewer .examples").get_by_text(title).click()
        expect_clip(page, title)
        page.get_by_role("link", name="Pick a sketch").click()
    page.go_back()
    expect_clip(page, TRACK.title)
    page.locator("#shelf").get_by_text("Good News").click()
    expect_clip(page, "Good News")
    page.reload()
    expect_clip(page, "Good News")


def test_a_running_result_is_shown_when_it_is_done(page, server, tmp_path):
    upload(page, written(tmp_path / "slow.txt", "Wait"))
    page.get_by_role("tab", name="Viewer").click()
    expect(page.locator("#tab-viewer")).to_contain_text("still being analysed")
    page.reload()
    expect(page.locator("#tab-viewer")).to_contain_text("still being analysed")
    server.release.set()
    expect_clip(page, "slow.txt")


def test_a_result_without_a_recording_says_so(page, server):
    page.goto(f"/?tab=viewer&job={server.jobs.open(Clip(night(file='set.txt'))).token}")
    expect(page.locator("#tab-viewer .caution")).to_have_text("set.txt has no recording to play.")


def test_a_recording_outlasts_a_dropped_request_and_time_beyond_it_is_not_recorded(
    page, server, monkeypatch
):
    points = [reaction.Point(second, 0.9 if second < 10 else None) for second in range(20)]
    monkeypatch.setattr(reaction, "measure", lambda *_: reaction.Reaction(points))
    page.goto(f"/?tab=viewer&job={opened(server).token}")
    page.route("**/reaction", lambda route: route.abort(), times=1)
    page.click("#record")
    page.click("#stop-recording")
    expect(page.locator("#tab-viewer .controls + .problem")).to_contain_text("cannot be reached")
    page.get_by_role("button", name="Try again").click()
    shares = ["100%", "100%", "No face", "Not recorded", "Not recorded"]
    expect(page.locator("#reaction .verdict strong")).to_have_text(shares)
    by_line = ["100%", "100%", "No face", "No face", "Not recorded", "Not recorded"]
    expect(page.locator("#reaction td:nth-child(3)")).to_have_text(by_line)


def test_the_viewer_tab_measures_and_deletes_a_recording(page, server, data):
    # On a busy machine the clip can play for a while before the first frame is encoded.
    page.add_init_script("""const start = MediaRecorder.prototype.start;
        MediaRecorder.prototype.start = function () {
            window.encoded = 0;
            this.addEventListener("dataavailable", ({ data }) => { window.encoded += data.size; });
            start.call(this, 100);
        };""")
    page.goto("/?tab=viewer")
    page.locator("#tab-viewer").get_by_text("The Shelf").click()
    page.click("#record")
    page.wait_for_function("document.querySelector('#stimulus').currentTime > 1.5")
    page.wait_for_function("window.encoded > 5000")
    page.click("#stop-recording")
    expect(page.locator("#reaction")).to_contain_text("No face was found")
    page.set_input_files("#tab-viewer [name=file]", data / "faces" / "crying-then-smiling.mp4")
    page.get_by_role("button", name="Measure").click()
    expect(page.locator("#reaction .legend")).to_contain_text("Smile detector")
    assert not [
        *server.jobs.folder.glob("*/file/crying*"),
        *server.jobs.folder.glob("*/file/reaction*"),
    ]
