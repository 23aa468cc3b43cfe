"""The Explore tab in Chromium."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.models


def test_explore_filters_sorts_opens_a_row_and_keeps_it_in_the_link(page):
    page.goto("/?tab=explore")
    page.select_option("#tab-explore [name=dataset]", "sample")
    expect(page.locator("#count")).to_contain_text("43 lines")
    page.fill("[name=search]", "FRIDGE")
    page.keyboard.press("Enter")
    expect(page.locator("#count")).to_contain_text("2 lines")
    page.get_by_role("link", name="Character", exact=True).click()
    expect(page.locator(".lines tbody tr").first).to_contain_text("Nora")
    page.locator(".lines tbody td").first.click()
    for _ in range(2):
        expect(page.locator("#row [aria-current=true]")).to_contain_text("It's a smart fridge.")
        expect(page.locator("#row .verdict.llm")).to_contain_text("%")
        page.wait_for_function("document.querySelector('#row video').currentTime > 7")
        page.wait_for_function("document.querySelector('#row img').naturalWidth > 0")
        page.reload()
    page.get_by_text("Ask in SQL").click()
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#sql output")).to_contain_text("Kramer")
    page.get_by_text("Open the whole clip").click()
    expect(page.locator("#heading")).to_contain_text("The Smart Fridge")
