"""The Analyse tab in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from funny.core.records import Clip
from funny.export import formats
from tests.export.support import saying
from tests.support import (
    HOSTILE,
    SCRIPT,
    SKETCH,
    blank_frames,
    noise,
    wait_for,
    write_media,
    written,
)
from tests.web.steps import choose_file, example, upload

pytestmark = pytest.mark.models


def test_upload_then_click_the_timeline(page):
    upload(page, SKETCH)
    expect(page.locator("#overview")).to_contain_text("laughed 4 times")
    pies, area = [], page.locator("#timeline .nsewdrag").first
    for second, words in ((12.2, "password"), (4.5, "interview")):
        box = area.bounding_box()
        duration = page.wait_for_function(
            "document.querySelector('#player video').duration"
        ).json_value()
        area.click(position={"x": box["width"] * second / duration, "y": 10}, force=True)
        expect(page.locator("#moment blockquote")).to_contain_text(words)
        assert page.evaluate(
            "document.querySelector('#player video').currentTime"
        ) == pytest.approx(second, abs=0.2)
        pies.append(page.locator("#moment [data-modality=text]").get_attribute("data-share"))
    assert pies[0] != pies[1]
    page.wait_for_function("document.querySelector('#moment .frames img').naturalWidth > 0")
    assert page.evaluate("document.querySelector('#player video').textTracks[0].cues.length") >= 11
    page.reload()
    expect(page.locator("#heading")).to_contain_text("smart-fridge.mp4")


def test_a_bad_file_then_a_pasted_script(page, tmp_path):
    upload(page, written(tmp_path / "a.mp4", "words"))
    expect(page.locator("#status .alert")).to_contain_text("not a video or audio file")
    page.get_by_role("tab", name="Script").click()
    page.fill("#script textarea", SCRIPT + f"BEN: {HOSTILE} ${{1+1}}")
    page.click("#analyse")
    expect(page.locator("#lines")).to_contain_text("${1+1}")
    expect(page.locator("#moment .pie")).to_contain_text("absent")
    expect(page.locator("#overview")).to_contain_text("no sound to hear an audience")


@pytest.mark.parametrize(
    ("source", "start", "stop"),
    [
        ("Webcam", ["Click to Access Webcam", "start recording"], "recording"),
        ("Mic", ["Record"], "Stop"),
    ],
)
def test_recording_with_the_camera_or_the_microphone(page, source, start, stop):
    page.goto("/")
    page.get_by_role("tab", name=source).click()
    for name in start:
        page.locator("#sources").get_by_role(
            "button", name=re.compile(f"^{name}$|{name}$", re.I)
        ).first.click()
        page.wait_for_timeout(1500)
    with page.expect_response("**/upload*"):
        page.locator("#sources").get_by_role("button", name=stop).first.click()
    page.wait_for_timeout(1000)
    page.click("#analyse")
    expect(page.locator("#heading")).to_contain_text("Your recording")
    expect(page.locator("#overview")).to_contain_text("No audience was heard")


def test_a_waiting_visitor_sees_their_place_and_can_cancel(page, server):
    from tests.server.test_jobs import endless

    held = [endless(server.jobs) for _ in range(2)]
    upload(page, SKETCH)
    expect(page.locator("#status")).to_contain_text("number 1 in the queue")
    page.click("#cancel")
    expect(page.locator("#status")).to_contain_text("Cancelled")
    for job in held:
        server.jobs.remove(job)


def test_the_keyboard_moves_through_the_lines(page):
    example(page)
    page.locator("#lines button").first.press("Enter")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#moment blockquote")).to_have_text("Did you read the instructions?")
    assert page.evaluate("document.querySelector('#player video').currentTime") == pytest.approx(
        3.97, abs=0.05
    )


def test_the_llm_gets_a_track_and_takes_an_edited_prompt(page):
    def track():
        chart = page.locator("#timeline .js-plotly-plot")
        return chart.evaluate("(chart) => chart.data?.find((t) => t.name === 'LLM')?.y")

    example(page)
    expect(page.locator("#dissent")).to_contain_text(re.compile(r"disagree on \d+ of 11"))
    first = wait_for(lambda: len(track() or ()) == 11 and track())
    page.get_by_text("Read or edit the prompt").click()
    page.get_by_role("button", name="Generic").click()
    page.uncheck("[name=few_shot]")
    page.get_by_role("button", name="Ask the LLM").click()
    wait_for(lambda: len(track() or ()) == 11 and track() != first)


def test_switching_a_modality_correcting_a_line_and_downloading(page):
    example(page)
    page.locator("#lines button").nth(2).click()
    page.click("#why-box summary")
    expect(page.locator("#why .js-plotly-plot")).to_have_count(3)
    page.uncheck("#why [value=audio]")
    expect(page.locator("#what-if [data-modality=audio]")).to_contain_text("absent")
    page.fill("#why textarea", "I ate them.")
    page.fill("#why [name=speaker]", "Nora")
    page.get_by_role("button", name="Save as a correction").click()
    expect(page.locator("#lines")).to_contain_text("Nora I ate them.")
    expect(page.locator("#cast tr", has_text="Nora").locator("td").nth(1)).to_have_text("4")
    with page.expect_download() as download:
        page.get_by_role("button", name="SRT subtitles").click()
    assert download.value.suggested_filename == "The Shelf.srt"
    assert "NORA: I ate them." in download.value.path().read_text()


def test_hostile_text_stays_text_on_the_page_and_in_the_offline_report(page, shelf, tmp_path):
    clip = Clip(saying(shelf.analysis, HOSTILE), (), shelf.preview)
    formats.write("json", clip, tmp_path / "a.json")
    upload(page, tmp_path / "a.json")
    expect(page.locator("#moment blockquote")).to_have_text(HOSTILE)
    assert not page.evaluate("window.hacked")
    formats.write("report", clip, tmp_path / "a.html")
    page.context.set_offline(True)
    page.goto((tmp_path / "a.html").as_uri())
    expect(page.locator(".js-plotly-plot .bars").first).to_be_attached()
    expect(page.locator("h1")).to_have_text(HOSTILE)


def test_a_click_is_answered_while_an_earlier_stream_is_closing(page, tmp_path):
    """Holds back the end of any stream of Gradio's until the click has joined the queue."""
    held, clicked = [], False

    def hold(route):
        if clicked:
            route.continue_()
        else:
            held.append((route, route.fetch()))

    page.route("**/queue/data*", hold)
    with page.expect_request(re.compile("/ui/tracks|/queue/data")) as asked:
        choose_file(page, written(tmp_path / "a.txt", SCRIPT))
    while "/queue/" in asked.value.url and not held:
        page.wait_for_timeout(50)
    clicked = True
    with page.expect_response("**/queue/join*"):
        page.click("#analyse")
    page.wait_for_timeout(500)
    for route, response in held:
        route.fulfill(response=response)
    expect(page.locator("#heading")).to_contain_text("a.txt")


def test_a_file_with_two_sound_tracks_offers_the_choice(page, tmp_path):
    choose_file(page, write_media(tmp_path / "a.mp4", noise(1), noise(1), frames=blank_frames(1)))
    page.get_by_label("Audio track").click()
    page.get_by_role("option", name="Track 2").click()
    with page.expect_request("**/queue/join*") as sent:
        page.click("#analyse")
    assert 2 in sent.value.post_data_json["data"]
    expect(page.get_by_label("Words from")).to_have_count(0)
