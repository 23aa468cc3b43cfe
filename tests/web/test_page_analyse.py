"""The Analyse tab in Chromium, with the real models."""

import re

import pytest
from playwright.sync_api import expect

from funny.core.records import Clip
from funny.export import formats
from tests.export.support import saying
from tests.support import HOSTILE, SCRIPT, SKETCH, wait_for, written
from tests.web.steps import downloaded, example, line, player_time, timeline_point, upload

pytestmark = pytest.mark.models


def test_upload_then_click_the_timeline(page):
    upload(page, SKETCH)
    expect(page.locator("#overview")).to_contain_text("laughed 4 times")
    duration = page.wait_for_function("document.querySelector('#player video').duration")
    pies = []
    for second, words in ((12.2, "password"), (4.5, "interview")):
        page.mouse.click(*timeline_point(page, second, duration.json_value(), from_top=90))
        expect(page.locator("#moment blockquote")).to_contain_text(words)
        assert player_time(page) == pytest.approx(second, abs=0.2)
        pies.append(page.locator("#moment [data-modality=text]").get_attribute("data-share"))
    assert pies[0] != pies[1]
    page.wait_for_function("document.querySelector('#moment .frames img').naturalWidth > 0")
    assert page.evaluate("document.querySelector('#player video').textTracks[0].cues.length") >= 11
    page.reload()
    expect(page.locator("#heading")).to_contain_text("smart-fridge.mp4")


def test_a_bad_file_then_a_pasted_script(page, tmp_path):
    upload(page, written(tmp_path / "a.mp4", "words"))
    expect(page.locator("#status .alert")).to_contain_text("not a video or audio file")
    page.get_by_role("link", name="New analysis").click()
    page.get_by_label("Script", exact=True).check()
    page.fill("#order [name=text]", SCRIPT + f"BEN: {HOSTILE} ${{1+1}}")
    page.click("#analyse")
    expect(page.locator("#lines")).to_contain_text("${1+1}")
    expect(page.locator("#moment .pie")).to_contain_text("absent")
    expect(page.locator("#overview")).to_contain_text("no sound to hear an audience")


def test_a_writer_tries_punchlines_and_separate_jokes(page):
    page.goto("/?tool=writer")
    page.fill("[name=set_up]", "I read a book about gravity.")
    page.fill("[name=punchlines]", "I couldn't put it down.\nIt was long.")
    page.get_by_role("button", name="Score the punchlines").click()
    expect(page.locator("#punchlines .drafts > div > b")).to_have_text(["1", "2"])
    page.fill("textarea[name=jokes]", "The same joke.\nAnother one.\nThe same joke.")
    page.get_by_role("button", name="Score the jokes").click()
    twins = page.locator("#jokes .drafts > div", has_text="The same joke.")
    expect(twins).to_have_count(2)
    assert len(set(twins.all_inner_texts())) == 1
    page.fill("[name=punchlines]", "[laughter]")
    page.get_by_role("button", name="Score the punchlines").click()
    expect(page.locator("#punchlines .problem")).to_contain_text("no spoken words")
    expect(page.locator("#punchlines .drafts > div")).to_have_count(2)


def test_a_waiting_visitor_sees_their_place_and_can_cancel(page, server):
    from tests.server.test_jobs import endless

    held = [endless(server.jobs) for _ in range(2)]
    upload(page, SKETCH)
    expect(page.locator("#status")).to_contain_text("number 1 in the queue")
    page.click("#cancel")
    expect(page.locator("#status")).to_contain_text("Cancelled")
    for job in held:
        server.jobs.remove(job)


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


def test_trying_changes_nothing_and_a_correction_is_kept_as_typed(page):
    example(page)
    line(page, 2).locator(".line").click()
    original = line(page, 2).locator(".words").inner_text()
    page.click("#why-box summary")
    expect(page.locator("#why .js-plotly-plot")).to_have_count(3)
    page.uncheck("#why [value=audio]")
    expect(page.locator("#what-if [data-modality=audio]")).to_contain_text("absent")
    page.fill("#why textarea", "Only trying.")
    page.press("#why [value=vision]", "Enter")
    page.evaluate("document.querySelector('#player video').play()")
    expect(line(page, 2)).to_have_attribute("aria-current", "false")
    page.evaluate("document.querySelector('#player video').pause()")
    expect(page.locator("#why textarea")).to_have_value("Only trying.")
    expect(line(page, 2).locator(".words")).to_have_text(original)

    line(page, 2).locator(".edit").click()
    page.fill(".editor [name=speaker]", "JD")
    page.fill(".editor [name=text]", "I ate them (all).")
    page.keyboard.press("Enter")
    expect(line(page, 2).locator(".said")).to_have_text("JD I ate them (all).")
    download = downloaded(page, "SRT subtitles")
    assert download.suggested_filename == "The Shelf.srt"
    assert "JD: I ate them (all)." in download.path().read_text()
    page.get_by_role("button", name="Undo").click()
    expect(line(page, 2).locator(".words")).to_have_text(original)

    page.locator("#lines .silent").first.click()
    expect(page.locator("#what-if [data-modality=text]")).to_contain_text("absent")
    page.fill("#why textarea", "That went well.")
    expect(page.locator("#what-if [data-modality=text]")).not_to_contain_text("absent")
    page.get_by_role("button", name="Save as a correction").click()
    expect(page.locator("#lines .spoken", has_text="That went well.")).to_have_count(1)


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
