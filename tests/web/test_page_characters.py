"""The Characters tab in Chromium."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.models


def test_a_character_opens_their_lines(page):
    page.goto("/?tab=characters")
    page.select_option("[name=second]", label="Elaine")
    expect(page.locator(".pair")).to_contain_text("6,891 lines")
    page.locator(".ranking").get_by_role("link", name="Kramer").click()
    expect(page.locator("#count")).to_contain_text("by Kramer")
    page.go_back()
    expect(page.locator(".ranking")).to_be_visible()
