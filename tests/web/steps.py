"""What a visitor does at the start of many tests."""

from playwright.sync_api import expect


def choose_file(page, file):
    page.goto("/")
    page.set_input_files("#file input[type=file]", file)
    expect(page.locator("#file .download a, #file a[download]").first).to_be_visible()


def upload(page, file):
    choose_file(page, file)
    page.click("#analyse")


def example(page):
    page.goto("/")
    page.get_by_text("The Shelf").click()
    expect(page.locator("#exports button").first).to_be_visible()
