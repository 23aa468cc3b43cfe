"""The Learn tab's tour in Chromium."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.models


def test_learn(page):
    page.goto("/?tab=learn")
    expect(page.locator(".tour .step")).to_have_count(5)
    page.get_by_text("A map of the moments").click()
    expect(page.locator(".maps .js-plotly-plot")).to_have_count(4)
    page.get_by_role("button", name="They laughed").click()
    expect(page.locator("#guess .verdict")).to_have_count(3)
