"""The page in Chromium. Every test also fails on a script error or a request to another host."""

import re
import shutil

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from funny.core.records import Clip
from funny.export import formats
from tests.export.test_export import saying
from tests.support import HOSTILE, SCRIPT, SKETCH, need, wait_for, written

FLAGS = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
TABS = {"Analyse": "#start", "Explore": ".lines", "Characters": ".ranking", "Learn": ".tour"}
TABS |= {"Viewer": "#tab-viewer .card", "Scenes": "#objects"}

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


def upload(page, file):
    page.goto("/")
    page.set_input_files("#file input[type=file]", file)
    expect(page.locator("#file .download a, #file a[download]").first).to_be_visible()
    page.click("#analyse")


def example(page):
    page.goto("/")
    page.get_by_text("The Shelf").click()
    expect(page.locator("#exports button").first).to_be_visible()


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
        assert page.evaluate("$('#player video').currentTime") == pytest.approx(second, abs=0.2)
        pies.append(page.locator("#moment [data-modality=text]").get_attribute("data-share"))
    assert pies[0] != pies[1]
    page.wait_for_function("$('#moment .frames img').naturalWidth > 0")
    assert page.evaluate("$('#player video').textTracks[0].cues.length") >= 11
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
    assert page.evaluate("$('#player video').currentTime") == pytest.approx(3.97, abs=0.05)


def test_the_llm_gets_a_track_and_takes_an_edited_prompt(page):
    def track():
        return page.evaluate("$('#timeline .js-plotly-plot').data.find((t) => t.name === 'LLM')?.y")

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
        page.wait_for_function("$('#row video').currentTime > 7 && $('#row img').naturalWidth > 0")
        page.reload()
    page.get_by_text("Ask in SQL").click()
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#sql output")).to_contain_text("Kramer")
    page.get_by_text("Open the whole clip").click()
    expect(page.locator("#heading")).to_contain_text("The Smart Fridge")


def test_a_character_opens_their_lines(page):
    page.goto("/?tab=characters")
    page.select_option("[name=second]", label="Elaine")
    expect(page.locator(".pair")).to_contain_text("6,891 lines")
    page.locator(".ranking").get_by_role("link", name="Kramer").click()
    expect(page.locator("#count")).to_contain_text("by Kramer")
    page.go_back()
    expect(page.locator(".ranking")).to_be_visible()


def test_learn(page):
    page.goto("/?tab=learn")
    expect(page.locator(".tour > section")).to_have_count(3)
    expect(page.locator(".maps .js-plotly-plot")).to_have_count(4)
    expect(page.locator("#guess")).not_to_contain_text("Predicted")
    page.get_by_role("button", name="They laughed").click()
    expect(page.locator("#guess .verdict")).to_have_count(4)
    expect(page.locator("#scoreboard")).to_contain_text("LLM, few-shot, specific")


def test_the_viewer_tab_measures_and_deletes_a_recording(page, server, data):
    page.goto("/?tab=viewer")
    page.locator("#tab-viewer").get_by_text("The Shelf").click()
    page.click("#record")
    page.wait_for_function("$('#stimulus').currentTime > 1.5")
    page.click("#stop-recording")
    expect(page.locator("#reaction")).to_contain_text("No face was found")
    page.set_input_files("#tab-viewer [name=file]", data / "faces" / "crying-then-smiling.mp4")
    page.get_by_role("button", name="Measure").click()
    expect(page.locator("#reaction .legend")).to_contain_text("Smile detector")
    assert not [
        *server.jobs.folder.glob("*/file/crying*"),
        *server.jobs.folder.glob("*/file/reaction*"),
    ]


def test_swapping_an_object_moves_the_score(page):
    page.goto("/?tab=scenes")
    expect(page.locator("#marks .odd")).to_have_text("giraffe")
    page.get_by_label("Swap the giraffe").select_option("cup")
    expect(page.locator("#objects .verdict")).to_contain_text("it was")
    expect(page.locator("#marks .odd")).to_have_count(0)


def test_no_tab_is_wider_than_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    example(page)
    for name, content in TABS.items():
        page.get_by_role("tab", name=name).click()
        expect(page.locator(f"{content}:visible").first).to_be_visible()
        page.wait_for_function("document.documentElement.scrollWidth <= 390")
