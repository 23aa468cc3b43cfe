"""Chromium. A test that uses `page` fails on a script error or a request to another host."""

import re
import shutil

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.support import (
    need,
)

FLAGS = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]

expect.set_options(timeout=90_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        path = (
            shutil.which("chromium")
            or shutil.which("chromium-browser")
            or shutil.which("google-chrome")
        )
        try:
            launched = playwright.chromium.launch(executable_path=path, args=FLAGS)
        except Error:
            need(False, "Chromium is not installed")
        yield launched
        launched.close()


@pytest.fixture
def page(browser, server):
    context, problems = browser.new_context(base_url=server.url), []
    opened = context.new_page()
    opened.set_default_timeout(90_000)
    opened.on("pageerror", lambda error: problems.append(error))
    foreign = re.compile(rf"(?!{server.url})https?:")
    opened.on(
        "request", lambda request: foreign.match(request.url) and problems.append(request.url)
    )
    yield opened
    assert not opened.evaluate("window.hacked")
    context.close()
    assert not problems
