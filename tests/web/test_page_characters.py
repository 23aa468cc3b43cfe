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


def test_a_minimum_out_of_range_leaves_the_ranking(page):
    page.goto("/?tab=characters&min_lines=-3&page=1")
    expect(page.locator("#tab-characters .alert")).to_contain_text("the minimum of lines")
    expect(page.locator(".ranking")).to_contain_text("Kramer")
    expect(page.locator(".pair .rows > a")).to_have_count(10)
