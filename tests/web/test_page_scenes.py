"""The Scenes tab in Chromium."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.support import wait_for
from tests.web.scripted import night, opened, scripted_server
from tests.web.steps import visit

pytestmark = pytest.mark.models


@pytest.fixture(scope="module")
def server():
    with scripted_server() as running:
        yield running


def test_swapping_an_object_moves_the_score_even_after_a_dropped_request(page):
    page.goto("/?tab=scenes")
    expect(page.locator("#marks .odd")).to_have_text("giraffe")
    page.route("**/ui/scenes/swap", lambda route: route.abort(), times=1)
    page.get_by_label("Swap the giraffe").select_option("cup")
    expect(page.locator("#objects .problem")).to_contain_text("cannot be reached")
    expect(page.locator("#objects select")).to_have_count(6)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#objects .verdict")).to_contain_text("it was")
    expect(page.locator("#marks .odd")).to_have_count(0)


def test_a_swap_waits_in_the_queue(page, server, monkeypatch):
    page.goto("/?tab=scenes")
    expect(page.locator("#marks .odd")).to_have_text("giraffe")
    with monkeypatch.context() as patch:
        patch.setattr(server.jobs.queue, "workers", 0)
        page.get_by_label("Swap the giraffe").select_option("cup")
        wait_for(lambda: server.jobs.queue.waiting)
    expect(page.locator("#objects .verdict")).to_contain_text("it was")


def test_a_drawn_sketch_is_not_read(page, server):
    job = opened(server, night(moments=[replace(m, frame_times=(3,)) for m in night().moments]))
    job.synthetic = True
    visit(page, job)
    expect(page.locator("#moment .frames")).to_be_visible()
    expect(page.get_by_role("link", name="What is odd in this picture?")).to_have_count(0)
    page.goto(f"/?tab=scenes&job={job.token}&second=3")
    expect(page.locator("#tab-scenes .scope").first).to_contain_text("cannot read drawings")
    expect(page.locator("#tab-scenes .caution")).to_contain_text("That sketch is drawn")
    expect(page.locator("#scene")).to_contain_text("An example layout")
