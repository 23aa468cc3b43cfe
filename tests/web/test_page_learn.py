"""The Learn tab's tour in Chromium, on a server that has no text model yet."""

import pytest
from playwright.sync_api import expect

from funny.core import sample
from funny.pipeline import clip_cache
from tests.support import wait_for
from tests.web.real_example import TRACK, library_with
from tests.web.scripted import scripted_server

pytestmark = pytest.mark.models


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    from funny.scoring.encoders import Encoders

    clip = clip_cache.sketch_clip(sample.sketches()["open-mic"])
    with (
        library_with(clip, tmp_path_factory.mktemp("tour")),
        scripted_server() as running,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setattr(Encoders, "text", property(lambda _: 1 / 0))
        running.jobs.loading = "the text model, which is downloading"
        yield running


def test_the_whole_tab_opens_without_the_text_model(page):
    page.goto("/?tab=learn")
    expect(page.get_by_role("button", name="They laughed")).to_be_visible()
    expect(page.locator(".tour .step")).to_have_count(5)
    expect(page.locator("#delivery .verdict span")).to_have_text(["Said flat", "Said with feeling"])
    expect(page.locator("#worth")).to_contain_text("on Friends")
    page.get_by_text("A map of the moments").click()
    expect(page.locator(".maps .js-plotly-plot")).to_have_count(4)
    expect(page.locator("#tab-learn .problem")).to_have_count(0)

    first = page.locator(".tour .step").first
    expect(first).to_contain_text("Tom Lehrer, live. Public domain.")
    first.get_by_role("link", name=TRACK.title).click()
    expect(page.locator("#heading")).to_contain_text(TRACK.title)


def test_only_the_work_for_the_model_waits_in_the_queue(page, server, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(server.jobs.queue, "workers", 0)
        page.goto("/?tab=learn")
        page.get_by_text("A map of the moments").click()
        expect(page.locator(".tour .step")).to_have_count(3)
        wait_for(lambda: len(server.jobs.queue.waiting) == 2)
    expect(page.locator(".tour .step")).to_have_count(5)
    expect(page.locator(".maps .js-plotly-plot")).to_have_count(4)
