"""The Viewer tab in Chromium."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.models


def test_the_viewer_tab_measures_and_deletes_a_recording(page, server, data):
    page.goto("/?tab=viewer")
    page.locator("#tab-viewer").get_by_text("The Shelf").click()
    page.click("#record")
    page.wait_for_function("document.querySelector('#stimulus').currentTime > 1.5")
    page.click("#stop-recording")
    expect(page.locator("#reaction")).to_contain_text("No face was found")
    page.set_input_files("#tab-viewer [name=file]", data / "faces" / "crying-then-smiling.mp4")
    page.get_by_role("button", name="Measure").click()
    expect(page.locator("#reaction .legend")).to_contain_text("Smile detector")
    assert not [
        *server.jobs.folder.glob("*/file/crying*"),
        *server.jobs.folder.glob("*/file/reaction*"),
    ]
