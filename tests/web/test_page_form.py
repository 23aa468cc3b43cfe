"""The Analyse tab's form in Chromium, with scripted analyses."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import SCRIPT, SUBTITLES, blank_frames, noise, wait_for, write_media, written
from tests.web.scripted import scripted_server
from tests.web.steps import analyse, choose_file

pytestmark = pytest.mark.models


@pytest.fixture(scope="module")
def server():
    with scripted_server() as running:
        yield running


def uploads(server):
    return list(server.app.state.site.uploads.folder.glob("*/*"))


def test_no_input_reaches_the_next_clip_and_each_can_be_brought_back(page, server, tmp_path):
    page.goto("/")
    page.click("#analyse")
    expect(page.locator("#send .problem")).to_contain_text("Choose a file first")
    page.click("#options summary")
    choose_file(page, SUBTITLES, "subtitles")
    page.fill("[name=script_text]", SCRIPT)
    page.check("#order [name=audience]")
    page.select_option("[name=language]", label="German")
    page.select_option("[name=whisper]", "tiny")
    page.click("#options summary")
    expect(page.locator("#options summary")).to_contain_text("smart-fridge.srt · A pasted script")
    analyse(page, written(tmp_path / "first.txt", "One"))
    expect(page.locator("#order")).to_be_hidden()
    page.get_by_role("link", name="New analysis").click()
    analyse(page, written(tmp_path / "second.txt", "Two"))
    first, second = server.asked[-2:]
    assert first.subtitles.read_bytes() == SUBTITLES.read_bytes() and first.audience
    assert (first.script_text, first.language, first.whisper) == (SCRIPT, "de", "tiny")
    assert second == type(second)(second.file) and second.file.read_text() == "Two"
    assert not uploads(server)

    page.locator("#shelf").get_by_text("first.txt").click()
    page.get_by_role("button", name="Change the inputs").click()
    expect(page.locator("#options summary")).to_contain_text("smart-fridge.srt · A pasted script")
    expect(page.locator("#upload-file")).to_have_attribute("data-state", "arrived")
    for file in uploads(server):  # as when they expire; the page then sends them again
        file.unlink()
    page.click("#analyse")
    expect(page.locator("#shelf a")).to_have_count(3)
    assert server.asked[-1].file.read_text() == "One" and server.asked[-1].subtitles

    page.get_by_role("link", name="New analysis").click()
    page.get_by_label("Script", exact=True).check()
    page.fill("#order [name=text]", SCRIPT)
    page.click("#analyse")
    expect(page.locator("#heading")).to_contain_text("Your script")
    assert server.asked[-1].text == SCRIPT and not server.asked[-1].file.exists()


def test_an_upload_can_be_cancelled_in_transfer_and_offers_its_tracks(page, server, tmp_path):
    page.goto("/")
    expect(page.locator("#order")).to_be_visible()
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    speed = {"offline": False, "latency": 0, "downloadThroughput": -1}
    network.send("Network.emulateNetworkConditions", speed | {"uploadThroughput": 50_000})
    page.set_input_files("#upload-file input", written(tmp_path / "big.mp4", "x" * 20_000_000))
    page.wait_for_function("document.querySelector('#upload-file progress').value > 0")
    wait_for(lambda: uploads(server))
    page.locator("#upload-file").get_by_role("button", name="Cancel").click()
    expect(page.locator("#upload-file .drop")).to_be_visible()
    network.send("Network.emulateNetworkConditions", speed | {"uploadThroughput": -1})
    wait_for(lambda: not uploads(server))

    choose_file(page, write_media(tmp_path / "a.mp4", noise(1), noise(1), frames=blank_frames(1)))
    expect(page.get_by_label("Words from")).to_have_count(0)
    page.get_by_label("Audio track").select_option("2")
    page.click("#analyse")
    expect(page.locator("#heading")).to_contain_text("a.mp4")
    assert server.asked[-1].audio_track == 2


def test_recording_says_what_blocks_it_and_previews_with_a_length(page, server):
    from funny.media.recording import list_tracks

    page.goto("/")
    page.get_by_label("Mic", exact=True).check()
    page.evaluate("""() => { navigator.mediaDevices.getUserMedia = async () => {
        delete navigator.mediaDevices.getUserMedia;
        throw new DOMException("Permission denied", "NotAllowedError"); }; }""")
    page.get_by_role("button", name="Record with the microphone").click()
    expect(page.locator("#order .problem")).to_contain_text("The microphone is blocked")
    for label, source in (("Mic", "microphone"), ("Webcam", "camera")):
        page.get_by_label(label, exact=True).check()
        page.get_by_role("button", name=f"Record with the {source}").click()
        page.get_by_role("button", name=re.compile(r"Stop 0:(?!0[01])")).click()
        player = f"document.querySelector('[data-source={source}] video')"
        page.wait_for_function(f"{player}.duration > 0 && {player}.duration < Infinity")
        page.click("#analyse")
        expect(page.locator("#heading")).to_contain_text("Your recording")
        assert len(list_tracks(server.asked[-1].file)["audio"]) == 1
        page.get_by_role("link", name="New analysis").click()
    expect(page.locator("#shelf a")).to_have_text(["Your recording 2", "Your recording"])
    expect(page.locator("#order .problem")).to_have_count(0)
