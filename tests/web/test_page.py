"""What all tabs share, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.web.steps import example

pytestmark = pytest.mark.models

TABS = {
    "Analyse": "#timeline .main-svg",
    "Explore": ".lines",
    "Characters": ".ranking",
    "Learn": ".tour",
}
TABS |= {"Viewer": "#tab-viewer .card", "Scenes": "#objects"}
TOOLS = {"New analysis": "#start", "Compare nights": "#compare", "Try jokes": "#writer"}


def test_no_tab_is_wider_than_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    example(page)
    for name, content in TABS.items():
        page.get_by_role("tab", name=name).click()
        expect(page.locator(f"{content}:visible").first).to_be_visible()
        page.wait_for_function("document.documentElement.scrollWidth <= 390")
    page.get_by_role("tab", name="Analyse").click()
    for name, content in TOOLS.items():
        page.get_by_role("link", name=name).click()
        expect(page.locator(content)).to_be_visible()
        page.wait_for_function("document.documentElement.scrollWidth <= 390")


def test_the_scripts_share_no_globals(page):
    page.goto("/?tab=explore")
    expect(page.locator(".lines")).to_be_visible()
    assert page.evaluate("[typeof funny, typeof $, typeof drawCharts]") == ["undefined"] * 3


def test_a_dropped_request_leaves_the_game_and_the_scene_standing(page):
    def drop_next(address):
        page.route(address, lambda route: route.abort(), times=1)

    page.goto("/?tab=learn")
    page.get_by_role("button", name="They laughed").click()
    page.get_by_role("button", name="Another line").click()
    expect(page.get_by_role("button", name="They did not")).to_be_visible()
    drop_next("**/ui/learn/answer")
    page.get_by_role("button", name="They did not").click()
    expect(page.locator("#guess .controls + .problem")).to_contain_text("cannot be reached")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#guess")).to_contain_text("of 2")

    page.get_by_role("tab", name="Scenes").click()
    drop_next("**/ui/scenes/swap")
    page.get_by_label("Swap the giraffe").select_option("cup")
    expect(page.locator("#objects td .problem")).to_contain_text("cannot be reached")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#objects .verdict")).to_contain_text("it was")
