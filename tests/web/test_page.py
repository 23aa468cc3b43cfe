"""What all tabs share, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.web.steps import example

pytestmark = pytest.mark.models

TABS = {"Analyse": "#start", "Explore": ".lines", "Characters": ".ranking", "Learn": ".tour"}
TABS |= {"Viewer": "#tab-viewer .card", "Scenes": "#objects"}


def test_no_tab_is_wider_than_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    example(page)
    for name, content in TABS.items():
        page.get_by_role("tab", name=name).click()
        expect(page.locator(f"{content}:visible").first).to_be_visible()
        page.wait_for_function("document.documentElement.scrollWidth <= 390")


def test_the_scripts_share_no_globals(page):
    page.goto("/?tab=explore")
    expect(page.locator(".lines")).to_be_visible()
    assert page.evaluate("[typeof funny, typeof $, typeof drawCharts]") == ["undefined"] * 3
