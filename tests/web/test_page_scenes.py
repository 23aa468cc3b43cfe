"""The Scenes tab in Chromium."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.models


def test_swapping_an_object_moves_the_score(page):
    page.goto("/?tab=scenes")
    expect(page.locator("#marks .odd")).to_have_text("giraffe")
    page.get_by_label("Swap the giraffe").select_option("cup")
    expect(page.locator("#objects .verdict")).to_contain_text("it was")
    expect(page.locator("#marks .odd")).to_have_count(0)
