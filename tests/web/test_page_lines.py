"""The list of lines, the timeline and the set report in Chromium, with scripted analyses."""

import zipfile

import pytest
from playwright.sync_api import expect

from tests.web.scripted import night, opened, scripted_server
from tests.web.steps import downloaded, line, player_time, timeline_point, visit

pytestmark = pytest.mark.models


@pytest.fixture(scope="module")
def server():
    with scripted_server() as running:
        yield running


def places(page):
    return page.locator("#lines > li").evaluate_all("(all) => all.map((li) => +li.dataset.moment)")


def expect_speakers(page, names):
    page.wait_for_function(
        """(names) => String([...document.querySelectorAll("#lines .line")]
            .map((row) => row.dataset.speaker)) === String(names)""",
        arg=names,
    )


def test_the_list_sorts_filters_and_follows_clicks_and_keys(page, server):
    visit(page, opened(server))
    views = {
        "Biggest laughs": [1, 3],
        "Highest scores": [1, 4, 5, 2, 0, 3],
        "Model against audience": [3, 4],
        "Model against LLM": [2],
        "Sound or picture mattered": [2],
        "In order": [0, 1, 2, 3, 4, 5],
    }
    for label, expected in views.items():
        page.get_by_role("button", name=label).click()
        assert places(page) == expected
    expect(line(page, 5)).to_contain_text("applause 2.8 s")
    expect(page.locator("#timeline .legend")).to_contain_text("Applause")

    page.mouse.click(*timeline_point(page, 10.6, 38))  # late in a laugh, and nearer the next line
    expect(line(page, 1)).to_have_attribute("aria-current", "true")
    expect(page.locator("#moment .verdict.heard")).to_contain_text("3.8 s")
    assert player_time(page) == pytest.approx(10.6, abs=0.2)
    line(page, 1).press("ArrowDown")
    expect(page.locator("#moment blockquote")).to_have_text("My dentist collects stamps.")
    assert player_time(page) == pytest.approx(11.2, abs=0.05)

    page.click("#why-box summary")
    expect(page.locator("#why")).to_contain_text("cannot be scored again")
    expect(page.locator("#why .alert")).to_have_count(0)

    page.fill("#search", "DENTIST")
    assert places(page) == [2]
    page.fill("#search", "")
    page.get_by_label("The punchlines ticked").check()
    page.get_by_role("button", name="Make it").click()
    expect(page.locator("#clips .problem")).to_contain_text("Tick the punchlines")
    for place in (1, 5):
        line(page, place).locator(".tick").check()
    page.get_by_label("Into").select_option("1")
    page.get_by_label("Shape").select_option("sound")
    first, second = zipfile.ZipFile(downloaded(page, "Make it").path()).namelist()
    assert first.startswith("01-i-bought-a-ladder") and second.startswith("02-you-have-been")


def test_speakers_are_named_by_key_together_and_everywhere_with_undo(page, server):
    visit(page, opened(server))
    line(page, 0).locator(".line").click()
    page.fill("#new-name input", "JD")
    page.keyboard.press("Enter")
    expect(page.locator("#new-name input")).to_have_value("")
    line(page, 2).locator(".tick").click()
    line(page, 4).locator(".tick").click(modifiers=["Shift"])
    page.keyboard.press("1")
    expect_speakers(page, ["JD", "", "JD", "JD", "JD", ""])
    expect(page.locator("#lines :checked")).to_have_count(0)
    page.get_by_role("button", name="Rename JD").click()
    page.keyboard.type("McKay (off)")
    page.keyboard.press("Enter")
    expect_speakers(page, ["McKay (off)", "", *["McKay (off)"] * 3, ""])
    page.get_by_role("button", name="Undo").click()
    expect_speakers(page, ["JD", "", "JD", "JD", "JD", ""])

    # While the clip plays, what is typed stays, and a key names the line that is being said.
    line(page, 0).locator(".edit").click()
    page.fill(".editor [name=speaker]", "de la Cruz")
    page.evaluate("""() => { const video = document.querySelector("#player video");
        video.currentTime = 30; video.playbackRate = 0.5; return video.play(); }""")
    expect(line(page, 5)).to_have_attribute("aria-current", "true")
    expect(page.locator(".editor [name=speaker]")).to_be_focused()
    page.locator("#heading").click()
    page.keyboard.press("1")
    expect_speakers(page, ["JD", "", "JD", "JD", "JD", "JD"])
    expect(page.locator(".editor [name=speaker]")).to_have_value("de la Cruz")

    page.route("**/speakers", lambda route: route.abort(), times=1)
    page.press(".editor [name=speaker]", "Enter")
    page.locator(".editor .problem").get_by_role("button", name="Try again").click()
    expect_speakers(page, ["de la Cruz", "", "JD", "JD", "JD", "JD"])
    expect(page.locator(".editor")).to_have_count(0)
    page.keyboard.press("Control+z")
    expect_speakers(page, ["JD", "", "JD", "JD", "JD", "JD"])
    page.keyboard.press("Control+Shift+z")
    expect_speakers(page, ["de la Cruz", "", "JD", "JD", "JD", "JD"])


def test_a_silent_audience_reads_zero_and_a_zoom_gets_its_own_ticks(page, server):
    visit(page, opened(server, night(laughs=(), applause=(), duration=600)))
    expect(page.locator("#overview")).to_contain_text("No audience was heard")
    ticks = page.locator("#timeline .xtick text")
    expect(ticks.last).to_have_text("10:00")
    page.mouse.move(*timeline_point(page, 185, 600))
    page.mouse.down()
    page.mouse.move(*timeline_point(page, 235, 600), steps=4)
    page.mouse.up()
    expect(ticks).to_have_text(["3:10", "3:20", "3:30", "3:40", "3:50"])

    page.locator("#overview").get_by_label("There was an audience").check()
    expect(page.locator("#overview .verdict strong")).to_have_text(["0.0", "0.0 s", "600 s"])
    expect(page.locator("#overview .minutes > div")).to_have_count(10)
    expect(page.locator("#moment .verdict.heard")).to_contain_text("No laugh")
    expect(ticks.first).to_have_text("3:10")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#overview")).to_contain_text("No audience was heard")
