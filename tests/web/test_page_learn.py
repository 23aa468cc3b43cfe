"""The Learn tab in Chromium."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.models


def test_learn(page):
    page.goto("/?tab=learn")
    expect(page.locator(".tour > section")).to_have_count(3)
    expect(page.locator(".maps .js-plotly-plot")).to_have_count(4)
    expect(page.locator("#guess")).not_to_contain_text("Predicted")
    page.get_by_role("button", name="They laughed").click()
    expect(page.locator("#guess .verdict")).to_have_count(4)
    expect(page.locator("#scoreboard")).to_contain_text("LLM, few-shot, specific")
