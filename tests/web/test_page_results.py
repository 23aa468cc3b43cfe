"""In Chromium, with scripted analyses: a visitor's results are neither lost nor mixed up."""

import json
import threading
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from funny.core import unfinished
from funny.core.records import Clip
from funny.pipeline import clip_cache, saved
from tests.support import SKETCH, mock_server, written
from tests.web.scripted import night, opened, scripted_server
from tests.web.steps import downloaded, line, upload, visit

pytestmark = pytest.mark.models


@pytest.fixture(scope="module")
def server():
    with scripted_server() as running, pytest.MonkeyPatch.context() as patch:
        patch.setattr(clip_cache, "sketch_is_ready", lambda _: True)
        patch.setattr(clip_cache, "sketch_clip", lambda s: Clip(night(file=s.title), (), SKETCH))
        yield running


def job_named(server, title):
    return [job for job in server.jobs.jobs.values() if job.title == title][-1]


def wake(page):
    """As when the visitor returns to the window, which makes the page ask about its results."""
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def test_only_cancel_cancels_and_its_exports_say_so(page, server, tmp_path):
    upload(page, written(tmp_path / "slow.txt", "Wait"))
    expect(page.locator("#unscored")).to_contain_text("These words wait for the model.")
    page.go_back()
    page.locator(".examples").get_by_text("The Shelf").click()
    expect(page.locator("#heading")).to_contain_text("The Shelf")
    page.get_by_role("tab", name="Viewer").click()
    expect(page.locator("#tab-viewer h3").first).to_have_text("The Shelf")
    page.get_by_role("link", name="Pick a sketch").click()
    page.locator("#tab-viewer").get_by_text("The Smart Fridge").click()
    expect(page.locator("#tab-viewer h3").first).to_have_text("The Smart Fridge")
    page.get_by_role("tab", name="Analyse").click()
    expect(page.locator("#heading")).to_contain_text("The Shelf")
    page.get_by_role("tab", name="Viewer").click()
    expect(page.locator("#tab-viewer h3").first).to_have_text("The Shelf")

    page.goto("/")
    expect(page.locator("#shelf a")).to_have_text(["The Smart Fridge", "The Shelf", "slow.txt"])
    assert not job_named(server, "slow.txt").workspace.cancel.is_set()
    page.locator("#shelf").get_by_text("slow.txt").click()
    page.click("#cancel")
    expect(page.locator("#status")).to_contain_text("Cancelled")
    expect(page.locator("#heading")).to_contain_text("unfinished")
    download = downloaded(page, "JSON")
    assert download.suggested_filename == "slow (unfinished).json"
    assert json.loads(download.path().read_text())["notes"][0].startswith(unfinished.MARK)

    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#delete")
    expect(page.locator("#shelf a")).to_have_count(2)
    assert not list(server.jobs.folder.glob("*/file/slow.txt"))


def test_an_expiry_is_announced_and_an_examples_address_outlives_it(page, server):
    page.goto("/?tab=analyse&example=the-shelf")
    expect(page.locator("#moment .pie")).to_be_visible()
    job = job_named(server, "The Shelf")
    job.finished_at -= 3500
    job.watched_at -= 3500
    wake(page)
    page.get_by_role("button", name="Keep it").click()
    expect(page.locator("#expiring")).to_be_hidden()
    assert job.seconds_left > 3000

    server.jobs.remove(job)
    wake(page)
    expect(page.locator("#expired")).to_contain_text("has expired")
    expect(line(page, 1)).to_be_visible()
    page.get_by_role("link", name="Open it again").click()
    expect(page.locator("#shelf [aria-current=true]")).to_have_text("The Shelf")
    expect(page.locator("#expired")).to_be_hidden()
    assert page.url.endswith("example=the-shelf")
    server.jobs.remove(job_named(server, "The Shelf"))
    page.reload()
    expect(line(page, 1)).to_be_visible()
    expect(page.locator("#expired")).to_be_hidden()


def test_the_llm_outlives_a_visit_elsewhere_and_reports_in_its_own_card(page, server, configure):
    asked, go_on = [], threading.Event()

    def answer(*request):
        asked.append(request)
        go_on.wait(60)
        return 401, {}

    unjudged = [replace(moment, llm_score=None) for moment in night().moments]
    job = opened(server, night(llm=None, moments=tuple(unjudged)))
    with mock_server(answer) as url:
        configure(llm_url=url, llm_key="secret")
        visit(page, job)
        assert not asked, "A GET must not spend the endpoint's key."
        page.get_by_role("button", name="Ask the LLM").click()
        page.get_by_role("button", name="Stop the LLM").click()
        expect(page.locator("#dissent")).to_contain_text("stopped after 0 of 6 lines")
        page.get_by_role("button", name="Go on").click()
        expect(page.locator("#dissent")).to_contain_text("Asking the LLM")
        page.get_by_role("link", name="New analysis").click()
        page.locator(".examples").get_by_text("The Shelf").click()
        expect(page.locator("#heading")).to_contain_text("The Shelf")
        page.locator("#shelf").get_by_text("night.mp4").click()
        expect(page.locator("#dissent")).to_contain_text("Asking the LLM")
        go_on.set()
        expect(page.locator("#dissent .caution")).to_contain_text("The LLM")
    expect(page.locator("#overview")).not_to_contain_text("LLM")


def test_two_nights_are_compared_and_each_joke_leads_to_its_line(page, server, tmp_path):
    nights = {"monday.json": night(), "friday.json": night(laughs=((7.2, 8.2), (25.1, 27.1)))}
    page.goto("/?tool=compare")
    files = [written(tmp_path / name, saved.to_json(one)) for name, one in nights.items()]
    expect(page.locator("#compare")).to_be_visible()
    page.set_input_files("#more-nights", files)
    expect(page.locator("#comparison thead th")).to_have_text(list(nights))
    joke = page.locator("#comparison .jokes tr").first
    expect(joke).to_contain_text("It only goes down.")
    expect(joke.locator("td b")).to_have_text(["3.8 s", "1.0 s"])
    page.locator("#comparison .jokes tr").nth(1).locator("a").last.click()
    expect(page.locator("#heading")).to_contain_text("friday.json")
    expect(page.locator("#moment blockquote")).to_contain_text("licking")
